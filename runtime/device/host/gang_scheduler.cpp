#include "runtime/device/host/gang_scheduler.h"

#include <algorithm>
#include <bit>
#include <span>
#include <utility>

#include "common/assert.h"

namespace vernier::device::host {
namespace {

using abi::StopKind;

char* frameOf(abi::GangState* state) { return reinterpret_cast<char*>(state); }

}  // namespace

void GangScheduler::prepare(const abi::HostVariant& variant, size_t gangs, char* frames,
                            std::atomic<uint64_t>& knownLoops) {
  variant_ = &variant;
  // NOLINTNEXTLINE(bugprone-bitwise-pointer-cast): a variant of the general path has this type of entry
  entry_ = std::bit_cast<abi::GangEntry*>(variant.entry);
  rules_.knownLoops = &knownLoops;
  gangs_.resize(gangs);
  if (parts_.size() < gangs) parts_.resize(gangs);
  for (size_t index = 0; index < gangs; ++index) {
    gangs_[index] = {.state = reinterpret_cast<abi::GangState*>(frames + index * variant.frameBytes),
                     .parts = &parts_[index]};
  }
}

Outcome GangScheduler::run(abi::BlockContext& context, const void* parameters, const WhileWaiting& whileWaiting) {
  ASSERT(entry_ != nullptr);
  context_ = &context;
  parameters_ = parameters;
  rules_.isLastResort = false;
  round_ = {};
  const std::span<Gang> gangs(gangs_.data(), startGangs());
  while (round_.hasReady || (round_.hasBarrier && !round_.hasOperation)) {
    const bool leavesBarrier = !round_.hasReady;
    const Verdict verdict = round_.hasReady && round_.waiting.inLoop ? whileWaiting(round_.waiting) : Verdict::GoOn;
    if (verdict == Verdict::GiveUp) return Outcome::Ended;
    rules_.isLastResort = verdict == Verdict::PartWarps;
    round_ = {};
    for (Gang& gang : gangs) {
      if (leavesBarrier) gang.ready = std::exchange(gang.atBarrier, 0);
      takeTurn(gang);
    }
  }
  return round_.hasOperation ? Outcome::Deadlocked : Outcome::Ended;
}

/// Gives each gang its first turn, and returns how many have not ended. One that has leaves its frame to the next.
size_t GangScheduler::startGangs() {
  std::array<uint32_t, 3> size = context_->blockSize;
  if (variant_->joined != abi::JoinedAxis::None) size[0] = context_->rowThreads;
  if (variant_->layout == abi::GangLayout::Linear) size = {size[0] * size[1] * size[2], 1, 1};
  const uint32_t lanes = variant_->lanes;
  const bool isJoined = variant_->joined != abi::JoinedAxis::None;
  Gang* gang = gangs_.data();
  for (uint32_t z = 0; z < size[2]; ++z) {
    for (uint32_t y = 0; y < size[1]; ++y) {
      for (uint32_t x = 0; x < size[0]; x += lanes) {
        if (isJoined) context_->gangStart = x;
        gang->position = {x, y, z};
        gang->isWhole = true;
        gang->atBarrier = 0;
        if (Parts& parts = *gang->parts; std::exchange(parts.isUsed, false)) {
          parts.order = {};
          parts.exchange.clear();
          parts.parked.clear();
          parts.inFrame = 0;
        }
        gang->ready = 0;
        enter(*gang, 0, UINT32_MAX);
        if (gang->isWhole && gang->state->stop == nullptr) continue;
        ASSERT(!isJoined);
        if (!endsTurnWhole(*gang)) runInParts(*gang);
        ++gang;
      }
    }
  }
  return gang - gangs_.data();
}

void GangScheduler::takeTurn(Gang& gang) {
  if (!gang.isWhole) return runInParts(gang);
  if (gang.ready == 0) {
    round_.hasBarrier = round_.hasBarrier || gang.atBarrier != 0;
    return;
  }
  gang.ready = 0;
  enter(gang, gang.state->stop->rank, UINT32_MAX);
  if (!endsTurnWhole(gang)) runInParts(gang);
}

void GangScheduler::enter(Gang& gang, uint32_t rank, uint32_t lastFreeRank) {
  abi::GangState& state = *gang.state;
  state.stop = nullptr;
  state.rank = rank;
  state.lastFreeRank = lastFreeRank;
  // Lanes that are known to wait for others of their warp gain nothing from going round.
  state.roundsLeft = rules_.knownLoops->load(std::memory_order_relaxed) != 0 ? 1 : abi::kRoundsOfWorkPerStop;
  current_ = &gang;
  entry_(context_, parameters_, &state, gang.position[0], gang.position[1], gang.position[2]);
}

/// Takes note of how a call has ended. Returns whether that was for all lanes alike, and the end of their turn.
bool GangScheduler::endsTurnWhole(Gang& gang) {
  const abi::GangState& state = *gang.state;
  if (gang.isWhole && state.stop == nullptr) return true;
  if (gang.isWhole && state.stop->kind == StopKind::Barrier) {
    gang.atBarrier = state.running;
    round_.hasBarrier = true;
    return true;
  }
  if (gang.isWhole && state.stop->kind == StopKind::Pause) {
    gang.ready = state.running;
    round_.hasReady = true;
    round_.waiting.stalled = false;
    return true;
  }
  settle(gang);
  return false;
}

[[gnu::noinline]] void GangScheduler::runInParts(Gang& gang) {
  Parts& parts = *gang.parts;
  abi::GangState& state = *gang.state;
  while (uint32_t group = parts.order.next(gang.ready, rules_)) {
    gang.ready &= ~group;
    // More than once only for lanes that are in different rounds of a loop.
    while (group != 0) {
      group &= ~bringBack(gang, group);
      gang.isWhole = state.running == state.living && !parts.order.watchesLoop();
      enter(gang, state.stop->rank, parts.order.lastFreePlace(group | gang.ready | parts.exchange.waiting()));
      if (endsTurnWhole(gang)) return;
    }
  }
  round_.waiting = round_.waiting.andThen(parts.order.waiting(), gang.ready != 0);
  round_.hasReady = round_.hasReady || gang.ready != 0;
  round_.hasBarrier = round_.hasBarrier || gang.atBarrier != 0;
  round_.hasOperation = round_.hasOperation || parts.exchange.waiting() != 0;
}

/// Makes the frame that of some of these lanes, and returns them.
uint32_t GangScheduler::bringBack(Gang& gang, uint32_t lanes) {
  Parts& parts = *gang.parts;
  abi::GangState& state = *gang.state;
  if (const uint32_t inFrame = std::exchange(parts.inFrame, 0); inFrame != lanes) {
    if (inFrame != 0) parts.parked.park(*state.stop, inFrame, frameOf(&state));
    const ParkedLanes::Group group = parts.parked.bringBack(lanes, frameOf(&state));
    state.stop = group.stop;
    lanes = group.lanes;
  }
  if (state.stop->kind == StopKind::Shuffle || state.stop->kind == StopKind::Ballot)
    state.operands[0] = parts.exchange.results();
  return state.running = lanes;
}

/// For the lanes that were the last to run in a call.
[[gnu::noinline]] void GangScheduler::settle(Gang& gang) {
  Parts& parts = *gang.parts;
  abi::GangState& state = *gang.state;
  if (state.stop != nullptr) return noteStop(gang, parts.inFrame = state.running);
  // Whoever waited for these lanes no longer has to.
  state.living &= ~state.running;
  gang.ready |= parts.exchange.complete(state.living, state.living);
}

void GangScheduler::park(uint32_t lanes) {
  Gang& gang = *current_;
  abi::GangState& state = *gang.state;
  noteStop(gang, lanes);
  const abi::GangStop& stop = *std::exchange(state.stop, nullptr);
  gang.parts->parked.park(stop, lanes, frameOf(&state));
  state.running &= ~lanes;
  if (stop.kind != StopKind::Barrier) state.lastFreeRank = std::min(state.lastFreeRank, stop.rank - 1);
}

void GangScheduler::noteStop(Gang& gang, uint32_t lanes) {
  Parts& parts = *gang.parts;
  const abi::GangStop& stop = *gang.state->stop;
  const auto& [first, second, third] = gang.state->operands;
  gang.isWhole = false;
  parts.isUsed = true;
  forEachLane(lanes, [&](uint32_t lane) { parts.order.stop(lane, stop.rank); });
  switch (stop.kind) {
    case StopKind::Barrier: gang.atBarrier |= lanes; return;
    case StopKind::Shuffle:
    case StopKind::Ballot: {
      using Operation = WarpExchange::Operation;
      const Operation operation = stop.kind == StopKind::Shuffle ? Operation::Shuffle : Operation::Ballot;
      forEachLane(lanes, [&](uint32_t lane) {
        parts.exchange.join(lane, {operation, first[lane], second[lane], third[lane]});
      });
      gang.ready |= parts.exchange.complete(lanes, gang.state->living);
      return;
    }
    case StopKind::Wait:
      forEachLane(lanes, [&](uint32_t lane) { parts.order.wait(lane, stop.patience, second[lane]); });
      break;
    case StopKind::Pause: forEachLane(lanes, [&](uint32_t lane) { parts.order.pause(lane); }); break;
    case StopKind::Step: break;
  }
  gang.ready |= lanes;
}

}  // namespace vernier::device::host
