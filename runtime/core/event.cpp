#include "runtime/core/event.h"

namespace vernier::core {

Status Event::record(Stream& stream) {
  if (&stream.context() != &context_)
    return fail(cudaErrorInvalidResourceHandle, "the event and the stream are on different devices");
  auto time = std::make_shared<std::atomic<int64_t>>();
  const std::lock_guard lock(mutex_);
  device::Point point = TRY(stream.submit(device::Timestamp{time}));
  latest_ = {std::move(point), std::move(time)};
  return {};
}

Event::Record Event::latest() const {
  const std::lock_guard lock(mutex_);
  return latest_;
}

Status Event::query() const {
  if (!point().reached()) return Error{cudaErrorNotReady, "the event has not happened yet"};
  return context_.observe();
}

Status Event::synchronize() const {
  point().wait();
  return context_.observe();
}

Result<float> Event::millisecondsSince(const Event& start) const {
  if (((flags_ | start.flags_) & cudaEventDisableTiming) != 0) {
    return fail(cudaErrorInvalidResourceHandle, "an event was created with cudaEventDisableTiming");
  }
  const Record from = start.latest();
  const Record to = latest();
  if (!from.time || !to.time)
    return fail(cudaErrorInvalidResourceHandle, "the ", from.time ? "second" : "first", " event has not been recorded");
  if (!from.point.reached() || !to.point.reached()) return Error{cudaErrorNotReady, "an event has not happened yet"};
  return static_cast<float>(static_cast<double>(*to.time - *from.time) / 1e6);
}

}  // namespace vernier::core
