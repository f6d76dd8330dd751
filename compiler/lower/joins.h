// The lanes of a warp meet again where their branches join, and may then read what one of them has just written. The
// optimiser thinks of one thread alone: it would copy the code after a join into each branch, or move a read into the
// branch that did not write.
#pragma once

#include "compiler/support/ir.h"

namespace vernier::compiler {

/// Puts a call that nothing can be moved across at each join of paths that differ in what other threads could see.
void holdJoins(Function& function);
void holdJoins(Module& module);

std::vector<CallInst*> heldJoins(Module& module);

/// Takes those calls out again.
void releaseJoins(Module& module);

}  // namespace vernier::compiler
