#pragma once

#include "compiler/support/ir.h"

namespace vernier::compiler::nvvm {

/// The pass `replace-nvvm-intrinsics`.
/// Expects: NVVM IR 2.0, as LLVM has read it.
/// Leaves: LLVM's intrinsics in place of those that only NVIDIA's compiler has: shuffles, votes and fences whose mode
/// is an operand, and `match.all`. Fails at any other that LLVM does not know.
Status replaceIntrinsics(Module& module);

}  // namespace vernier::compiler::nvvm
