// Every warp operation, from the two primitives shuffle and ballot.

#include "compiler/devicelib/primitives.h"

namespace {

/// The lanes that one shuffle may read, from PTX's packed operand.
struct Segment {
  explicit Segment(uint32_t packed)
      : lane(static_cast<int32_t>(__vernier_lane_index())),
        fixedBits(static_cast<int32_t>(packed >> 8 & 31)),
        first(lane & fixedBits),
        bound(first | (static_cast<int32_t>(packed & 31) & ~fixedBits)) {}

  uint32_t read(uint32_t mask, uint32_t value, int32_t source, bool inRange) const {
    return __vernier_shuffle(mask, value, static_cast<uint32_t>(inRange ? source : lane));
  }

  int32_t lane;
  int32_t fixedBits;
  int32_t first;
  int32_t bound;
};

int32_t laneBits(uint32_t operand) { return static_cast<int32_t>(operand & 31); }

/// Folds the value of each lane in `mask`. The loop is the same for every lane, so that it cannot diverge.
template <typename Fold>
uint32_t foldLanes(uint32_t mask, uint32_t value, uint32_t start, Fold fold) {
  const uint32_t present = __vernier_ballot(mask, 1);
  uint32_t result = start;
#pragma clang loop unroll(disable)
  for (uint32_t lane = 0; lane < vernier::abi::kWarpSize; ++lane) {
    const uint32_t other = __vernier_shuffle(mask, value, lane);
    result = (present >> lane & 1) != 0 ? fold(result, other, lane) : result;
  }
  return result;
}

}  // namespace

EXPORT uint32_t __vernier_nvvm_read_ptx_sreg_laneid() { return __vernier_lane_index(); }
EXPORT uint32_t __vernier_nvvm_activemask() { return __vernier_active_mask(); }

EXPORT void __vernier_nvvm_bar_warp_sync(uint32_t mask) {
  blockFence();
  __vernier_ballot(mask, 1);
  blockFence();
}

EXPORT uint32_t __vernier_nvvm_shfl_sync_idx_i32(uint32_t mask, uint32_t value, uint32_t index, uint32_t packed) {
  const Segment segment(packed);
  const int32_t source = segment.first | (laneBits(index) & ~segment.fixedBits);
  return segment.read(mask, value, source, source <= segment.bound);
}

EXPORT uint32_t __vernier_nvvm_shfl_sync_up_i32(uint32_t mask, uint32_t value, uint32_t delta, uint32_t packed) {
  const Segment segment(packed);
  const int32_t source = segment.lane - laneBits(delta);
  return segment.read(mask, value, source, source >= segment.bound);
}

EXPORT uint32_t __vernier_nvvm_shfl_sync_down_i32(uint32_t mask, uint32_t value, uint32_t delta, uint32_t packed) {
  const Segment segment(packed);
  const int32_t source = segment.lane + laneBits(delta);
  return segment.read(mask, value, source, source <= segment.bound);
}

EXPORT uint32_t __vernier_nvvm_shfl_sync_bfly_i32(uint32_t mask, uint32_t value, uint32_t flip, uint32_t packed) {
  const Segment segment(packed);
  const int32_t source = segment.lane ^ laneBits(flip);
  return segment.read(mask, value, source, source <= segment.bound);
}

/// The modes are idx, up, down and bfly.
EXPORT uint32_t __vernier_shuffle_is_in_range(uint32_t mode, uint32_t operand, uint32_t packed) {
  const Segment segment(packed);
  const int32_t bits = laneBits(operand);
  if (mode == 1) return segment.lane - bits >= segment.bound ? 1 : 0;
  const int32_t source =
      mode == 0 ? segment.first | (bits & ~segment.fixedBits) : (mode == 2 ? segment.lane + bits : segment.lane ^ bits);
  return source <= segment.bound ? 1 : 0;
}

EXPORT uint32_t __vernier_nvvm_vote_ballot_sync(uint32_t mask, bool vote) {
  return __vernier_ballot(mask, vote ? 1 : 0);
}
EXPORT bool __vernier_nvvm_vote_any_sync(uint32_t mask, bool vote) { return __vernier_ballot(mask, vote ? 1 : 0) != 0; }
EXPORT bool __vernier_nvvm_vote_all_sync(uint32_t mask, bool vote) { return __vernier_ballot(mask, vote ? 0 : 1) == 0; }

EXPORT bool __vernier_nvvm_vote_uni_sync(uint32_t mask, bool vote) {
  const uint32_t yes = __vernier_ballot(mask, vote ? 1 : 0);
  const uint32_t present = __vernier_ballot(mask, 1);
  return yes == 0 || yes == present;
}

// The forms from before sm_70, which mean the lanes that are there.
EXPORT uint32_t __vernier_nvvm_vote_ballot(bool vote) {
  return __vernier_nvvm_vote_ballot_sync(__vernier_active_mask(), vote);
}
EXPORT bool __vernier_nvvm_vote_any(bool vote) { return __vernier_nvvm_vote_any_sync(__vernier_active_mask(), vote); }
EXPORT bool __vernier_nvvm_vote_all(bool vote) { return __vernier_nvvm_vote_all_sync(__vernier_active_mask(), vote); }

EXPORT uint32_t __vernier_nvvm_match_any_sync_i32(uint32_t mask, uint32_t value) {
  return foldLanes(mask, value, 0, [=](uint32_t same, uint32_t other, uint32_t lane) {
    return same | (other == value ? 1U << lane : 0);
  });
}

#define REDUCTION(NAME, T, START, EXPRESSION)                                                        \
  EXPORT uint32_t __vernier_nvvm_redux_sync_##NAME(uint32_t value, uint32_t mask) {                  \
    return foldLanes(mask, value, START, [](T a, T b, uint32_t) -> uint32_t { return EXPRESSION; }); \
  }
REDUCTION(add, uint32_t, 0, (a + b))
REDUCTION(and, uint32_t, ~0U, (a & b))
REDUCTION(or, uint32_t, 0, (a | b))
REDUCTION(xor, uint32_t, 0, (a ^ b))
REDUCTION(min, int32_t, value, (a < b ? a : b))
REDUCTION(max, int32_t, value, (a > b ? a : b))
REDUCTION(umin, uint32_t, value, (a < b ? a : b))
REDUCTION(umax, uint32_t, value, (a > b ? a : b))
