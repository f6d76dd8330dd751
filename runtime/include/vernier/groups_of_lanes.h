/* The block, and the groups that lie within one warp. Part of cooperative_groups.h. */
#ifndef __VERNIER_GROUPS_OF_LANES_H__
#define __VERNIER_GROUPS_OF_LANES_H__

#define __VERNIER_MEMBER __device__ __forceinline__
#define __VERNIER_STATIC static __device__ __forceinline__

namespace cooperative_groups {

class thread_block {
 public:
  struct arrival_token {};

  __VERNIER_STATIC void sync() { __syncthreads(); }
  __VERNIER_STATIC arrival_token barrier_arrive() { return {}; }
  __VERNIER_STATIC void barrier_wait(arrival_token&&) { __syncthreads(); }
  __VERNIER_STATIC unsigned num_threads() { return blockDim.x * blockDim.y * blockDim.z; }
  __VERNIER_STATIC unsigned size() { return num_threads(); }
  __VERNIER_STATIC unsigned thread_rank() {
    return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  }
  __VERNIER_STATIC dim3 group_index() { return blockIdx; }
  __VERNIER_STATIC dim3 thread_index() { return threadIdx; }
  __VERNIER_STATIC dim3 dim_threads() { return blockDim; }
  __VERNIER_STATIC dim3 group_dim() { return blockDim; }
};

namespace details {

template <class T>
__device__ T decayed(T);
template <class T>
__device__ T&& any();
template <class T>
using plain = decltype(details::decayed(details::any<T>()));

/* NVRTC has no <type_traits>. */
template <bool Value, class IfTrue = void, class IfFalse = void>
struct choice {
  typedef IfTrue type;
};
template <class IfTrue, class IfFalse>
struct choice<false, IfTrue, IfFalse> {
  typedef IfFalse type;
};

__VERNIER_MEMBER unsigned lane() { return __nvvm_read_ptx_sreg_laneid(); }
__VERNIER_MEMBER unsigned lanes_below() { return (1u << lane()) - 1; }

/* Passes any plain value through a function of 32-bit words. */
template <class T, class Exchange>
__VERNIER_MEMBER T by_words(T value, Exchange exchange) {
  unsigned words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, (const void*)&value, sizeof(T));
#pragma unroll
  for (unsigned& word : words) word = exchange(word);
  __builtin_memcpy((void*)&value, words, sizeof(T));
  return value;
}

class partition {
 public:
  __VERNIER_MEMBER partition(unsigned rank, unsigned count) : rank_(rank), count_(count) {}
  __VERNIER_MEMBER unsigned meta_group_rank() const { return rank_; }
  __VERNIER_MEMBER unsigned meta_group_size() const { return count_; }

 private:
  unsigned rank_, count_;
};

/* `Group` has a mask, and packs a mask of lanes into one of ranks. */
template <class Group>
class lane_votes {
 public:
  __VERNIER_MEMBER void sync() const { __syncwarp(mask()); }
  __VERNIER_MEMBER int any(int vote) const { return __any_sync(mask(), vote); }
  __VERNIER_MEMBER int all(int vote) const { return __all_sync(mask(), vote); }
  __VERNIER_MEMBER unsigned ballot(int vote) const { return self().__pack(__ballot_sync(mask(), vote)); }
  template <class T>
  __VERNIER_MEMBER unsigned match_any(T value) const {
    return self().__pack(__match_any_sync(mask(), value));
  }
  template <class T>
  __VERNIER_MEMBER unsigned match_all(T value, int& agree) const {
    return self().__pack(__match_all_sync(mask(), value, &agree));
  }

 private:
  __VERNIER_MEMBER const Group& self() const { return static_cast<const Group&>(*this); }
  __VERNIER_MEMBER unsigned mask() const { return self().__mask(); }
};

template <unsigned Size>
class lane_tile : public partition, public lane_votes<lane_tile<Size> > {
 public:
  using partition::partition;

  static constexpr __device__ unsigned num_threads() { return Size; }
  static constexpr __device__ unsigned size() { return Size; }
  __VERNIER_STATIC unsigned thread_rank() { return lane() % Size; }

#define __VERNIER_TILE_SHUFFLE(NAME)                                                                     \
  template <class T>                                                                                     \
  __VERNIER_MEMBER T NAME(T value, unsigned other) const {                                               \
    return by_words(value, [=](unsigned word) { return __##NAME##_sync(__mask(), word, other, Size); }); \
  }
  __VERNIER_TILE_SHUFFLE(shfl)
  __VERNIER_TILE_SHUFFLE(shfl_up)
  __VERNIER_TILE_SHUFFLE(shfl_down)
  __VERNIER_TILE_SHUFFLE(shfl_xor)
#undef __VERNIER_TILE_SHUFFLE

  __VERNIER_STATIC unsigned __mask() { return ~0u >> (32 - Size) << (lane() & (32 - Size)); }
  __VERNIER_STATIC unsigned __pack(unsigned lanes) { return (lanes & __mask()) >> (lane() & (32 - Size)); }
};

}  // namespace details

class coalesced_group : public details::partition, public details::lane_votes<coalesced_group> {
 public:
  __VERNIER_MEMBER coalesced_group(unsigned mask, unsigned rank, unsigned count)
      : partition(rank, count), mask_(mask) {}
  template <unsigned Size>
  __VERNIER_MEMBER coalesced_group(const details::lane_tile<Size>& tile) : partition(tile), mask_(tile.__mask()) {}

  __VERNIER_MEMBER unsigned num_threads() const { return __popc(mask_); }
  __VERNIER_MEMBER unsigned size() const { return num_threads(); }
  __VERNIER_MEMBER unsigned thread_rank() const { return __popc(mask_ & details::lanes_below()); }

  template <class T>
  __VERNIER_MEMBER T shfl(T value, unsigned rank) const {
    return from(value, __fns(mask_, 0, rank % size() + 1));
  }
  template <class T>
  __VERNIER_MEMBER T shfl_up(T value, int delta) const {
    return from(value, __fns(mask_, details::lane(), -delta - 1));
  }
  template <class T>
  __VERNIER_MEMBER T shfl_down(T value, int delta) const {
    return from(value, __fns(mask_, details::lane(), delta + 1));
  }

  __VERNIER_MEMBER unsigned __mask() const { return mask_; }
  __VERNIER_MEMBER unsigned __pack(unsigned lanes) const {
    unsigned packed = 0;
    for (int lane = 31; lane >= 0; --lane)
      packed = (mask_ >> lane & 1) != 0 ? packed << 1 | (lanes >> lane & 1) : packed;
    return packed;
  }
  __VERNIER_MEMBER coalesced_group __tile(unsigned width) const {
    const unsigned index = thread_rank() / width;
    const unsigned end = __fns(mask_, 0, (index + 1) * width + 1);
    return {mask_ & ~0u << __fns(mask_, 0, index * width + 1) & (end < 32 ? (1u << end) - 1 : ~0u), index,
            (size() + width - 1) / width};
  }

 private:
  /* A thread with no such neighbour keeps its own value. */
  template <class T>
  __VERNIER_MEMBER T from(T value, unsigned lane) const {
    return details::by_words(
        value, [&](unsigned word) { return __shfl_sync(mask_, word, lane < 32 ? lane : details::lane()); });
  }

  unsigned mask_;
};

namespace details {

__VERNIER_MEMBER coalesced_group tile_of_block(unsigned size) {
  if (size == 0 || size > 32 || (size & (size - 1)) != 0) __trap();
  const unsigned rank = thread_block::thread_rank();
  const unsigned present = min(size, thread_block::size() - rank / size * size);
  return {~0u >> (32 - present) << (lane() & (32 - size)), rank / size, (thread_block::size() + size - 1) / size};
}

}  // namespace details
}  // namespace cooperative_groups

#endif
