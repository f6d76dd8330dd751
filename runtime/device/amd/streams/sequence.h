// One stream's work on a GPU, from the moment it is issued until it is known to have finished.
//
// Its work always finishes in order. So when a signal is done, all before it is done too. Kernels that follow each
// other have no signal, and fences of agent scope only. They are sealed when somebody first asks about them, so a point
// that will be waited for only after more work has been issued should be sealed at once.
#pragma once

#include <boost/circular_buffer.hpp>
#include <condition_variable>
#include <set>

#include "runtime/device/amd/gpu.h"

namespace vernier::device::amd {

/// A packet, with all that has to live until it has finished.
struct Work {
  struct Resources {
    KernargPool::Block arguments{nullptr, {}};
    std::shared_ptr<const void> code;
    SignalRef dependency;
  };

  Packet packet{};
  Resources resources;
  /// Whether it has a signal of its own, and releases its writes to the system.
  bool isAwaited = false;
  bool isCooperative = false;
  /// Who is told the times of a packet that is awaited.
  Timestamp timing{};
};

/// A barrier, which waits for the dependency if there is one.
Work barrierWork(SignalRef dependency = nullptr);

/// Owns the signals, arguments and code that unfinished work needs. Any thread may use it as a timeline, and one at a
/// time may issue work.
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
  /// The same for a contiguous copy between VRAM and system memory, on a copy engine.
  Result<bool> tryToIssue(const Copy& copy, uint64_t value = 0);
  /// False if the engine is waiting for another stream, which may take for ever.
  Result<bool> issue(const Copy& copy);
  /// The timeline takes this value when all that has been issued is finished. `isAwaited` seals that.
  void mark(uint64_t value, bool isAwaited = false);
  /// Waits for all that has been issued.
  void drain();

  bool reached(uint64_t value) const override;
  void wait(uint64_t value) override;
  /// Null if the value has been reached, or is not marked yet.
  SignalRef signalFor(uint64_t value) const;

 private:
  enum class Source : uint8_t { Barrier, Kernel, CopyIn, CopyOut };

  /// A signal, and what it tells of.
  struct Milestone {
    /// Null for work that was found finished.
    SignalRef done;
    Source source;
    /// How many packets' resources it frees.
    size_t packets;
    uint64_t value;
    Timestamp timing;
  };

  // These need the lock.
  Result<bool> submit(Work& work);
  Result<bool> submitCooperative(Work& work);
  /// Queues a barrier that waits for the latest work, where that is on a copy engine or in a shared queue.
  Result<bool> returnToOwnQueue();
  Result<bool> submit(const Copy& copy);
  void addMilestone(SignalRef done, Source source, Timestamp timing = {}) const;
  void tellTimes(const Milestone& finished) const;
  void seal() const;
  /// Makes sure that a signal will tell of the value, and that no later work holds that up.
  void requestSignal(uint64_t value) const;
  void retire() const;
  SignalRef findSignal(uint64_t value) const;
  void setMark(uint64_t value);
  void waitAWhile(std::unique_lock<SpinLock>& lock, SignalRef signal);
  /// False if nothing is unfinished.
  bool waitForOldest();

  Gpu& gpu_;
  mutable SpinLock mutex_;
  std::condition_variable_any markAdvanced_;
  HardwareQueues::Lease lease_;
  /// Whether the latest work is in the lease's queue, where the next will follow it.
  bool isInOwnQueue_ = false;
  /// The GPU's count of outside writes at the latest acquire of system scope.
  uint64_t outsideWritesSeen_ = UINT64_MAX;
  uint64_t marked_ = 0;

  // Asking about the work seals it and retires it.
  mutable boost::circular_buffer<Work::Resources> inUse_;
  mutable boost::circular_buffer<Milestone> milestones_;
  /// Packets after the last milestone.
  mutable size_t unsealed_ = 0;
  /// Values that were asked about before they were marked.
  mutable std::set<uint64_t> asked_;
  mutable std::atomic<uint64_t> finished_ = 0;
  /// The last that a stopwatch was told.
  mutable int64_t latestTime_ = 0;
};

}  // namespace vernier::device::amd
