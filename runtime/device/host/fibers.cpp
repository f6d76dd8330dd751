#include "runtime/device/host/fibers.h"

#include <algorithm>

#include "common/arithmetic.h"
#include "common/assert.h"
#include "runtime/device/host/stack_sizes.h"

namespace vernier::device::host {
namespace {

using abi::kWarpSize;

/// Keeps the tops of the stacks out of each other's cache sets.
constexpr size_t kStackSkew = size_t{5} * 64;

}  // namespace

Status FiberScheduler::prepare(const abi::HostKernel& kernel, uint32_t threads, size_t recursionBytes,
                               std::atomic<uint64_t>& knownLoops) {
  ASSERT(threads != 0);
  entry_ = kernel.thread;
  rules_.knownLoops = &knownLoops;
  stackReserve_ = kernel.stackBytes + kSpareStackBytes;
  stackBytes_ = roundUp(2 * stackReserve_ + kRecursionFactor * recursionBytes, abi::kHostMemoryAlignment) + kStackSkew;
  return stacks_.reserve(stackBytes_ * threads);
}

void FiberScheduler::reset(const std::array<uint32_t, 3>& blockSize) {
  if (blockSize != blockSize_) {
    blockSize_ = blockSize;
    threads_.clear();
    for (uint32_t z = 0; z < blockSize[2]; ++z) {
      for (uint32_t y = 0; y < blockSize[1]; ++y) {
        for (uint32_t x = 0; x < blockSize[0]; ++x) threads_.push_back({.index = {x, y, z}});
      }
    }
  }
  for (Thread& thread : threads_) thread.fiber = nullptr;
  living_ = threads_.size();
  atBarrier_ = 0;
  warps_.clear();
  for (uint32_t first = 0; first < living_; first += kWarpSize) {
    const uint32_t lanes = ~0U >> (kWarpSize - std::min(kWarpSize, living_ - first));
    exchanges_[warps_.size()].clear();
    warps_.push_back({.living = lanes, .ready = lanes});
  }
  stacksInUse_ = 0;
  freeStacks_.clear();
  restOfGroup_ = 0;
  rules_.isLastResort = false;
  outcome_ = Outcome::Ended;
  beginRound();
}

Outcome FiberScheduler::run(abi::BlockContext& context, const void* parameters, const WhileWaiting& whileWaiting) {
  ASSERT(entry_ != nullptr);
  context.stacks = stacks_.data();
  context.stacksBytes = stackBytes_ * context.blockSize[0] * context.blockSize[1] * context.blockSize[2];
  context_ = &context;
  parameters_ = parameters;
  whileWaiting_ = &whileWaiting;
  reset(context.blockSize);
  if (advance()) resume(caller_);
  return outcome_;
}

bool FiberScheduler::advance() {
  if (restOfGroup_ == 0 && !chooseGroup()) return false;
  const int lane = std::countr_zero(restOfGroup_);
  current_ = lanes_ + lane;
  restOfGroup_ &= restOfGroup_ - 1;
  context_->threadIndex = current_->index;
  context_->laneIndex = lane;
  return true;
}

[[gnu::noinline]] bool FiberScheduler::chooseGroup() {
  do {
    for (; turn_ < warps_.size(); ++turn_) {
      Warp& warp = warps_[turn_];
      restOfGroup_ = group_ = warp.order.next(warp.ready, rules_);
      warp.ready &= ~group_;
      warp_ = &warp;
      exchange_ = &exchanges_[turn_];
      lanes_ = &threads_[size_t{turn_} * kWarpSize];
      if (group_ != 0) return true;
      round_ = round_.andThen(warp.order.waiting(), warp.ready != 0);
    }
  } while (endRound());
  return false;
}

void FiberScheduler::beginRound() {
  turn_ = 0;
  round_ = {.stalled = true};
}

/// Says whether there is to be another.
bool FiberScheduler::endRound() {
  if (std::ranges::all_of(warps_, [](const Warp& warp) { return warp.ready == 0; })) {
    if (living_ != 0) outcome_ = Outcome::Deadlocked;
    return false;
  }
  const Verdict verdict = round_.inLoop ? (*whileWaiting_)(round_) : Verdict::GoOn;
  rules_.isLastResort = verdict == Verdict::PartWarps;
  beginRound();
  return verdict != Verdict::GiveUp;
}

[[gnu::noinline]] void FiberScheduler::giveStack(Thread& thread) {
  if (freeStacks_.empty()) freeStacks_.push_back(stacks_.data() + stacksInUse_++ * stackBytes_);
  thread.stack = freeStacks_.back();
  freeStacks_.pop_back();
  thread.fiber = makeFiber(thread.stack + stackBytes_, fiberMain);
}

uint32_t FiberScheduler::resume(Fiber& self) {
  Thread& thread = *current_;
  if (thread.fiber == nullptr) giveStack(thread);
  context_->stackLimit = thread.stack + stackReserve_;
  return switchFiber(this, &self, thread.fiber, currentResult());
}

void FiberScheduler::fiberMain(void* scheduler) {
  FiberScheduler& self = *static_cast<FiberScheduler*>(scheduler);
  // While threads finish without waiting, one fiber runs them all.
  while (true) {
    self.entry_(self.context_, self.parameters_);
    char* stack = self.current_->stack;
    self.retire();
    if (!self.advance()) self.leaveForCaller();
    Thread& next = *self.current_;
    if (next.fiber != nullptr) {
      self.freeStacks_.push_back(stack);
      self.leaveForThread();
    }
    next.stack = stack;
  }
}

void FiberScheduler::notePlace() { warp_->order.stop(currentLane(), std::exchange(context_->place, 0)); }

void FiberScheduler::stopIn(uint32_t Warp::* set) {
  warp_->*set |= 1U << currentLane();
  notePlace();
}

uint32_t FiberScheduler::suspend() {
  Thread& self = *current_;
  if (!advance()) return leaveForCaller();
  return current_ == &self ? currentResult() : resume(self.fiber);
}

/// Whoever waited for this thread no longer has to.
void FiberScheduler::retire() {
  Warp& warp = *warp_;
  warp.living &= ~(1U << currentLane());
  --living_;
  if (exchange_->waiting() != 0) warp.ready |= exchange_->complete(warp.living, warp.living);
  completeBarrier();
}

void FiberScheduler::exitThread() {
  retire();
  if (advance()) leaveForThread();
  leaveForCaller();
}

void FiberScheduler::step() {
  stopIn(&Warp::ready);
  suspend();
}

void FiberScheduler::pause() {
  warp_->order.pause(currentLane());
  step();
}

void FiberScheduler::wait(abi::Patience patience, uint32_t entered) {
  warp_->order.wait(currentLane(), patience, entered);
  step();
}

uint32_t FiberScheduler::activeMask() {
  step();
  return group_;
}

void FiberScheduler::barrier() {
  stopIn(&Warp::atBarrier);
  ++atBarrier_;
  completeBarrier();
  suspend();
}

void FiberScheduler::completeBarrier() {
  if (atBarrier_ == 0 || atBarrier_ != living_) return;
  atBarrier_ = 0;
  for (Warp& warp : warps_) warp.ready |= std::exchange(warp.atBarrier, 0);
  // Pauses count on the warps leaving in the order of their numbers.
  turn_ = warps_.size();
  round_.stalled = false;
}

uint32_t FiberScheduler::shuffle(uint32_t mask, uint32_t value, uint32_t sourceLane) {
  return joinOperation({WarpExchange::Operation::Shuffle, mask, value, sourceLane});
}

uint32_t FiberScheduler::ballot(uint32_t mask, uint32_t vote) {
  return joinOperation({WarpExchange::Operation::Ballot, mask, vote});
}

uint32_t FiberScheduler::joinOperation(const WarpExchange::Request& request) {
  notePlace();
  exchange_->join(currentLane(), request);
  if ((request.mask & warp_->living & ~exchange_->waiting()) == 0)
    warp_->ready |= exchange_->complete(1U << currentLane(), warp_->living);
  return suspend();
}

}  // namespace vernier::device::host
