// The place at which observers learn what sharing an object with a graphics API costs.
#pragma once

#include <atomic>

#include "runtime/device/stopwatch.h"
#include "runtime/interop_interface.h"

namespace vernier::core {

/// A step that may move an object's contents between the graphics API and the kernels. It has just ended.
struct Exchange {
  /// A refresh is a copy at any other moment than a map or an unmap.
  enum class Kind : uint8_t { Map, Unmap, Refresh };

  Kind kind;
  const interop::SharedObject& object;
  int64_t start;
  uint64_t copiedBytes;
};

/// Runs on the thread that makes the call, under the resource's lock.
using ExchangeHook = void (*)(const Exchange&);

/// Null while nothing observes.
inline constinit std::atomic<ExchangeHook> exchangeHook = nullptr;

/// Tells the hook of its own lifetime. A refresh that has copied nothing is left out.
class ExchangeScope {
 public:
  ExchangeScope(Exchange::Kind kind, const interop::SharedObject& object)
      : begun_{kind, object, hook_ != nullptr ? device::hostTime() : 0, object.copiedBytes} {}
  ExchangeScope(const ExchangeScope&) = delete;
  ExchangeScope& operator=(const ExchangeScope&) = delete;

  ~ExchangeScope() {
    if (hook_ == nullptr) return;
    const uint64_t copied = begun_.object.copiedBytes - begun_.copiedBytes;
    if (copied != 0 || begun_.kind != Exchange::Kind::Refresh)
      hook_({begun_.kind, begun_.object, begun_.start, copied});
  }

 private:
  ExchangeHook hook_ = exchangeHook.load(std::memory_order_relaxed);
  Exchange begun_;
};

}  // namespace vernier::core
