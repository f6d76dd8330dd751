#include "runtime/device/amd/sequence.h"

#include <algorithm>
#include <thread>

namespace vernier::device::amd {

void Sequence::retire() const {
  for (; !flights_.empty(); flights_.pop_front()) {
    Flight& flight = flights_.front();
    const bool done = flight.done->isDone();
    if (!done && !gpu_.platform.isLost()) return;
    hsa_amd_profiling_dispatch_time_t times{};
    if (done && flight.work.time &&
        rocr.amd_profiling_get_dispatch_time(gpu_.agent, flight.done->handle(), &times) == HSA_STATUS_SUCCESS) {
      *flight.work.time =
          static_cast<int64_t>(__int128{times.end} * 1'000'000'000 / gpu_.platform.signals.ticksPerSecond());
    }
    finished_ = flight.value;
  }
}

void Sequence::makeRoom() {
  if (flights_.full()) flights_.set_capacity(std::max<size_t>(16, 2 * flights_.capacity()));
}

Result<bool> Sequence::tryToIssue(Work& work, uint64_t value) {
  const std::lock_guard lock(mutex_);
  retire();
  if (!gpu_.platform.isLost()) {
    makeRoom();
    SignalRef done = TRY(gpu_.platform.signals.take());
    lease_.isUrgent = isUrgent;
    if (!TRY(gpu_.queues.submit(work.packet, done, lease_, flights_.empty()))) return false;
    flights_.push_back({std::move(work), std::move(done), marked_});
  }
  if (value != 0) setMark(value);
  return true;
}

Status Sequence::issue(Work work) {
  while (!TRY(tryToIssue(work))) {
    std::unique_lock lock(mutex_);
    if (!flights_.empty()) {
      waitAWhile(lock, flights_.front().done);
    } else {
      // The shared queue may be full, and nothing announces room there.
      lock.unlock();
      std::this_thread::yield();
    }
  }
  return {};
}

Status Sequence::issueCopy(const Copy& contiguous) {
  drain();
  if (gpu_.platform.isLost()) return {};
  const auto agentOf = [&](const Rows& end) {
    return end.home != nullptr ? static_cast<Gpu*>(end.home)->agent : gpu_.platform.cpu;
  };
  const std::lock_guard lock(mutex_);
  makeRoom();
  SignalRef done = TRY(gpu_.platform.signals.take());
  TRY(check(rocr.amd_memory_async_copy(contiguous.to.address, agentOf(contiguous.to), contiguous.from.address,
                                       agentOf(contiguous.from), contiguous.extent.bytes(), 0, nullptr, done->handle()),
            "start a copy"));
  lease_ = {};
  flights_.push_back({{}, std::move(done), marked_});
  return {};
}

void Sequence::setMark(uint64_t value) {
  marked_ = value;
  if (flights_.empty()) {
    finished_ = value;
  } else {
    flights_.back().value = value;
  }
}

void Sequence::mark(uint64_t value) {
  const std::lock_guard lock(mutex_);
  setMark(value);
  markAdvanced_.notify_all();
}

void Sequence::waitAWhile(std::unique_lock<std::mutex>& lock, SignalRef signal) {
  lock.unlock();
  signal->waitAWhile();
  if (!signal->isDone()) gpu_.reports.stopIfStuck();
  signal.reset();
  lock.lock();
  retire();
}

void Sequence::drain() {
  std::unique_lock lock(mutex_);
  for (retire(); !flights_.empty();) waitAWhile(lock, flights_.back().done);
}

bool Sequence::reached(uint64_t value) const {
  if (finished_ >= value) return true;
  {
    const std::lock_guard lock(mutex_);
    retire();
  }
  // A program may poll and never wait.
  if (finished_ < value) gpu_.reports.stopIfStuck();
  return finished_ >= value;
}

SignalRef Sequence::findSignal(uint64_t value) const {
  if (finished_ >= value || marked_ < value) return nullptr;
  return std::ranges::partition_point(flights_, [&](const Flight& flight) { return flight.value < value; })->done;
}

SignalRef Sequence::signalFor(uint64_t value) const {
  const std::lock_guard lock(mutex_);
  return findSignal(value);
}

void Sequence::wait(uint64_t value) {
  if (finished_ >= value) return;
  std::unique_lock lock(mutex_);
  markAdvanced_.wait(lock, [&] { return marked_ >= value; });
  for (retire(); finished_ < value;) waitAWhile(lock, findSignal(value));
}

}  // namespace vernier::device::amd
