#include "runtime/device/host/parked_lanes.h"

#include <algorithm>
#include <cstring>
#include <span>
#include <utility>

#include "common/assert.h"
#include "runtime/device/host/warp_order.h"

namespace vernier::device::host {
namespace {

std::span<const abi::FrameSlot> slotsOf(const abi::GangStop& stop) { return {stop.slots, stop.slotCount}; }

void copyBits(char* to, const char* from, size_t first, size_t count) {
  for (size_t bit = first; bit < first + count; ++bit)
    to[bit / 8] = static_cast<char>(to[bit / 8] ^ ((to[bit / 8] ^ from[bit / 8]) & 1 << bit % 8));
}

void copyLanes(char* to, const char* from, size_t bitsPerLane, uint32_t lanes) {
  const auto copyElements = [&](size_t bytes) {
    forEachLane(lanes, [&](uint32_t lane) { std::memcpy(to + lane * bytes, from + lane * bytes, bytes); });
  };
  // A constant size makes each copy a move.
  if (bitsPerLane == 32) return copyElements(4);
  if (bitsPerLane == 64) return copyElements(8);
  if (bitsPerLane % 8 == 0) return copyElements(bitsPerLane / 8);
  forEachLane(lanes, [&](uint32_t lane) { copyBits(to, from, lane * bitsPerLane, bitsPerLane); });
}

}  // namespace

void ParkedLanes::clear() {
  for (Cohort& cohort : cohorts_) cohort.lanes = 0;
  parked_ = 0;
}

void ParkedLanes::park(const abi::GangStop& stop, uint32_t lanes, const char* frame) {
  ASSERT(lanes != 0 && (lanes & parked_) == 0);
  scratch_.clear();
  for (const auto& [offset, bytes, bitsPerLane] : slotsOf(stop)) {
    if (bitsPerLane == 0) {
      scratch_.insert(scratch_.end(), frame + offset, frame + offset + bytes);
      continue;
    }
    if (wide_.size() < offset + bytes) wide_.resize(offset + bytes);
    if (parked_ == 0) {
      std::memcpy(&wide_[offset], frame + offset, bytes);
    } else {
      copyLanes(&wide_[offset], frame + offset, bitsPerLane, lanes);
    }
  }
  parked_ |= lanes;

  auto cohort = std::ranges::find_if(
      cohorts_, [&](const Cohort& each) { return each.lanes != 0 && each.stop == &stop && each.common == scratch_; });
  if (cohort == cohorts_.end()) {
    cohort = std::ranges::find(cohorts_, 0U, &Cohort::lanes);
    if (cohort == cohorts_.end()) cohort = cohorts_.emplace(cohort);
    cohort->stop = &stop;
    cohort->common.swap(scratch_);
  }
  cohort->lanes |= lanes;
}

ParkedLanes::Group ParkedLanes::bringBack(uint32_t lanes, char* frame) {
  const uint32_t lowest = lanes & -lanes;
  const auto cohort = std::ranges::find_if(cohorts_, [&](const Cohort& each) { return (each.lanes & lowest) != 0; });
  ASSERT(cohort != cohorts_.end());
  const char* common = cohort->common.data();
  for (const auto& [offset, bytes, bitsPerLane] : slotsOf(*cohort->stop))
    std::memcpy(frame + offset, bitsPerLane == 0 ? std::exchange(common, common + bytes) : &wide_[offset], bytes);
  const Group group{cohort->stop, cohort->lanes & lanes};
  cohort->lanes &= ~lanes;
  parked_ &= ~group.lanes;
  return group;
}

}  // namespace vernier::device::host
