// Programs read variables that they have not set, or whose scope has ended, and NVIDIA's compiler keeps the code around
// such a read. LLVM would delete it.
#pragma once

#include "compiler/support/ir.h"

namespace vernier::compiler {

/// Makes each undefined value 0, and removes the stores of one, as NVIDIA's compiler does. To be run after each pass
/// that moves variables from memory to registers, before any that reasons from undefined behaviour.
void settleUnsetValues(Module& module);

/// A local variable that may be used after its scope has ended lasts as long as its function.
void extendLifetimes(Module& module);

/// For the variables that stay in memory, before a back end's own optimiser sees them. A read of a local one gives some
/// fixed value. Each is aligned for the widest vector that it has room for, since programs cast to those.
void secureVariablesInMemory(Module& module);

}  // namespace vernier::compiler
