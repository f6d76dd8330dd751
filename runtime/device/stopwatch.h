// How a device tells an observer when it has run a command.
#pragma once

#include <chrono>
#include <cstdint>
#include <string_view>

namespace vernier::device {

/// In nanoseconds. It is CLOCK_MONOTONIC, and so the same for all processes.
inline int64_t hostTime() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// Which of a kernel's forms runs a launch. Both texts live as long as the kernel.
struct KernelPath {
  std::string_view name;
  /// Only for the general path. It continues "because ".
  std::string_view reason{};
};

/// Times are the device's own, translated to `hostTime`. A GPU tells them afterwards, on any thread and perhaps under a
/// lock. A command that a fault has dropped gets neither call.
class Stopwatch {
 public:
  virtual ~Stopwatch() = default;
  virtual void start(int64_t time) = 0;
  virtual void stop(int64_t time) = 0;

  /// For a launch, the device sets this before the start.
  KernelPath path;
};

}  // namespace vernier::device
