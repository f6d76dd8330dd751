// One GPU: its memory, its decoded code and its queues. Only one thread at a time may use it.
#pragma once

#include <hsa/hsa.h>

#include <span>

#include "tests/amdsim/gpu/address_space.h"
#include "tests/amdsim/gpu/clock.h"
#include "tests/amdsim/gpu/scalar_cache.h"
#include "tests/amdsim/isa/code_cache.h"
#include "tests/amdsim/kernel/events.h"
#include "tests/amdsim/machine.h"

namespace vernier::amdsim {

class Doorbell {
 public:
  explicit Doorbell(uint64_t* place) : place_(place) { *place_ = kSilent; }

  /// The latest value written since the last call, if any was.
  std::optional<uint64_t> take() const {
    const uint64_t value = __atomic_exchange_n(place_, kSilent, __ATOMIC_ACQUIRE);
    return value != kSilent ? std::optional(value) : std::nullopt;
  }

 private:
  static constexpr uint64_t kSilent = UINT64_MAX;
  uint64_t* place_;
};

class Queue {
 public:
  virtual ~Queue() = default;
  /// Works for one time slice. Returns whether there was anything to do but wait.
  virtual bool step() = 0;
};

class Gpu {
 public:
  Gpu(const Machine& simulated, unsigned index, PhysicalMemory& physical, Events& interrupts);

  /// Returns 0 or an errno.
  int createQueue(kfd_ioctl_create_queue_args& request);
  void destroyQueue(uint32_t id);
  void suspendQueue(uint32_t id, bool suspended);

  bool step();

  /// A packet's fences.
  void acquire(hsa_fence_scope_t scope);
  void release(hsa_fence_scope_t scope);

  /// Stores to or decrements an HSA signal, and interrupts whoever sleeps on it.
  void storeSignal(uint64_t signal, int64_t value);
  void decrementSignal(uint64_t signal);
  int64_t loadSignal(uint64_t signal);

  const Machine& machine;
  Events& events;
  AddressSpace memory{machine};
  ScalarCache scalarCache{memory, machine.model->generation() >= 12};
  CodeCache code;

 private:
  struct Slot {
    uint32_t id = 0;
    bool suspended = false;
    bool computes = false;
    std::unique_ptr<Queue> queue;
  };

  static constexpr size_t kMostQueues = 128;
  static constexpr size_t kDoorbellBytes = 8192;

  void interrupt(uint64_t signal);

  uint32_t id_;
  uint64_t doorbellOffset_;
  uint64_t* doorbells_;
  std::vector<Slot> slots_;
  /// After a page fault, the driver never runs the process's queues on this GPU again.
  bool faulted_ = false;
};

}  // namespace vernier::amdsim
