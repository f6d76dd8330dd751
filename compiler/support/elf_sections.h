#pragma once

#include "common/result.h"

namespace vernier::compiler {

/// The ELF file with one more section, which is not loaded.
Result<std::string> withSection(std::string_view file, std::string_view name, std::string_view contents);

}  // namespace vernier::compiler
