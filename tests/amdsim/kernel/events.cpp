#include "tests/amdsim/kernel/events.h"

#include <cerrno>
#include <span>
#include <vector>

namespace vernier::amdsim {

int Events::create(kfd_ioctl_create_event_args& request) {
  const std::lock_guard lock(mutex_);
  uint32_t id = 1;
  if (request.event_type == KFD_IOC_EVENT_SIGNAL) {
    while (events_.contains(id)) ++id;
    if (id >= KFD_SIGNAL_EVENT_LIMIT) return ENOSPC;
    request.event_slot_index = id;
    // The process has brought its own page, but gives its signals a mailbox only if it is told of one.
    request.event_page_offset = uint64_t{2} << 62;
  } else {
    id = nextOtherId_++;
  }
  events_[id] = {.type = request.event_type, .resetsItself = request.auto_reset != 0};
  request.event_id = request.event_trigger_data = id;
  return 0;
}

int Events::destroy(uint32_t id) {
  const std::lock_guard lock(mutex_);
  changed_.notify_all();
  return events_.erase(id) != 0 ? 0 : EINVAL;
}

int Events::set(uint32_t id, bool signalled) {
  const std::lock_guard lock(mutex_);
  const auto found = events_.find(id);
  if (found == events_.end()) return EINVAL;
  found->second.signalled = signalled;
  found->second.timesSet += signalled ? 1 : 0;
  changed_.notify_all();
  return 0;
}

void Events::reportFault(const kfd_hsa_memory_exception_data& fault) {
  const std::lock_guard lock(mutex_);
  for (auto& [id, event] : events_) {
    if (event.type != KFD_IOC_EVENT_MEMORY) continue;
    event.fault = fault;
    event.signalled = true;
  }
  changed_.notify_all();
}

int Events::wait(kfd_ioctl_wait_events_args& request) {
  const std::span wanted(reinterpret_cast<kfd_event_data*>(request.events_ptr), request.num_events);
  std::unique_lock lock(mutex_);
  std::vector<uint64_t> timesSet;
  for (const kfd_event_data& each : wanted) {
    if (!events_.contains(each.event_id)) return EINVAL;
    timesSet.push_back(events_[each.event_id].timesSet);
  }

  std::vector<bool> fired(wanted.size());
  size_t firedCount = 0;
  bool destroyed = false;
  const auto isOver = [&] {
    for (size_t index = 0; index < wanted.size() && !destroyed; ++index) {
      const auto found = events_.find(wanted[index].event_id);
      destroyed = found == events_.end();
      if (destroyed || fired[index]) continue;
      Event& event = found->second;
      if (!event.signalled && event.timesSet == timesSet[index]) continue;
      event.signalled = event.signalled && !event.resetsItself;
      if (event.type == KFD_IOC_EVENT_MEMORY) wanted[index].memory_exception_data = event.fault;
      fired[index] = true;
      ++firedCount;
    }
    return destroyed || firedCount >= (request.wait_for_all != 0 ? wanted.size() : 1);
  };
  const bool over = changed_.wait_for(lock, std::chrono::milliseconds(request.timeout), isOver);
  request.wait_result = over ? KFD_IOC_WAIT_RESULT_COMPLETE : KFD_IOC_WAIT_RESULT_TIMEOUT;
  return destroyed ? EIO : 0;
}

}  // namespace vernier::amdsim
