// A GPU's AQL queues. There are few, and any number of streams.
//
// A stream has a queue to itself for as long as it has packets there, so it never waits behind another stream. When all
// are taken, streams meet in one more queue. That one accepts only packets that are ready to run, and does not order
// them, so nothing in it waits for a stream, an event or a callback.
#pragma once

#include "runtime/device/amd/platform.h"

namespace vernier::device::amd {

union Packet {
  hsa_kernel_dispatch_packet_t dispatch;
  hsa_barrier_and_packet_t barrier;
};

/// Thread-safe.
class HardwareQueues {
 public:
  /// Where a stream's unfinished packets are.
  struct Lease {
    /// Null if they are not in a queue that is the stream's own.
    hsa_queue_t* queue = nullptr;
    uint64_t lastIndex = 0;
    /// The kind of queue that the stream takes next, if one is to be had.
    bool isUrgent = false;
  };

  HardwareQueues(Platform& platform, hsa_agent_t gpu) : platform_(platform), gpu_(gpu) {}

  /// Queues a packet whose header holds only its type, behind those of the lease. False if that has to wait: for the
  /// stream's earlier packets unless `streamIsIdle`, for the packet's dependency, or for room.
  Result<bool> submit(const Packet& packet, const SignalRef& done, Lease& lease, bool streamIsIdle);

  /// Whether no packet is unfinished.
  bool areIdle();
  /// Stops all kernels, for good.
  void stop();

 private:
  struct Ring {
    bool isIdle();
    bool isFull() const { return written - rocr.queue_load_read_index_scacquire(queue) >= queue->size; }
    void write(Packet packet, const SignalRef& done, bool ordered);

    hsa_queue_t* queue = nullptr;
    /// For good, since changing a priority stops all queues for a while.
    bool isUrgent = false;
    uint64_t written = 0;
    /// All signals that may be unfinished. In an ordered queue the last stands for all.
    std::vector<SignalRef> pending;
  };

  static constexpr size_t kOwnQueues = 7;

  Status open(Ring& ring, uint32_t packets);
  /// Null if all are busy.
  Ring* findIdleRing(bool isUrgent);

  Platform& platform_;
  hsa_agent_t gpu_;
  SpinLock mutex_;
  std::array<Ring, kOwnQueues> own_;
  Ring shared_;
};

}  // namespace vernier::device::amd
