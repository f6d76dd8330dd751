#include "runtime/observers/sanitizer/block_order.h"

#include <algorithm>
#include <atomic>
#include <bit>

namespace vernier::sanitizer {
namespace {

using abi::kWarpSize;

/// The time of the latest fence for the whole device, in any block. It makes the times of blocks comparable.
std::atomic<uint32_t> lastDeviceFence = 0;

}  // namespace

void BlockOrder::beginBlock(uint32_t threads) {
  threads_ = threads;
  lastBarrier_ = now_ = std::max(now_, lastDeviceFence.load()) + 1;
  lastAcquire_ = 0;
  passage_ = {};
  warps_ = {};
  // The times that are left in the other tables are from before the block, and order nothing.
}

bool BlockOrder::leaveBarrier(uint32_t warp, uint32_t lanes) {
  if (!passage_.areFirstToLeave(warp, lanes)) return false;
  if (lastAcquire_ > lastBarrier_) {
    for (Warp& each : warps_) each.acquired = lastAcquire_;
  }
  lastBarrier_ = ++now_;
  return true;
}

void BlockOrder::leaveWarpSync(uint32_t warp, uint32_t lanes, uint32_t mask) {
  Warp& state = warps_[warp];
  if ((lanes & ~state.yetToLeaveSync) != 0) {
    fenceBlock(warp);
    state.anySync = now_;
    state.yetToLeaveSync |= mask;
    const uint32_t all = lanesOfWarp(warp, threads_);
    if ((all & ~mask) == 0) {
      state.wholeSync = now_;
    } else {
      syncSomeLanes(warp, mask & all);
    }
  }
  state.yetToLeaveSync &= ~lanes;
}

void BlockOrder::syncSomeLanes(uint32_t warp, uint32_t mask) {
  pairs_.resize(threads_);
  const auto rowOf = [&](uint32_t lanes) -> auto& { return pairs_[warp * kWarpSize + std::countr_zero(lanes)]; };
  std::array<uint32_t, kWarpSize> known{};
  for (uint32_t rest = mask; rest != 0; rest &= rest - 1) {
    std::ranges::transform(known, rowOf(rest), known.begin(), std::ranges::max);
    known[std::countr_zero(rest)] = now_;
  }
  for (uint32_t rest = mask; rest != 0; rest &= rest - 1) rowOf(rest) = known;
}

void BlockOrder::fenceBlock(uint32_t warp) { blockFences_.latest = blockFences_.ofWarp[warp] = ++now_; }

const Fences& BlockOrder::fenceDevice(uint32_t warp) {
  fenceBlock(warp);
  // A fence also passes on what its thread has seen of others.
  for (uint32_t other = 0; other < warps_.size(); ++other) {
    const uint32_t seen = other == warp ? now_ : std::min(blockFences_.ofWarp[other], acquired(warp));
    deviceFences_.ofWarp[other] = std::max(deviceFences_.ofWarp[other], seen);
  }
  deviceFences_.ofAll = lastBarrier_;
  deviceFences_.latest = now_;
  for (uint32_t last = lastDeviceFence; last < now_ && !lastDeviceFence.compare_exchange_weak(last, now_);) {
  }
  return deviceFences_;
}

void BlockOrder::acquire(uint32_t warp) {
  lastAcquire_ = warps_[warp].acquired = now_ = std::max(now_, lastDeviceFence.load()) + 1;
}

}  // namespace vernier::sanitizer
