#pragma once

#include <map>
#include <string>

#include "common/result.h"

namespace vernier::compiler {

/// By kernel name: its registers, LDS and scratch, in words, from the code object's metadata.
Result<std::map<std::string, std::string>> readResourceUsage(const std::string& codeObject);

}  // namespace vernier::compiler
