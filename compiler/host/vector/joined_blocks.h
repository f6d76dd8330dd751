// Most kernels use a thread's index only as part of `blockIdx.x * blockDim.x + threadIdx.x`. Their blocks can be
// joined: a row of threads then runs on through the blocks beside its own. That fills the gangs of any block, and goes
// through memory row by row. It also frees the lanes to lie along y or z, where a program has x go from one row to the
// next.
#pragma once

#include "compiler/support/ir.h"

namespace vernier::compiler {

/// Whether the threads have nothing to do with their blocks, and a thread's index in `axis` may exceed its block's
/// size.
bool canJoinBlocks(Function& thread, unsigned axis);

/// The axis along which neighbouring threads most often use neighbouring memory. It is x unless blocks can be joined
/// along another, and that is much better.
unsigned chooseLaneAxis(Function& thread, unsigned lanes);

/// Exchanges x with `axis` in all indices and sizes, and drops what was concluded from the size of a block.
void joinBlocks(Function& thread, unsigned axis);

/// The pass `join-blocks`.
/// Expects: the simplified code of a thread, with canonical control flow, whose lanes share no memory.
/// Leaves: where blocks can be joined along the best axis, that axis exchanged with x, and no promise that depends on
/// threadIdx.x being small.
void joinBlocksAlongBestAxis(Function& thread, unsigned lanes);

}  // namespace vernier::compiler
