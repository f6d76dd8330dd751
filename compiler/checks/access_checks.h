#pragma once

#include "compiler/checks/check_calls.h"

namespace vernier::compiler {

/// Adds the checks that the tool needs of the function's accesses to memory, and of its calls of malloc and free.
void checkAccesses(Function& function, abi::CheckTool tool, CheckWriter& writer);

}  // namespace vernier::compiler
