#include "runtime/device/amd/streams/sequence.h"

#include <algorithm>
#include <thread>

#include "common/assert.h"
#include "runtime/device/amd/vendor/clocks.h"
#include "runtime/device/stopwatch.h"

namespace vernier::device::amd {
namespace {

/// ROCr blocks the caller when an engine's queue is full. With kernels in place of engines, that holds about 30 copies.
constexpr size_t kMostMilestonesBeforeCopy = 24;

template <typename Item>
[[gnu::noinline]] void grow(boost::circular_buffer<Item>& items) {
  items.set_capacity(std::max<size_t>(16, 2 * items.capacity()));
}

template <typename Item>
void makeRoom(boost::circular_buffer<Item>& items, size_t more) {
  if (items.reserve() < more) grow(items);
}

}  // namespace

Work barrierWork(SignalRef dependency) {
  Work work;
  work.packet = barrierPacket();
  if (dependency) work.packet.barrier.dep_signal[0] = dependency->handle();
  work.resources.dependency = std::move(dependency);
  return work;
}

[[gnu::noinline]] void Sequence::tellTimes(const Milestone& finished) const {
  hsa_amd_profiling_dispatch_time_t times{};
  if (rocr.amd_profiling_get_dispatch_time(gpu_.agent, finished.done->handle(), &times) != HSA_STATUS_SUCCESS) return;
  const uint64_t rate = gpu_.platform.signals.ticksPerSecond();
  const auto& [time, stopwatch] = finished.timing;
  if (time) *time = nanosecondsOf(times.end, rate);
  if (!stopwatch) return;
  // The translation between the clocks is renewed now and then, and may step by a little.
  const int64_t offset = hostClockOffset(rate);
  const int64_t now = hostTime();
  const auto translated = [&](uint64_t ticks) {
    return latestTime_ = std::max(latestTime_, std::min(nanosecondsOf(ticks, rate) + offset, now));
  };
  stopwatch->start(translated(finished.source == Source::Kernel ? times.start : times.end));
  stopwatch->stop(translated(times.end));
}

[[gnu::noinline]] void Sequence::retire() const {
  for (; !milestones_.empty(); milestones_.pop_front()) {
    const Milestone& oldest = milestones_.front();
    const bool done = !oldest.done || oldest.done->isDone();
    if (!done && !gpu_.platform.isLost()) return;
    if (done && (oldest.timing.time || oldest.timing.stopwatch)) tellTimes(oldest);
    // Only a barrier empties this GPU's cache after the work, so that the host can overwrite what that has read.
    gpu_.platform.noteWrites(oldest.source == Source::Barrier ? &gpu_.outsideWrites : nullptr);
    ASSERT(oldest.packets <= inUse_.size() && oldest.value >= finished_);
    inUse_.erase_begin(oldest.packets);
    finished_ = oldest.value;
  }
}

void Sequence::addMilestone(SignalRef done, Source source, Timestamp timing) const {
  ASSERT(!milestones_.full());
  milestones_.push_back({std::move(done), source, std::exchange(unsealed_, 0), marked_, std::move(timing)});
}

[[gnu::noinline]] void Sequence::seal() const {
  if (unsealed_ == 0) return;
  Result<SignalRef> done = gpu_.platform.isLost() ? SignalRef() : gpu_.queues.seal(lease_);
  if (!done.ok()) gpu_.platform.reportLoss(done.error());
  addMilestone(done.ok() ? done.take() : nullptr, Source::Barrier);
}

void Sequence::requestSignal(uint64_t value) const {
  if (value > marked_) {
    asked_.insert(value);
  } else if (value > (milestones_.empty() ? finished_.load() : milestones_.back().value)) {
    seal();
  }
}

[[gnu::noinline]] Result<bool> Sequence::returnToOwnQueue() {
  ASSERT(!milestones_.empty());
  Work barrier = barrierWork(milestones_.back().done);
  return submit(barrier);
}

Result<bool> Sequence::submit(Work& work) {
  // Now, so that neither keeping track of the packet nor sealing it can fail.
  makeRoom(inUse_, 1);
  makeRoom(milestones_, 2);
  SignalRef done;
  if (work.isAwaited) done = TRY(gpu_.platform.signals.take());

  const bool isKernel = work.packet.dispatch.header == HSA_PACKET_TYPE_KERNEL_DISPATCH;
  const uint64_t outsideWrites = gpu_.outsideWrites;
  const bool needsSystem = !isKernel || gpu_.arguments.needSystemAcquire() || outsideWrites != outsideWritesSeen_;
  lease_.isUrgent = isUrgent;
  if (!TRY(gpu_.queues.submit(work.packet, needsSystem ? HSA_FENCE_SCOPE_SYSTEM : HSA_FENCE_SCOPE_AGENT, done, lease_,
                              work.isCooperative)))
    return false;
  outsideWritesSeen_ = outsideWrites;
  isInOwnQueue_ = lease_.ring != nullptr;
  inUse_.push_back(std::move(work.resources));
  ++unsealed_;
  if (done) addMilestone(std::move(done), isKernel ? Source::Kernel : Source::Barrier, std::move(work.timing));
  if (unsealed_ == HardwareQueues::kMostUnsealed) seal();
  return true;
}

[[gnu::noinline]] Result<bool> Sequence::submitCooperative(Work& work) {
  seal();
  makeRoom(inUse_, 1);
  makeRoom(milestones_, 2);
  SignalRef done = TRY(gpu_.platform.signals.take());
  work.resources.dependency = milestones_.empty() ? nullptr : milestones_.back().done;
  if (!TRY(gpu_.queues.submitCooperative(work.packet, work.resources.dependency, done))) return false;
  isInOwnQueue_ = false;
  inUse_.push_back(std::move(work.resources));
  ++unsealed_;
  addMilestone(std::move(done), Source::Kernel, std::move(work.timing));
  return true;
}

Result<bool> Sequence::submit(const Copy& copy) {
  seal();
  retire();
  if (milestones_.size() >= kMostMilestonesBeforeCopy) return false;
  makeRoom(inUse_, 1);
  makeRoom(milestones_, 2);
  SignalRef done = TRY(gpu_.platform.signals.take());
  const Source source = copy.to.home != nullptr ? Source::CopyIn : Source::CopyOut;
  SignalRef after = milestones_.empty() ? nullptr : milestones_.back().done;
  const bool followsCopy = !milestones_.empty() && milestones_.back().source == source;
  if (!TRY(gpu_.engines.start(copy, this, after, followsCopy, *done))) return false;
  isInOwnQueue_ = false;
  inUse_.push_back({.arguments = {nullptr, {}}, .code = nullptr, .dependency = std::move(after)});
  ++unsealed_;
  addMilestone(std::move(done), source);
  return true;
}

[[gnu::flatten]] Result<bool> Sequence::tryToIssue(Work& work, uint64_t value) {
  const std::lock_guard lock(mutex_);
  if (!milestones_.empty()) retire();
  if (!gpu_.platform.isLost()) {
    if (work.isCooperative && gpu_.queues.hasCooperativeQueue()) {
      if (!TRY(submitCooperative(work))) return false;
    } else {
      if (!isInOwnQueue_ && !milestones_.empty() && !TRY(returnToOwnQueue())) return false;
      if (!TRY(submit(work))) return false;
    }
  }
  if (value != 0) setMark(value);
  return true;
}

Result<bool> Sequence::tryToIssue(const Copy& copy, uint64_t value) {
  const std::lock_guard lock(mutex_);
  if (!gpu_.platform.isLost() && !TRY(submit(copy))) return false;
  if (value != 0) setMark(value);
  return true;
}

bool Sequence::waitForOldest() {
  std::unique_lock lock(mutex_);
  if (milestones_.empty()) seal();
  if (milestones_.empty()) return false;
  waitAWhile(lock, milestones_.front().done);
  return true;
}

Status Sequence::issue(Work work) {
  while (!TRY(tryToIssue(work))) {
    // The shared queue may be full, and nothing announces room there.
    if (!waitForOldest()) std::this_thread::yield();
  }
  return {};
}

Result<bool> Sequence::issue(const Copy& copy) {
  while (!TRY(tryToIssue(copy))) {
    if (!waitForOldest()) return tryToIssue(copy);
  }
  return true;
}

void Sequence::setMark(uint64_t value) {
  marked_ = value;
  if (unsealed_ == 0 && milestones_.empty()) finished_ = value;
  if (unsealed_ == 0 && !milestones_.empty()) milestones_.back().value = value;
  if (asked_.empty() || *asked_.begin() > value) return;
  asked_.erase(asked_.begin(), asked_.upper_bound(value));
  seal();
}

void Sequence::mark(uint64_t value, bool isAwaited) {
  const std::lock_guard lock(mutex_);
  if (value != 0) setMark(value);
  if (isAwaited) seal();
  markAdvanced_.notify_all();
}

void Sequence::waitAWhile(std::unique_lock<SpinLock>& lock, SignalRef signal) {
  if (signal) {
    lock.unlock();
    signal->waitAWhile();
    if (!signal->isDone()) gpu_.reports.stopIfStuck();
    signal.reset();
    lock.lock();
  }
  retire();
}

void Sequence::drain() {
  std::unique_lock lock(mutex_);
  seal();
  for (retire(); !milestones_.empty();) waitAWhile(lock, milestones_.back().done);
}

bool Sequence::reached(uint64_t value) const {
  if (finished_ >= value) return true;
  {
    const std::lock_guard lock(mutex_);
    requestSignal(value);
    retire();
  }
  // A program may poll and never wait.
  if (finished_ < value) gpu_.reports.stopIfStuck();
  return finished_ >= value;
}

SignalRef Sequence::findSignal(uint64_t value) const {
  requestSignal(value);
  retire();
  if (finished_ >= value || marked_ < value) return nullptr;
  ASSERT(!milestones_.empty() && milestones_.back().value >= value);
  return std::ranges::partition_point(milestones_, [&](const Milestone& each) { return each.value < value; })->done;
}

SignalRef Sequence::signalFor(uint64_t value) const {
  const std::lock_guard lock(mutex_);
  return findSignal(value);
}

void Sequence::wait(uint64_t value) {
  if (finished_ >= value) return;
  std::unique_lock lock(mutex_);
  requestSignal(value);
  markAdvanced_.wait(lock, [&] { return marked_ >= value; });
  while (finished_ < value) waitAWhile(lock, findSignal(value));
}

}  // namespace vernier::device::amd
