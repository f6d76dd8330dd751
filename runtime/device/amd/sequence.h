// One stream's work on a GPU, from the moment it is issued until it is known to have finished.
//
// Its unfinished packets are always in one place, and in order. So when a signal is done, all before it is done too.
#pragma once

#include <boost/circular_buffer.hpp>
#include <condition_variable>

#include "runtime/device/amd/gpu.h"

namespace vernier::device::amd {

/// A packet, with all that has to live until it has finished.
struct Work {
  Packet packet{};
  KernargPool::Block arguments{nullptr, {}};
  std::shared_ptr<const void> code;
  SignalRef dependency;
  /// Gets the time at which the packet finished.
  std::shared_ptr<std::atomic<int64_t>> time;
};

/// Any thread may use it as a timeline, and one at a time may issue work.
class Sequence final : public Timeline {
 public:
  explicit Sequence(Gpu& gpu) : gpu_(gpu) {}

  Gpu& gpu() const { return gpu_; }

  /// Whether it prefers a hardware queue of high priority.
  std::atomic<bool> isUrgent = false;

  /// Takes the work, unless that would mean waiting. Then marks `value`, which nobody can be waiting for yet, unless it
  /// is 0.
  Result<bool> tryToIssue(Work& work, uint64_t value = 0);
  /// Waits if it has to, but never for the work's dependency: use `tryToIssue` for that.
  Status issue(Work work);
  /// On a copy engine, which cannot wait for packets, so this does.
  Status issueCopy(const Copy& contiguous);
  /// The timeline takes this value when all that has been issued is finished.
  void mark(uint64_t value);
  /// Waits for all that has been issued.
  void drain();

  bool reached(uint64_t value) const override;
  void wait(uint64_t value) override;
  /// Null if the value has been reached, or is not marked yet.
  SignalRef signalFor(uint64_t value) const;

 private:
  struct Flight {
    Work work;
    SignalRef done;
    uint64_t value;
  };

  // These need the lock.
  void retire() const;
  SignalRef findSignal(uint64_t value) const;
  void makeRoom();
  void setMark(uint64_t value);
  void waitAWhile(std::unique_lock<std::mutex>& lock, SignalRef signal);

  Gpu& gpu_;
  mutable std::mutex mutex_;
  std::condition_variable markAdvanced_;
  mutable boost::circular_buffer<Flight> flights_;
  HardwareQueues::Lease lease_;
  uint64_t marked_ = 0;
  mutable std::atomic<uint64_t> finished_ = 0;
};

}  // namespace vernier::device::amd
