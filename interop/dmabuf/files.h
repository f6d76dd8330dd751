// What the kernel can tell of a DMABUF, and whether kernels may use the image in it.
#pragma once

#include "runtime/interop_interface.h"

namespace vernier::interop::dmabuf {

/// The same for every descriptor of one buffer, and for no other buffer that exists.
uint64_t identityOf(int fd);

/// A sync file for the work that drivers have queued on the buffer. None before Linux 6.0.
OwnedFd pendingWork(int fd);
/// Waits for that work, on any Linux.
void awaitPendingWork(int fd);

struct ImageClaim {
  uint64_t modifier;
  size_t offset;
  size_t pitch;
  size_t texelBytes;
  size_t width;
  size_t height;
};

/// Narrows the storage to the image, which is then either tiled or known to have the claimed pitch.
Result<Storage> imageIn(Storage storage, const ImageClaim& claim);

}  // namespace vernier::interop::dmabuf
