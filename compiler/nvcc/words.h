// The ways in which one argument of nvcc stands for several.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "common/result.h"

namespace vernier::compiler {

/// A comma stays in its piece after a backslash, or between double quotes.
std::vector<std::string> splitAtCommas(std::string_view text);

/// Replaces each --options-file, and each @FILE, by the words in its files.
Result<std::vector<std::string>> expandOptionsFiles(std::span<const std::string> arguments);

/// Puts NVCC_CCBIN, NVCC_PREPEND_FLAGS and NVCC_APPEND_FLAGS around the arguments.
Result<std::vector<std::string>> addFlagsFromVariables(std::span<const std::string> arguments);

}  // namespace vernier::compiler
