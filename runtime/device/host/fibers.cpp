#include "runtime/device/host/fibers.h"

#include <bit>

#include "common/arithmetic.h"

namespace vernier::device::host {
namespace {

using abi::kWarpSize;
using boost::context::detail::jump_fcontext;
using boost::context::detail::make_fcontext;

/// For what the compiler does not count: spilled registers, the C library, and the device's own services.
constexpr size_t kSpareStackBytes = size_t{64} << 10;
/// A frame on x86-64 is larger than the same function's on a GPU.
constexpr size_t kRecursionFactor = 64;
/// Keeps the tops of the stacks out of each other's cache sets.
constexpr size_t kStackSkew = size_t{5} * 64;

template <typename Body>
void forEachLane(uint32_t lanes, Body body) {
  for (; lanes != 0; lanes &= lanes - 1) body(static_cast<uint32_t>(std::countr_zero(lanes)));
}

}  // namespace

Status FiberScheduler::prepare(const abi::HostKernel& kernel, uint32_t threads, size_t recursionBytes) {
  entry_ = kernel.thread;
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
    warps_.push_back({.living = lanes, .ready = lanes});
  }
  stacksInUse_ = 0;
  freeStacks_.clear();
}

FiberScheduler::Outcome FiberScheduler::run(abi::BlockContext& context, const void* parameters,
                                            const std::function<bool()>& keepSpinning) {
  context_ = &context;
  parameters_ = parameters;
  reset(context.blockSize);
  while (living_ > 0) {
    bool ran = false;
    bool spinning = false;
    for (uint32_t index = 0; index < warps_.size(); ++index) {
      Warp& warp = warps_[index];
      while (warp.ready != 0 || completeActiveMasks(index)) {
        resume(index * kWarpSize + std::countr_zero(warp.ready));
        ran = true;
      }
      spinning = spinning || warp.yielded != 0;
      warp.ready = std::exchange(warp.yielded, 0);
    }
    if (!ran && !spinning) return Outcome::Deadlocked;
    if (spinning && !keepSpinning()) break;
  }
  return Outcome::Ended;
}

void FiberScheduler::makeCurrent(uint32_t thread) {
  current_ = thread;
  currentWarp().ready &= ~currentLaneBit();
  context_->threadIndex = threads_[thread].index;
  context_->laneIndex = thread % kWarpSize;
  context_->stackLimit = threads_[thread].stack + stackReserve_;
}

void FiberScheduler::resume(uint32_t thread) {
  Thread& next = threads_[thread];
  if (next.fiber == nullptr) {
    if (freeStacks_.empty()) freeStacks_.push_back(stacks_.data() + stacksInUse_++ * stackBytes_);
    next.stack = freeStacks_.back();
    freeStacks_.pop_back();
    next.fiber = make_fcontext(next.stack + stackBytes_, stackBytes_, fiberMain);
  }
  makeCurrent(thread);
  const Fiber stopped = jump_fcontext(next.fiber, this).fctx;
  // The fiber may have gone on to later threads, so it is the current one that stopped.
  if ((currentWarp().living & currentLaneBit()) != 0) {
    threads_[current_].fiber = stopped;
  } else {
    freeStacks_.push_back(threads_[current_].stack);
  }
}

void FiberScheduler::fiberMain(Transfer from) {
  FiberScheduler& self = *static_cast<FiberScheduler*>(from.data);
  self.scheduler_ = from.fctx;
  // While threads finish without waiting, one fiber runs them all.
  while (true) {
    self.entry_(self.context_, self.parameters_);
    self.retire();
    const uint32_t next = self.current_ + 1;
    if (next == self.threads_.size() || self.threads_[next].fiber != nullptr ||
        (self.warps_[next / kWarpSize].ready >> next % kWarpSize & 1) == 0) {
      break;
    }
    self.threads_[next].stack = self.threads_[self.current_].stack;
    self.makeCurrent(next);
  }
  jump_fcontext(self.scheduler_, nullptr);
}

void FiberScheduler::suspend() {
  Warp& warp = currentWarp();
  if ((warp.ready & currentLaneBit()) != 0) {
    warp.ready &= ~currentLaneBit();
  } else {
    scheduler_ = jump_fcontext(scheduler_, nullptr).fctx;
  }
}

/// Whoever waited for this thread no longer has to.
void FiberScheduler::retire() {
  Warp& warp = currentWarp();
  warp.living &= ~currentLaneBit();
  --living_;
  const uint32_t first = current_ - current_ % kWarpSize;
  forEachLane(warp.atOperation, [&](uint32_t lane) {
    if ((warp.atOperation >> lane & 1) != 0) completeOperation(first + lane);
  });
  completeBarrier();
}

void FiberScheduler::exitThread() {
  retire();
  jump_fcontext(scheduler_, nullptr);
}

void FiberScheduler::yield() {
  currentWarp().yielded |= currentLaneBit();
  suspend();
}

void FiberScheduler::barrier() {
  currentWarp().atBarrier |= currentLaneBit();
  ++atBarrier_;
  completeBarrier();
  suspend();
}

void FiberScheduler::completeBarrier() {
  if (atBarrier_ == 0 || atBarrier_ != living_) return;
  atBarrier_ = 0;
  for (Warp& warp : warps_) warp.ready |= std::exchange(warp.atBarrier, 0);
}

uint32_t FiberScheduler::shuffle(uint32_t mask, uint32_t value, uint32_t sourceLane) {
  return meet(Operation::Shuffle, mask, value, sourceLane % kWarpSize);
}

uint32_t FiberScheduler::ballot(uint32_t mask, uint32_t vote) { return meet(Operation::Ballot, mask, vote, 0); }

uint32_t FiberScheduler::meet(Operation operation, uint32_t mask, uint32_t value, uint32_t sourceLane) {
  Thread& thread = threads_[current_];
  thread.operation = operation;
  thread.mask = mask;
  thread.value = value;
  thread.sourceLane = sourceLane;
  currentWarp().atOperation |= currentLaneBit();
  completeOperation(current_);
  suspend();
  return thread.result;
}

/// An operation is complete when each living lane of its mask waits at one of the same kind, with the same mask. Where
/// in the program they wait does not matter.
void FiberScheduler::completeOperation(uint32_t thread) {
  Warp& warp = warps_[thread / kWarpSize];
  Thread* lanes = &threads_[thread - thread % kWarpSize];
  const Thread& caller = threads_[thread];
  const uint32_t members = (caller.mask & warp.living) | 1U << thread % kWarpSize;
  if ((members & ~warp.atOperation) != 0) return;

  bool alike = true;
  uint32_t votes = 0;
  forEachLane(members, [&](uint32_t lane) {
    alike = alike && lanes[lane].operation == caller.operation && lanes[lane].mask == caller.mask;
    votes |= (lanes[lane].value != 0 ? 1U : 0U) << lane;
  });
  if (!alike) return;
  forEachLane(members, [&](uint32_t lane) {
    const uint32_t source = (members >> lanes[lane].sourceLane & 1) != 0 ? lanes[lane].sourceLane : lane;
    lanes[lane].result = caller.operation == Operation::Ballot ? votes & caller.mask : lanes[source].value;
  });
  warp.atOperation &= ~members;
  warp.ready |= members;
}

uint32_t FiberScheduler::activeMask(uint32_t site) {
  Thread& thread = threads_[current_];
  thread.value = site;
  currentWarp().atActiveMask |= currentLaneBit();
  suspend();
  return thread.result;
}

/// Once no lane of the warp can run, those that stopped at the same call are the ones that are "active" together.
bool FiberScheduler::completeActiveMasks(uint32_t warp) {
  const uint32_t waiting = std::exchange(warps_[warp].atActiveMask, 0);
  Thread* lanes = &threads_[size_t{warp} * kWarpSize];
  forEachLane(waiting, [&](uint32_t lane) {
    lanes[lane].result = 0;
    forEachLane(waiting, [&](uint32_t other) {
      lanes[lane].result |= (lanes[other].value == lanes[lane].value ? 1U : 0U) << other;
    });
  });
  warps_[warp].ready |= waiting;
  return waiting != 0;
}

}  // namespace vernier::device::host
