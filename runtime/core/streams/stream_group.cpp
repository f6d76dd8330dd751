#include "runtime/core/streams/stream_group.h"

#include <algorithm>
#include <thread>

#include "common/assert.h"
#include "runtime/core/streams/stream.h"
#include "runtime/core/streams/work_listeners.h"
#include "runtime/device/migration.h"

namespace vernier::core {

using device::Point;

StreamGroup::StreamGroup(Context& context, std::shared_ptr<device::Device> device)
    : context_(context),
      device_(std::move(device)),
      legacy_(std::make_shared<Stream>(*this, cudaStreamDefault, Stream::Role::Legacy)) {}

void StreamGroup::wait(const Point& point, cudaSynchronizationPolicy policy) const {
  const unsigned schedule = policy == cudaSyncPolicyAuto ? flags & cudaDeviceScheduleMask : 0;
  if (policy == cudaSyncPolicySpin || schedule == cudaDeviceScheduleSpin) {
    while (!point.poll()) __builtin_ia32_pause();
  } else if (policy == cudaSyncPolicyYield || schedule == cudaDeviceScheduleYield) {
    while (!point.poll()) std::this_thread::yield();
  } else {
    point.wait();
  }
}

Status StreamGroup::waitFor(const Points& points, cudaSynchronizationPolicy policy) {
  for (const Point& point : points) wait(point, policy);
  return observe();
}

Status StreamGroup::synchronize() { return waitFor(unfinishedWork(nullptr)); }

Status StreamGroup::observe() {
  device_->flushPrinted();
  if (device::Migration* migration = device_->migration()) migration->expectHostAccess();
  std::optional<Error> fault = device_->fault();
  {
    const std::lock_guard lock(mutex_);
    forgetFinished();
    if (fault) {
      sticky_ = *fault;
      failed_ = true;
      return std::move(*fault);
    }
  }
  return hasWorkListeners() ? tellAfterWait() : Status();
}

Status StreamGroup::stickyError() const {
  if (!failed_) return {};
  const std::lock_guard lock(mutex_);
  return sticky_;
}

void StreamGroup::noticeFinishedWork() {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock.owns_lock()) return;
  for (const std::shared_ptr<Stream>& stream : busy_) std::ignore = stream->last_.reached();
}

Status StreamGroup::putBehindAll(Stream& stream) {
  for (const Point& point : unfinishedWork(nullptr)) TRY(stream.waitFor(point));
  return {};
}

Status StreamGroup::holdBackAll(const Point& point) {
  if (point.reached()) return {};
  const std::lock_guard lock(mutex_);
  awaitedByAll_.push_back(point);
  for (const std::shared_ptr<Stream>& stream : busy_) stream->last_ = TRY(stream->queue_->submit(device::Wait{point}));
  return {};
}

void StreamGroup::releaseWhenIdle(std::shared_ptr<const void> object, Point elsewhere) {
  const std::lock_guard lock(mutex_);
  retired_.push_back({workAhead(nullptr), std::move(object)});
  retired_.back().after.push_back(std::move(elsewhere));
  forgetFinished();
}

Status StreamGroup::runNow(device::Command command) {
  ASSERT(std::holds_alternative<device::Copy>(command) || std::holds_alternative<device::Fill>(command));
  Stream stream(*this, cudaStreamNonBlocking, Stream::Role::Internal);
  TRY(stream.submit(std::move(command))).wait();
  return {};
}

void StreamGroup::resetStreams() {
  device_->clearFault();
  failed_ = false;
  flags = 0;
  legacy_->setAttributes({});
  std::ignore = observe();
}

StreamGroup::Points StreamGroup::unfinishedWork(const Stream* stream) {
  const std::lock_guard lock(mutex_);
  Points points = stream == nullptr || stream->isLegacy() ? workAhead(stream) : Points();
  if (stream != nullptr && !stream->last_.reached()) points.push_back(stream->last_);
  return points;
}

[[gnu::noinline]] Status StreamGroup::listAsBusy(Stream& stream) {
  ASSERT(&stream.group_ == this && !stream.isListedAsBusy_);
  forgetFinished();
  busy_.push_back(stream.shared_from_this());
  stream.isListedAsBusy_ = true;
  std::erase_if(awaitedByAll_, std::mem_fn(&Point::reached));
  for (const Point& point : awaitedByAll_) stream.last_ = TRY(stream.queue_->submit(device::Wait{point}));
  return {};
}

[[gnu::noinline]] StreamGroup::Points StreamGroup::workAhead(const Stream* stream) const {
  // The legacy default stream and the blocking streams wait for each other. No other two streams do.
  const auto isOrdered = [&](const Stream& other) {
    return stream->isLegacy() != other.isLegacy() && ((stream->flags_ | other.flags_) & cudaStreamNonBlocking) == 0;
  };
  Points points;
  for (const std::shared_ptr<Stream>& other : busy_) {
    if ((stream == nullptr || isOrdered(*other)) && !other->last_.reached()) points.push_back(other->last_);
  }
  return points;
}

[[gnu::noinline]] void StreamGroup::forgetFinished() {
  std::erase_if(busy_, [](const std::shared_ptr<Stream>& stream) {
    stream->isListedAsBusy_ = !stream->last_.reached();
    return !stream->isListedAsBusy_;
  });
  std::erase_if(retired_, [](const Retired& each) { return std::ranges::all_of(each.after, &Point::reached); });
}

}  // namespace vernier::core
