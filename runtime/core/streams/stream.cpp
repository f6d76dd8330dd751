#include "runtime/core/streams/stream.h"

#include <algorithm>

#include "common/assert.h"
#include "runtime/core/handles/handle_table.h"
#include "runtime/core/streams/capture_state.h"
#include "runtime/core/streams/queue_hook.h"
#include "runtime/core/streams/submission.h"
#include "runtime/core/streams/work_listeners.h"

namespace vernier::core {

using device::Point;

namespace {

bool touchesMemory(const device::Command& command) {
  return std::holds_alternative<device::Launch>(command) || std::holds_alternative<device::Copy>(command) ||
         std::holds_alternative<device::Fill>(command);
}

}  // namespace

Stream::Stream(StreamGroup& group, unsigned flags, Role role)
    : group_(group), flags_(flags), role_(role), id_(nextHandle()), queue_(group.device().createQueue()) {
  ASSERT(role != Role::Internal || flags == cudaStreamNonBlocking);
  if (const QueueHook hook = queueHook) queue_ = hook(*this, std::move(queue_));
}

[[gnu::flatten]] Result<Point> Stream::submit(device::Command&& command) {
  TRY(checkNotCaptured(*this));
  const bool tellsListeners = hasWorkListeners() && touchesMemory(command) && role_ != Role::Internal;
  if (tellsListeners) TRY(tellBeforeWork(command));
  if (const SubmissionHook hook = submissionHook.load(std::memory_order_relaxed); hook != nullptr) [[unlikely]]
    hook({currentCallId, *this, command, device::stopwatchOf(command)});
  Result<Point> point = enqueue(std::move(command));
  if (tellsListeners && point.ok()) tellAfterWork(*point);
  // Here, where the wait holds up no other stream.
  if (const uint64_t depth = queue_->depth(); point.ok() && point->value > depth && point->value - depth > unpacedUntil)
    queue_->waitForRoom(*point->timeline, point->value - depth);
  return point;
}

Result<Point> Stream::enqueue(device::Command&& command) {
  const std::lock_guard lock(group_.mutex_);
  if (!isListedAsBusy_ && role_ != Role::Internal) TRY(group_.listAsBusy(*this));
  if (group_.busy_.size() > 1 && (flags_ & cudaStreamNonBlocking) == 0) {
    for (Point& point : group_.workAhead(this)) last_ = TRY(queue_->submit(device::Wait{std::move(point)}));
  }
  last_ = TRY(queue_->submit(std::move(command)));
  return last_;
}

Status Stream::waitFor(const Point& point) {
  constexpr size_t kMostAwaited = 32;
  if (point.reached()) return {};
  TRY(submit(device::Wait{point}));
  const std::lock_guard lock(group_.mutex_);
  if (awaited_.size() == kMostAwaited) awaited_.erase(awaited_.begin());
  awaited_.push_back({point.timeline, point.value});
  return {};
}

[[gnu::noinline]] Status Stream::synchronize() {
  TRY(checkNotCaptured(*this));
  return group_.waitFor(group_.unfinishedWork(this), policy_);
}

Status Stream::drain() {
  TRY(checkNotCaptured(*this));
  for (const Point& point : group_.unfinishedWork(this)) point.wait();
  return {};
}

Status Stream::query() {
  TRY(checkNotCaptured(*this));
  if (!std::ranges::all_of(group_.unfinishedWork(this), &Point::poll))
    return Error{cudaErrorNotReady, "the stream has work left"};
  return group_.observe();
}

LaunchAttributes Stream::attributes() const {
  const std::lock_guard lock(group_.mutex_);
  return attributes_;
}

void Stream::setAttributes(const LaunchAttributes& attributes) {
  const std::lock_guard lock(group_.mutex_);
  attributes_ = attributes;
  applyAttributes();
}

Status Stream::setAttribute(cudaLaunchAttributeID id, const cudaLaunchAttributeValue& value) {
  const std::lock_guard lock(group_.mutex_);
  TRY(attributes_.set(id, value));
  applyAttributes();
  return {};
}

void Stream::applyAttributes() {
  policy_ = attributes_.get(cudaLaunchAttributeSynchronizationPolicy)->syncPolicy;
  priority_ = attributes_.get(cudaLaunchAttributePriority)->priority;
  queue_->setPriority(priority_);
}

bool Stream::contains(const Point& point) const {
  const std::lock_guard lock(group_.mutex_);
  return point.timeline == last_.timeline;
}

bool Stream::hasWaitedFor(const Point& point) const {
  const std::lock_guard lock(group_.mutex_);
  return std::ranges::any_of(awaited_, [&](const Awaited& each) {
    return each.value >= point.value && each.timeline.lock() == point.timeline;
  });
}

Stream& Stream::laneStream(StreamGroup& group, uint32_t lane) {
  if (&group == &group_ && lane == 0) return *this;
  std::shared_ptr<Stream>& stream = laneStreams_[{&group, lane}];
  if (!stream) {
    stream = std::make_shared<Stream>(group, cudaStreamNonBlocking);
    stream->unpacedUntil = UINT64_MAX;
  }
  if (stream->priority_ != priority_) stream->setAttributes(attributes());
  return *stream;
}

std::shared_ptr<Stream> Stream::bodyStream() {
  if (!bodyStream_) bodyStream_ = std::make_shared<Stream>(group_, cudaStreamNonBlocking, Role::Internal);
  if (bodyStream_->priority_ != priority_) bodyStream_->setAttributes(attributes());
  return bodyStream_;
}

}  // namespace vernier::core
