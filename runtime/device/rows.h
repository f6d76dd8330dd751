// The geometry of copies, and doing them on the CPU.
#pragma once

#include "runtime/device/commands.h"

namespace vernier::device {

/// Whether the extent has no gaps there.
bool isPacked(const Rows& rows, Extent extent);
/// Host memory at one address for the CPU and for devices, with no gaps.
Rows packedRows(char* address, Extent extent);

/// The largest box of at most `mostBytes` that starts `firstByte` into the copy, counting only the bytes that it moves.
Copy partOf(const Copy& copy, size_t firstByte, size_t mostBytes);

/// Calls `visit` with the offset of each row at the two ends.
template <typename Visit>
void forEachRow(const Rows& to, const Rows& from, Extent extent, Visit visit) {
  for (size_t slice = 0; slice < extent.depth; ++slice) {
    for (size_t row = 0; row < extent.height; ++row)
      visit(slice * to.slicePitch + row * to.pitch, slice * from.slicePitch + row * from.pitch);
  }
}

/// Both ends must have a host address.
void copyOnHost(const Copy& copy);

}  // namespace vernier::device
