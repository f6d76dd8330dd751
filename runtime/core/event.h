#pragma once

#include <mutex>

#include "runtime/core/context.h"

namespace vernier::core {

/// Thread-safe. An event that was never recorded counts as finished.
class Event {
 public:
  Event(Context& context, unsigned flags, device::Point point = {})
      : context_(context), flags_(flags), latest_{std::move(point), nullptr} {}

  Context& context() const { return context_; }

  Status record(Stream& stream);
  /// Of the latest record.
  device::Point point() const { return latest().point; }
  Status query() const;
  Status synchronize() const;
  Result<float> millisecondsSince(const Event& start) const;

 private:
  struct Record {
    device::Point point;
    std::shared_ptr<std::atomic<int64_t>> time;
  };

  Record latest() const;

  Context& context_;
  unsigned flags_;
  mutable std::mutex mutex_;
  Record latest_;
};

}  // namespace vernier::core
