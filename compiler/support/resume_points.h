// Both back ends make functions that stop in the middle and are entered there again. This is their common ground.
#pragma once

#include <vector>

#include "compiler/support/ir.h"

namespace vernier::compiler {

/// Leaves only the variables in the entry block, and returns the block that now holds the rest.
BasicBlock* splitAfterVariables(Function& function);

/// After edges have been added into the middle of a function, some values no longer dominate their uses. This passes
/// each of them through a new variable in the entry block, and returns the variables.
std::vector<AllocaInst*> keepValuesInVariables(Function& function);

}  // namespace vernier::compiler
