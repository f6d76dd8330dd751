/* Tiles of any size. Those of several warps meet in shared memory. Part of cooperative_groups.h. */
#ifndef __VERNIER_GROUPS_OF_WARPS_H__
#define __VERNIER_GROUPS_OF_WARPS_H__

#include "groups_of_lanes.h"

namespace cooperative_groups {
namespace details {

struct warp_tile_memory {
  /* The tiles of all sizes, numbered like the nodes of a binary tree. */
  unsigned arrivals[32];
  unsigned words[32];
};

/* Its name keeps it out of the kernel's static shared memory, as CUDA's reserved part is. */
extern "C" __VERNIER_MEMBER warp_tile_memory& __vernier_warp_tiles() {
  __shared__ warp_tile_memory memory asm("__vernier_warp_tile_memory");
  return memory;
}

__VERNIER_MEMBER void prepare_warp_tiles(const thread_block& block) {
  block.sync();
  if (block.thread_rank() < 32) __vernier_warp_tiles().arrivals[block.thread_rank()] = 0;
  block.sync();
}

template <class Tile>
__VERNIER_MEMBER void prepare_warp_tiles(const Tile&) {}

template <unsigned Size>
class warp_tile : public partition {
 public:
  using partition::partition;
  static const unsigned __warps = Size / 32;

  static constexpr __device__ unsigned num_threads() { return Size; }
  static constexpr __device__ unsigned size() { return Size; }
  __VERNIER_STATIC unsigned thread_rank() { return thread_block::thread_rank() % Size; }

  __VERNIER_STATIC void sync() {
    unsigned* arrivals = &__vernier_warp_tiles().arrivals[(1024 + thread_block::thread_rank()) / Size];
    __syncwarp();
    if (lane() == 0) {
      __threadfence_block();
      const unsigned round = atomicAdd(arrivals, 1) / __warps;
      while (*(volatile unsigned*)arrivals / __warps == round) {
      }
      __threadfence_block();
    }
    __syncwarp();
  }

  template <class T>
  __VERNIER_MEMBER T shfl(T value, unsigned rank) const {
    return __from_warp(lane_tile<32>(0, 1).shfl(value, rank % 32), rank % Size / 32);
  }
  __VERNIER_MEMBER int any(int vote) const {
    return __any_sync(~0u, __from_warp(__any_sync(~0u, vote), lane() % __warps));
  }
  __VERNIER_MEMBER int all(int vote) const { return !any(!vote); }

  /* What the last lane of one of the tile's warps has. */
  template <class T>
  __VERNIER_STATIC T __from_warp(T value, unsigned warp) {
    unsigned* words = &__vernier_warp_tiles().words[thread_block::thread_rank() / Size * __warps];
    return by_words(value, [=](unsigned word) {
      if (lane() == 31) words[thread_rank() / 32] = word;
      sync();
      word = words[warp];
      sync();
      return word;
    });
  }
};

template <unsigned Size>
using tile = typename choice<(Size > 32), warp_tile<Size>, lane_tile<Size> >::type;

}  // namespace details

template <unsigned Size, class Parent = void>
class thread_block_tile : public thread_block_tile<Size, void> {
 public:
  __VERNIER_MEMBER thread_block_tile(unsigned rank, unsigned count) : thread_block_tile<Size, void>(rank, count) {}
};

template <unsigned Size>
class thread_block_tile<Size, void> : public details::tile<Size> {
 public:
  __VERNIER_MEMBER thread_block_tile(unsigned rank, unsigned count) : details::tile<Size>(rank, count) {}
};

}  // namespace cooperative_groups

#endif
