// Errors that point into the user's source.
#pragma once

#include <string>

#include "compiler/support/error_codes.h"
#include "compiler/support/ir.h"

namespace vernier::compiler {

/// The innermost place in the user's own code, or null.
const DILocation* userLocation(const Instruction& where);

/// "file:line" of the same, or empty.
std::string sourcePosition(const Instruction& where);

Error sourceError(const Instruction& where, const std::string& message);
Error sourceError(const Function& where, const std::string& message);
Error sourceError(const Module& where, const std::string& message);

}  // namespace vernier::compiler
