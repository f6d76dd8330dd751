#include "runtime/core/streams/event.h"

namespace vernier::core {

Status Event::record(Stream& stream) {
  if (&stream.group() != &group_)
    return fail(cudaErrorInvalidResourceHandle, "the event and the stream are on different devices");
  auto time = std::make_shared<std::atomic<int64_t>>();
  // Before the lock, since a capture takes its own mutex and this one in the other order.
  device::Point point = TRY(stream.submit(device::Timestamp{time}));
  if (shared_)
    TRY(stream.submit(
        device::HostCall{[shared = shared_, record = shared_->addRecord()] { shared->advanceTo(record); }}));
  const std::lock_guard lock(mutex_);
  latest_ = {std::move(point), std::move(time), nullptr};
  return {};
}

void Event::recordInCapture(std::shared_ptr<const CapturedPoint> point) {
  const std::lock_guard lock(mutex_);
  latest_.captured = std::move(point);
}

Status Event::checkNotCaptured() const {
  if (!capturedPoint()) return {};
  return fail(cudaErrorCapturedEvent, "the event was last recorded in a capture; pass cudaEventRecordExternal there");
}

Event::Record Event::latest() const {
  const std::lock_guard lock(mutex_);
  return latest_;
}

Status Event::query() const {
  TRY(checkNotCaptured());
  if (!point().poll()) return Error{cudaErrorNotReady, "the event has not happened yet"};
  return group_.observe();
}

Status Event::synchronize() const {
  TRY(checkNotCaptured());
  group_.wait(point(), (flags_ & cudaEventBlockingSync) != 0 ? cudaSyncPolicyBlockingSync : cudaSyncPolicyAuto);
  return group_.observe();
}

Result<float> Event::millisecondsSince(const Event& start) const {
  if (((flags_ | start.flags_) & cudaEventDisableTiming) != 0) {
    return fail(cudaErrorInvalidResourceHandle, "an event was created with cudaEventDisableTiming");
  }
  for (const Event* each : {&start, this}) TRY(each->checkNotCaptured());
  const Record from = start.latest();
  const Record to = latest();
  if (!from.time || !to.time)
    return fail(cudaErrorInvalidResourceHandle, "the {} event has not been recorded", from.time ? "second" : "first");
  if (!from.point.poll() || !to.point.poll()) return Error{cudaErrorNotReady, "an event has not happened yet"};
  return static_cast<float>(static_cast<double>(*to.time - *from.time) / 1e6);
}

}  // namespace vernier::core
