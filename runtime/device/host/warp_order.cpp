#include "runtime/device/host/warp_order.h"

namespace vernier::device::host {
namespace {

/// A lane that holds a lock should get to release it before the other warps each try it once more.
constexpr uint32_t kMostPartingsInTurn = 256;

}  // namespace

void WarpOrder::wait(uint32_t lane, abi::Patience patience, uint32_t entered) {
  pause(lane);
  inLoop_ |= 1U << lane;
  loops_[lane] = {patience, entered};
}

uint32_t WarpOrder::earliest(uint32_t lanes) const {
  uint64_t lowest = UINT64_MAX;
  uint32_t found = 0;
  forEachLane(lanes, [&](uint32_t lane) {
    if (places_[lane] < lowest) found = 0;
    lowest = std::min(lowest, places_[lane]);
    if (places_[lane] == lowest) found |= 1U << lane;
  });
  return found;
}

uint32_t WarpOrder::lastFreePlace(uint32_t others) const {
  // The watch has to see lanes leave its loop.
  uint64_t last = watchesLoop() ? watch_.loopEnd : UINT32_MAX;
  forEachLane(others, [&](uint32_t lane) { last = std::min(last, places_[lane] - 1); });
  return static_cast<uint32_t>(last);
}

void WarpOrder::rememberPartedLoop(const PartingRules& rules) const {
  if (watch_.partingHelped && (*rules.knownLoops & partedLoop_) == 0) *rules.knownLoops |= partedLoop_;
}

uint32_t WarpOrder::next(uint32_t ready, const PartingRules& rules) {
  if (ready == 0) {
    waiting_ = {};
    return 0;
  }
  const uint32_t lanes = earliest(ready);
  watch_.noteEarliest(places_[std::countr_zero(lanes)]);
  rememberPartedLoop(rules);
  // A turn that ends at a sleep in the loop is still part of the wait.
  if (watch_.rounds == 0) waiting_ = {};
  if ((lanes & pausing_) == 0) return lanes;

  const uint32_t ahead = (lanes & inLoop_) != 0 ? endRound(lanes, ready & ~lanes, rules) : 0;
  pausing_ &= ~(lanes | ahead);
  inLoop_ &= ~(lanes | ahead);
  return ahead;
}

/// Returns the lanes that go ahead, if the warp parts.
uint32_t WarpOrder::endRound(uint32_t lanes, uint32_t heldBack, const PartingRules& rules) {
  const auto leader = static_cast<uint32_t>(std::countr_zero(lanes));
  const auto [patience, entered] = loops_[leader];
  watch_.noteRound(places_[leader], lanes);
  rememberPartedLoop(rules);
  const bool isTimed = patience == abi::Patience::Clock;
  const bool stalled = isTimed || watch_.rounds >= static_cast<uint32_t>(patience);
  waiting_ = {true, stalled, stalled && !isTimed && heldBack != 0};
  if (isTimed || heldBack == 0) return 0;

  const uint64_t loop = uint64_t{1} << places_[leader] % 64;
  const bool anotherHasLock = patience == abi::Patience::Lock && (entered & heldBack) != 0;
  if ((*rules.knownLoops & loop) == 0 && !(stalled && (anotherHasLock || rules.isLastResort))) return 0;
  if (++partingsInTurn_ % kMostPartingsInTurn == 0) return 0;
  const uint32_t ahead = earliest(watch_.candidates(heldBack));
  watch_.sendAhead(ahead, (ahead & inLoop_) != 0);
  partedLoop_ = loop;
  return ahead;
}

}  // namespace vernier::device::host
