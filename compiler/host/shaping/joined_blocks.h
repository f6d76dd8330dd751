// Most kernels use a thread's index only as part of `blockIdx.x * blockDim.x + threadIdx.x`. Their blocks can be
// joined: a row of threads then runs on through the blocks beside its own. That fills the gangs of any block, and goes
// through memory row by row. It also frees the lanes to lie along y or z, where a program has x go from one row to the
// next.
#pragma once

#include "compiler/support/ir.h"

namespace vernier::compiler {

/// Whether the threads meet in their block, share its memory, or name it in output or failures.
bool needsItsBlock(Function& thread);

/// Set if the threads have nothing to do with their blocks, and a thread's index in `axis` may exceed its block's size.
/// It is 0 if that holds for any block, or else the size that the code has in place of blockDim.
/// `mayPause` says that its pauses are only there to order memory for speed.
std::optional<uint32_t> joinableWidth(Function& thread, unsigned axis, bool mayPause = false);

/// Whether the code tells its threads apart by blockIdx alone, as that for blocks of one thread does.
bool usesOnlyBlockIndices(Function& thread);

/// Puts the global index in place of each blockIdx. In blocks of one thread the two are equal, and such blocks can then
/// be joined. They have no other warp to pause for.
void treatBlocksAsThreads(Function& thread);

/// The axis along which neighbouring threads most often use neighbouring memory. It is x unless blocks can be joined
/// along another, and that is much better.
unsigned chooseLaneAxis(Function& thread, unsigned lanes);

/// Whether some access has its neighbours in memory along y, and not along x.
bool crossesRows(Function& thread, unsigned lanes);

/// Exchanges x with `axis` in all indices and sizes, and drops what was concluded from the size of a block.
void joinBlocks(Function& thread, unsigned axis, uint32_t width);

/// The pass `join-blocks`.
/// Expects: the simplified code of a thread, with canonical control flow, whose lanes share no memory.
/// Leaves: where blocks can be joined along the best axis, that axis exchanged with x, and no promise that depends on
/// threadIdx.x being small.
void joinBlocksAlongBestAxis(Function& thread, unsigned lanes);

}  // namespace vernier::compiler
