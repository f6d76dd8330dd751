// An image store writes a whole texel, so threads that change parts of one have to take turns.

#include "compiler/devicelib/amdgpu/wave.h"
#include "compiler/devicelib/images.h"

namespace {

constexpr uint32_t kLocks = 1024;
uint32_t locks[kLocks];

}  // namespace

EXPORT void __vernier_tiled_merge(Image* image, uint32_t x, uint32_t y, uint32_t z, Texel bits, Texel mask) {
  uint32_t* lock = &locks[(x + 67 * y + 131 * z) % kLocks];
  // The wave goes round as one, so no lane waits while another of its wave holds a lock.
  for (bool isPending = true; waveBallot(isPending) != 0;) {
    if (!isPending || __scoped_atomic_exchange_n(lock, 1, __ATOMIC_ACQUIRE, __MEMORY_SCOPE_DEVICE) != 0) continue;
    __vernier_tiled_store(image, x, y, z, (__vernier_tiled_load(image, x, y, z) & ~mask) | (bits & mask));
    __scoped_atomic_store_n(lock, 0, __ATOMIC_RELEASE, __MEMORY_SCOPE_DEVICE);
    isPending = false;
  }
}
