/* Groups of threads that can wait for each other and exchange values. */
#ifndef _COOPERATIVE_GROUPS_H_
#define _COOPERATIVE_GROUPS_H_
#ifdef __CUDACC__

#include "vernier/groups_of_lanes.h"
#include "vernier/groups_of_warps.h"

extern "C" __device__ unsigned __vernier_is_cooperative();

namespace cooperative_groups {
namespace details {

/* Cooperative launches on a device run one at a time, so one word serves them all. Its top bit turns over each time
 * that all blocks have arrived. */
template <class = void>
__device__ unsigned grid_arrivals;

}  // namespace details

class grid_group {
 public:
  struct arrival_token {
    unsigned before;
  };

  __VERNIER_STATIC bool is_valid() { return __vernier_is_cooperative() != 0; }
  __VERNIER_STATIC void sync() { barrier_wait(barrier_arrive()); }

  __VERNIER_STATIC arrival_token barrier_arrive() {
    if (!is_valid())
      __assertfail("the grid was started with cudaLaunchCooperativeKernel", __FILE__, __LINE__, "grid_group::sync", 1);
    __syncthreads();
    if (thread_block::thread_rank() != 0) return {0};
    __threadfence();
    return {atomicAdd(&details::grid_arrivals<>, block_rank() == 0 ? 0x80000001u - (unsigned)num_blocks() : 1)};
  }

  __VERNIER_STATIC void barrier_wait(arrival_token&& token) {
    if (thread_block::thread_rank() == 0) {
      while ((__atomic_load_n(&details::grid_arrivals<>, __NV_ATOMIC_RELAXED) ^ token.before) >> 31 == 0)
        __nanosleep(64);
      __threadfence();
    }
    __syncthreads();
  }

  __VERNIER_STATIC unsigned long long num_blocks() { return (unsigned long long)gridDim.x * gridDim.y * gridDim.z; }
  __VERNIER_STATIC unsigned long long block_rank() {
    return blockIdx.x + gridDim.x * (blockIdx.y + (unsigned long long)gridDim.y * blockIdx.z);
  }
  __VERNIER_STATIC unsigned long long num_threads() { return num_blocks() * thread_block::size(); }
  __VERNIER_STATIC unsigned long long size() { return num_threads(); }
  __VERNIER_STATIC unsigned long long thread_rank() {
    return block_rank() * thread_block::size() + thread_block::thread_rank();
  }
  __VERNIER_STATIC dim3 dim_blocks() { return gridDim; }
  __VERNIER_STATIC dim3 group_dim() { return gridDim; }
  __VERNIER_STATIC dim3 block_index() { return blockIdx; }
  __VERNIER_STATIC dim3 dim_threads() {
    return dim3(gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z);
  }
  __VERNIER_STATIC dim3 thread_index() {
    return dim3(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
                blockIdx.z * blockDim.z + threadIdx.z);
  }
};

/* No launch spans several devices, so this is never valid. */
class multi_grid_group {
 public:
  __VERNIER_STATIC bool is_valid() { return false; }
  __VERNIER_STATIC void sync() {
    __assertfail("the grid was started on several devices", __FILE__, __LINE__, "multi_grid_group::sync", 1);
  }
  __VERNIER_STATIC unsigned num_grids() { return 1; }
  __VERNIER_STATIC unsigned grid_rank() { return 0; }
  __VERNIER_STATIC unsigned long long num_threads() { return grid_group::num_threads(); }
  __VERNIER_STATIC unsigned long long size() { return num_threads(); }
  __VERNIER_STATIC unsigned long long thread_rank() { return grid_group::thread_rank(); }
};

/* Any group, as it turns out at run time. */
class thread_group {
 public:
  __VERNIER_MEMBER thread_group(const thread_block&) : kind_(kind::block), lanes_(0, 0, 0) {}
  __VERNIER_MEMBER thread_group(const grid_group&) : kind_(kind::grid), lanes_(0, 0, 0) {}
  __VERNIER_MEMBER thread_group(const coalesced_group& lanes) : kind_(kind::lanes), lanes_(lanes) {}
  template <unsigned Size>
  __VERNIER_MEMBER thread_group(const details::lane_tile<Size>& tile) : thread_group(coalesced_group(tile)) {}

  __VERNIER_MEMBER void sync() const {
    if (kind_ == kind::lanes) return lanes_.sync();
    return kind_ == kind::block ? thread_block::sync() : grid_group::sync();
  }
  __VERNIER_MEMBER unsigned long long num_threads() const {
    return kind_ == kind::lanes ? lanes_.size() : (kind_ == kind::block ? thread_block::size() : grid_group::size());
  }
  __VERNIER_MEMBER unsigned long long size() const { return num_threads(); }
  __VERNIER_MEMBER unsigned long long thread_rank() const {
    if (kind_ == kind::lanes) return lanes_.thread_rank();
    return kind_ == kind::block ? thread_block::thread_rank() : grid_group::thread_rank();
  }

  __VERNIER_MEMBER coalesced_group __tile(unsigned size) const {
    return kind_ == kind::lanes ? lanes_.__tile(size) : details::tile_of_block(size);
  }

 private:
  enum class kind { lanes, block, grid } kind_;
  coalesced_group lanes_;
};

__VERNIER_MEMBER thread_block this_thread_block() { return thread_block(); }
__VERNIER_MEMBER grid_group this_grid() { return grid_group(); }
__VERNIER_MEMBER multi_grid_group this_multi_grid() { return multi_grid_group(); }
__VERNIER_MEMBER thread_block_tile<1> this_thread() { return {0, 1}; }
__VERNIER_MEMBER coalesced_group coalesced_threads() { return {__activemask(), 0, 1}; }

/* Large tiles keep their own memory, so this is only for programs that were written for older GPUs. */
template <unsigned = 1024, unsigned = 1024>
struct block_tile_memory {};
template <unsigned First, unsigned Second>
__VERNIER_MEMBER thread_block this_thread_block(block_tile_memory<First, Second>&) {
  return thread_block();
}

template <unsigned Size, class Parent>
__VERNIER_MEMBER thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
  static_assert(Size != 0 && (Size & (Size - 1)) == 0 && Size <= 1024, "a tile's size is a power of two, up to 1024");
  if (Size > 32) details::prepare_warp_tiles(parent);
  return {(unsigned)parent.thread_rank() / Size, ((unsigned)parent.size() + Size - 1) / Size};
}

__VERNIER_MEMBER thread_group tiled_partition(const thread_group& parent, unsigned size) { return parent.__tile(size); }
__VERNIER_MEMBER coalesced_group tiled_partition(const coalesced_group& parent, unsigned size) {
  return parent.__tile(size);
}
template <unsigned Size, class Parent>
__VERNIER_MEMBER thread_group tiled_partition(const thread_block_tile<Size, Parent>&, unsigned size) {
  return details::tile_of_block(size);
}

template <class Group, class Label>
__VERNIER_MEMBER coalesced_group labeled_partition(const Group& parent, Label label) {
  const unsigned same = __match_any_sync(parent.__mask(), (unsigned long long)label);
  const unsigned leaders = __ballot_sync(parent.__mask(), (same & details::lanes_below()) == 0);
  return {same, (unsigned)__popc(leaders & ((same & -same) - 1)), (unsigned)__popc(leaders)};
}

template <class Group>
__VERNIER_MEMBER coalesced_group binary_partition(const Group& parent, bool vote) {
  const unsigned yes = __ballot_sync(parent.__mask(), vote);
  const bool is_split = yes != 0 && yes != parent.__mask();
  return {vote ? yes : parent.__mask() & ~yes, is_split && vote ? 1u : 0u, is_split ? 2u : 1u};
}

template <class Group>
__VERNIER_MEMBER void sync(const Group& group) {
  group.sync();
}
template <class Group>
__VERNIER_MEMBER void synchronize(const Group& group) {
  group.sync();
}
template <class Group>
__VERNIER_MEMBER auto thread_rank(const Group& group) -> decltype(group.thread_rank()) {
  return group.thread_rank();
}
template <class Group>
__VERNIER_MEMBER auto group_size(const Group& group) -> decltype(group.size()) {
  return group.size();
}

template <class Group, class Function, class... Arguments>
__VERNIER_MEMBER void invoke_one(const Group& group, Function&& function, Arguments&&... arguments) {
  if (group.thread_rank() == 0) function(static_cast<Arguments&&>(arguments)...);
}

template <class Group, class Function, class... Arguments>
__VERNIER_MEMBER auto invoke_one_broadcast(const Group& group, Function&& function, Arguments&&... arguments)
    -> details::plain<decltype(function(static_cast<Arguments&&>(arguments)...))> {
  details::plain<decltype(function(static_cast<Arguments&&>(arguments)...))> result{};
  if (group.thread_rank() == 0) result = function(static_cast<Arguments&&>(arguments)...);
  return group.shfl(result, 0);
}

namespace experimental {
using cooperative_groups::block_tile_memory;
using cooperative_groups::this_thread_block;
using cooperative_groups::tiled_partition;
}  // namespace experimental

}  // namespace cooperative_groups

#endif
#endif
