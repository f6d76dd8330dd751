// What orders the accesses of a running block: barriers, syncs of warps, and fences that another thread has seen the
// effect of. Time passes only at those, and an access carries the time at which it was made.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "common/abi/kernel_abi.h"

namespace vernier::sanitizer {

using ByWarp = std::array<uint32_t, abi::kMaxBlockThreads / abi::kWarpSize>;

/// Those that a block of this size has.
constexpr uint32_t lanesOfWarp(uint32_t warp, uint32_t threads) {
  const uint32_t rest = threads - warp * abi::kWarpSize;
  return rest >= abi::kWarpSize ? ~0U : (1U << rest) - 1;
}

/// Tells when a block has passed a barrier. Its threads report that one after another, and may run on in between.
class BarrierPassage {
 public:
  /// False, and no change, unless others have left before them.
  bool followOthers(uint32_t warp, uint32_t lanes) {
    if ((lanes & ~yetToLeave_[warp]) != 0) return false;
    yetToLeave_[warp] &= ~lanes;
    return true;
  }

  bool areFirstToLeave(uint32_t warp, uint32_t lanes) {
    if (followOthers(warp, lanes)) return false;
    yetToLeave_.fill(~0U);
    return followOthers(warp, lanes);
  }

 private:
  ByWarp yetToLeave_{};
};

/// Up to what times the accesses of a block have been followed by a fence.
struct Fences {
  /// With no warp, the access was made by several, and a fence of any will do.
  bool follow(std::optional<uint32_t> warp, uint32_t time) const {
    return time < ofAll || time < (warp ? ofWarp[*warp] : latest);
  }

  ByWarp ofWarp{};
  uint32_t ofAll = 0;
  uint32_t latest = 0;
};

/// Owns the times of one block after another. Only the thread that runs them may call it.
class BlockOrder {
 public:
  void beginBlock(uint32_t threads);
  /// Returns whether they are the first to leave it.
  bool leaveBarrier(uint32_t warp, uint32_t lanes);
  /// The same for those that are not, which changes no time.
  bool followThroughBarrier(uint32_t warp, uint32_t lanes) { return passage_.followOthers(warp, lanes); }
  /// `lanes` have synced with all in `mask`.
  void leaveWarpSync(uint32_t warp, uint32_t lanes, uint32_t mask);
  void fenceBlock(uint32_t warp);
  /// Returns what the block has now published to the whole device.
  const Fences& fenceDevice(uint32_t warp);
  /// The warp has read what may be a signal. It then counts as having seen all fences so far, of any thread.
  void acquire(uint32_t warp);

  uint32_t now() const { return now_; }
  bool isBeforeBarrier(uint32_t time) const { return time < lastBarrier_; }
  /// The time of the warp's last acquire, or 0.
  uint32_t acquired(uint32_t warp) const { return warps_[warp].acquired; }
  const Fences& blockFences() const { return blockFences_; }
  bool isBeforeWholeSync(uint32_t warp, uint32_t time) const { return time < warps_[warp].wholeSync; }
  bool isBeforeAnySync(uint32_t warp, uint32_t time) const { return time < warps_[warp].anySync; }
  /// Whether a sync of some lanes has put an access of one thread before what another of its warp does now.
  bool isBeforeSyncOf(uint32_t earlier, uint32_t time, uint32_t later) const {
    return isBeforeAnySync(later / abi::kWarpSize, time) && !pairs_.empty() &&
           time < pairs_[later][earlier % abi::kWarpSize];
  }

 private:
  struct Warp {
    uint32_t acquired = 0;
    uint32_t wholeSync = 0;
    uint32_t anySync = 0;
    uint32_t yetToLeaveSync = 0;
  };

  void syncSomeLanes(uint32_t warp, uint32_t mask);

  uint32_t threads_ = 1;
  uint32_t now_ = 0;
  uint32_t lastBarrier_ = 0;
  uint32_t lastAcquire_ = 0;
  BarrierPassage passage_;
  std::array<Warp, ByWarp().size()> warps_{};
  Fences blockFences_;
  Fences deviceFences_;
  /// By thread and lane: up to what time it comes after that lane. Empty until a part of a warp syncs.
  std::vector<std::array<uint32_t, abi::kWarpSize>> pairs_;
};

}  // namespace vernier::sanitizer
