// The driver's events, which is how an interrupt reaches a thread that sleeps.
#pragma once

#include <linux/kfd_ioctl.h>

#include <condition_variable>
#include <map>
#include <mutex>

namespace vernier::amdsim {

/// Thread-safe. The calls that stand for ioctls return 0 or an errno.
class Events {
 public:
  int create(kfd_ioctl_create_event_args& request);
  int destroy(uint32_t id);
  int set(uint32_t id, bool signalled = true);
  int wait(kfd_ioctl_wait_events_args& request);

  void reportFault(const kfd_hsa_memory_exception_data& fault);

 private:
  struct Event {
    uint32_t type = 0;
    bool resetsItself = false;
    bool signalled = false;
    /// Wakes every thread that was waiting at the time, although the first of them resets the event.
    uint64_t timesSet = 0;
    kfd_hsa_memory_exception_data fault{};
  };

  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<uint32_t, Event> events_;
  uint32_t nextOtherId_ = 1U << 30;
};

}  // namespace vernier::amdsim
