// The device runtime's calls for cooperative groups, which compilers of other languages use in place of the header.

#include "compiler/devicelib/portable/last_error.h"

EXPORT uint64_t __vernier_grid_workspace();
EXPORT void __vernier_nvvm_barrier_cta_sync_all(uint32_t barrier);
EXPORT void deviceFence() __asm("llvm.nvvm.membar.gl");

namespace {

uint32_t rank(uint32_t (*index)(uint32_t), uint32_t (*size)(uint32_t)) {
  return index(0) + size(0) * (index(1) + size(1) * index(2));
}

uint32_t count(uint32_t (*size)(uint32_t)) { return size(0) * size(1) * size(2); }

}  // namespace

/// 0 unless the launch is cooperative. No launch spans several devices.
EXPORT uint64_t cudaCGGetIntrinsicHandle(cudaCGScope scope) {
  return scope == cudaCGScopeGrid ? __vernier_grid_workspace() : 0;
}

EXPORT cudaError_t cudaCGSynchronize(uint64_t handle, uint32_t /*flags*/) {
  // Going on without the other blocks would give a wrong result.
  if (handle == 0) failThread(vernier::abi::Fault::Trap);
  uint32_t* arrivals = reinterpret_cast<uint32_t*>(__vernier_grid_workspace()) + 1;
  __vernier_nvvm_barrier_cta_sync_all(0);
  if (rank(__vernier_thread_index, __vernier_block_size) == 0) {
    // Together the blocks add just enough to flip the top bit.
    const bool isFirst = rank(__vernier_block_index, __vernier_grid_size) == 0;
    deviceFence();
    const uint32_t before =
        __atomic_fetch_add(arrivals, isFirst ? 0x80000001U - count(__vernier_grid_size) : 1, __ATOMIC_RELAXED);
    while ((__atomic_load_n(arrivals, __ATOMIC_RELAXED) ^ before) >> 31 == 0) __vernier_sleep(64);
    deviceFence();
  }
  __vernier_nvvm_barrier_cta_sync_all(0);
  return cudaSuccess;
}

EXPORT cudaError_t cudaCGSynchronizeGrid(uint64_t handle, uint32_t flags) { return cudaCGSynchronize(handle, flags); }

EXPORT cudaError_t cudaCGGetSize(uint32_t* threads, uint32_t* grids, uint64_t handle) {
  if (handle == 0) return failWith(cudaErrorInvalidValue);
  *threads = count(__vernier_grid_size) * count(__vernier_block_size);
  *grids = 1;
  return cudaSuccess;
}

EXPORT cudaError_t cudaCGGetRank(uint32_t* thread, uint32_t* grid, uint64_t handle) {
  if (handle == 0) return failWith(cudaErrorInvalidValue);
  *thread = rank(__vernier_block_index, __vernier_grid_size) * count(__vernier_block_size) +
            rank(__vernier_thread_index, __vernier_block_size);
  *grid = 0;
  return cudaSuccess;
}
