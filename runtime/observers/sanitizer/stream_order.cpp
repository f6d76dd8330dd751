#include "runtime/observers/sanitizer/stream_order.h"

#include <algorithm>
#include <mutex>

namespace vernier::sanitizer {
namespace {

using Counts = std::vector<uint64_t>;

/// One lock guards this, and the clocks of all queues.
struct Shared {
  std::mutex mutex;
  Clock known;
  Counts begun;
};

Shared& shared() {
  static auto* const state = new Shared;
  return *state;
}

Clock joined(const Clock& one, const Clock& other) {
  if (!one || !other || one == other) return one ? one : other;
  Counts both = *one;
  both.resize(std::max(both.size(), other->size()));
  for (size_t queue = 0; queue < other->size(); ++queue) both[queue] = std::max(both[queue], (*other)[queue]);
  if (both == *one) return one;
  return both == *other ? other : std::make_shared<Counts>(std::move(both));
}

uint64_t countIn(const Clock& clock, uint32_t queue) { return clock && queue < clock->size() ? (*clock)[queue] : 0; }

}  // namespace

Clock knownToHost() {
  const std::lock_guard lock(shared().mutex);
  return shared().known;
}

QueueOrder::QueueOrder() {
  const std::lock_guard lock(shared().mutex);
  number_ = shared().begun.size();
  shared().begun.push_back(0);
}

Clock QueueOrder::clockAfter(uint64_t index) const {
  const auto later = std::ranges::upper_bound(history_, index, {}, &std::pair<uint64_t, Clock>::first);
  Counts own(number_ + 1);
  own.back() = index;
  return joined(later != history_.begin() ? std::prev(later)->second : nullptr, std::make_shared<Counts>(own));
}

Moment QueueOrder::begin(uint64_t index, const Clock& known) {
  const std::lock_guard lock(shared().mutex);
  running_ = shared().begun[number_] = index;
  clock_ = joined(clock_, known);
  return {number_, index, clock_};
}

void QueueOrder::comeAfter(const QueueOrder& other, uint64_t index) {
  const std::lock_guard lock(shared().mutex);
  // What the host knows may have left that queue's history.
  const bool isForgotten = other.history_.empty() || index < other.history_.front().first;
  clock_ = joined(clock_, isForgotten ? joined(shared().known, other.clockAfter(index)) : other.clockAfter(index));
}

void QueueOrder::comeAfterHost() {
  const std::lock_guard lock(shared().mutex);
  clock_ = joined(clock_, shared().known);
}

void QueueOrder::enterHost() {
  const std::lock_guard lock(shared().mutex);
  shared().known = joined(shared().known, joined(clock_, clockAfter(running_ - 1)));
}

void QueueOrder::leaveHost() {
  const std::lock_guard lock(shared().mutex);
  clock_ = joined(clock_, std::make_shared<Counts>(shared().begun));
}

void QueueOrder::end() {
  const std::lock_guard lock(shared().mutex);
  if (history_.empty() || history_.back().second != clock_) history_.emplace_back(running_, clock_);
  while (history_.size() > 1 && history_[1].first <= countIn(shared().known, number_)) history_.pop_front();
}

void QueueOrder::makeKnown(uint64_t index) {
  const std::lock_guard lock(shared().mutex);
  if (countIn(shared().known, number_) < index) shared().known = joined(shared().known, clockAfter(index));
}

bool QueueOrder::isKnown(uint64_t index) const {
  const std::lock_guard lock(shared().mutex);
  return countIn(shared().known, number_) >= index;
}

}  // namespace vernier::sanitizer
