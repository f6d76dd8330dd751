// Which commands of other queues a command is sure to come after. That follows from what the application has waited
// for, and never from what happens to have finished.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <vector>

namespace vernier::sanitizer {

/// By the number of a queue: how many of its commands come before. It never changes, and null has none.
using Clock = std::shared_ptr<const std::vector<uint64_t>>;

/// A command's place in the order.
struct Moment {
  bool comesAfter(const Moment& other) const {
    return other.queue == queue || (before && other.queue < before->size() && (*before)[other.queue] >= other.index);
  }

  uint32_t queue = 0;
  /// From 1.
  uint64_t index = 0;
  Clock before;
};

/// All that the application's threads know to be finished. They count as one, since their own syncs cannot be seen.
Clock knownToHost();

/// Owns the clocks of one queue's commands. Any thread may call it.
class QueueOrder {
 public:
  QueueOrder();

  /// A command starts to run. `known` is what the host knew when it was submitted.
  Moment begin(uint64_t index, const Clock& known);
  /// The running command has waited for that one of another queue.
  void comeAfter(const QueueOrder& other, uint64_t index);
  void comeAfterHost();
  /// It is a function of the host's, which can tell the application that it runs, and can wait for anything.
  void enterHost();
  void leaveHost();
  void end();

  /// The application has learnt that the command is finished.
  void makeKnown(uint64_t index);
  bool isKnown(uint64_t index) const;

 private:
  /// With the command itself. Needs the lock.
  Clock clockAfter(uint64_t index) const;

  uint32_t number_;
  uint64_t running_ = 0;
  Clock clock_;
  /// Each clock, with the first command that had it.
  std::deque<std::pair<uint64_t, Clock>> history_;
};

}  // namespace vernier::sanitizer
