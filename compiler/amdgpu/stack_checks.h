#pragma once

#include <llvm/Target/TargetMachine.h>

#include "compiler/support/ir.h"

namespace vernier::compiler {

/// A lane that overflows its stack writes into that of another wave, and the hardware says nothing. So this makes the
/// launch fail instead, wherever the stack grows by more than the code generator can count: at a call that recurses or
/// goes through a pointer, and at an `alloca`. Variables must be in the private space already.
void checkStackGrowth(Module& module, const TargetMachine& machine, unsigned waveSize);

}  // namespace vernier::compiler
