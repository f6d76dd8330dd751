#pragma once

#include "compiler/support/ir.h"

namespace vernier::compiler::nvvm {

/// The pass `state-nvvm-conventions`. NVIDIA's compiler takes these for granted, and LLVM has to be told.
/// Expects: NVVM IR 2.0, as LLVM has read it.
/// Leaves: every function and `asm` as one at which threads may meet, and every atomic update relaxed and of the
/// device's scope.
void stateConventions(Module& module);

}  // namespace vernier::compiler::nvvm
