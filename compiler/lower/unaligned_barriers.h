// All threads must come to the same __syncthreads, but PTX's barrier.sync may be reached at different places.
#pragma once

#include "compiler/support/ir.h"

namespace vernier::compiler {

/// The pass `mark-unaligned-barriers`.
/// Expects: NVVM's barrier intrinsics, also for inline assembly.
/// Leaves: a mark on each function that has one without `.aligned`, and on each kernel and function that reaches it.
void markUnalignedBarriers(Module& module);

bool hasUnalignedBarriers(const Function& function);

}  // namespace vernier::compiler
