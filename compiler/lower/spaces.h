// Local, constant and global memory share one address space here, and programs still ask which one a pointer is in.
#pragma once

#include "compiler/support/ir.h"

namespace vernier::compiler {

/// Answers llvm.nvvm.isspacep.local and .const, from where the pointer came or else by comparing it with each variable
/// that it could name. A function cannot see its callers' variables, so this is to be run after inlining. What a
/// function other than a kernel cannot answer is left in place.
void answerSpaceQueries(Module& module);

/// For code that is otherwise not inlined: marks the functions that ask, and their callers.
void inlineSpaceQueries(Module& module);

/// Makes all `extern __shared__` variables one, since they start at one address. LLVM takes two names for two objects.
void mergeDynamicSharedVariables(Module& module);

}  // namespace vernier::compiler
