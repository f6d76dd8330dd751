#pragma once

#include "compiler/host/kernel/kernel_code.h"

namespace vernier::compiler {

/// The pass `keep-masks-in-vector-registers`. AVX2 has no mask registers, and LLVM packs a mask into bytes whenever it
/// crosses a block, only to unpack it again.
/// Expects: optimised code, since the optimiser would undo it.
/// Leaves: in a variant for AVX2, masks that cross blocks as 32-bit elements, the form that comparisons give and blends
/// take. A blend with what is in memory stays one.
void keepMasksInVectorRegisters(const VectorVariant& variant);

}  // namespace vernier::compiler
