// The work that a queue accepts, and the timelines that order it.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <variant>
#include <vector>

namespace vernier::device {

class Device;
class Kernel;
class LaunchChecks;
class Stopwatch;

/// A count that only rises. Any thread may use it.
class Timeline {
 public:
  virtual ~Timeline() = default;
  /// Under racecheck, this holds only once the application can know it, so that no wait is left out by luck.
  virtual bool reached(uint64_t value) const = 0;
  /// The same, where the application will be told the answer.
  virtual bool poll(uint64_t value) { return reached(value); }
  /// Also returns if the device has faulted.
  virtual void wait(uint64_t value) = 0;
};

/// A moment on a timeline. One with no timeline is in the past.
struct Point {
  bool reached() const { return !timeline || timeline->reached(value); }
  bool poll() const { return !timeline || timeline->poll(value); }
  void wait() const {
    if (timeline) timeline->wait(value);
  }

  std::shared_ptr<Timeline> timeline;
  uint64_t value = 0;
};

/// A place in an image that only image instructions can address.
struct TiledPlace {
  /// 0 for memory that is not tiled.
  uint64_t surface = 0;
  uint32_t texelBytes = 0;
  uint32_t byte = 0;
  uint32_t row = 0;
  uint32_t slice = 0;
};

/// Rows of bytes, `pitch` apart, in slices that are `slicePitch` apart.
struct Rows {
  /// The same, from this byte of this row and slice on.
  Rows at(size_t byte, size_t row, size_t slice) const {
    const size_t offset = slice * slicePitch + row * pitch + byte;
    return {address + offset, pitch, slicePitch, home, hostAddress != nullptr ? hostAddress + offset : nullptr,
            pageable};
  }
  bool isTiled() const { return tiled.surface != 0; }

  char* address = nullptr;
  size_t pitch = 0;
  size_t slicePitch = 0;
  /// The device whose own memory this is. Null for memory that belongs to none.
  Device* home = nullptr;
  /// Where the CPU finds it, if it is host memory.
  char* hostAddress = nullptr;
  /// Ordinary host memory, which no device has been told of.
  bool pageable = false;
  /// If it is tiled, the other end of a copy has to be plain memory of the same device.
  TiledPlace tiled{};
};

struct Extent {
  bool empty() const { return rowBytes == 0 || height == 0 || depth == 0; }
  size_t bytes() const { return rowBytes * height * depth; }

  size_t rowBytes = 0;
  size_t height = 1;
  size_t depth = 1;
};

struct Copy {
  Rows to;
  Rows from;
  Extent extent;
  /// Whatever owns the source, where the copy must keep that alive.
  std::shared_ptr<const void> owner = nullptr;
  std::shared_ptr<Stopwatch> stopwatch = nullptr;
};

struct Fill {
  Rows to;
  Extent extent;
  uint8_t value = 0;
  std::shared_ptr<Stopwatch> stopwatch = nullptr;
};

using Dimensions = std::array<uint32_t, 3>;

struct Launch {
  std::shared_ptr<const Kernel> kernel;
  Dimensions grid{};
  Dimensions block{};
  uint32_t dynamicSharedBytes = 0;
  /// For each thread's recursion, beyond what the compiler could count.
  size_t stackBytes = 0;
  /// The caller's, and good only until the launch has been submitted. A queue that needs them longer keeps a copy.
  std::span<const char> parameters;
  bool isCooperative = false;
  /// Its number among the launches of its context.
  uint64_t gridId = 0;
  std::vector<char> keptParameters{};
  /// For a kernel that has been compiled with checks. Whoever sets it keeps it alive until the launch has run.
  LaunchChecks* checks = nullptr;
  std::shared_ptr<Stopwatch> stopwatch = nullptr;
};

struct Wait {
  Point point;
};

/// Stores the device's clock, in nanoseconds.
struct Timestamp {
  std::shared_ptr<std::atomic<int64_t>> time;
  /// A queue may use this in place of `time`, to time a command of its own. It starts and stops at once.
  std::shared_ptr<Stopwatch> stopwatch = nullptr;
};

/// Runs on a thread of the runtime's, also after a fault.
struct HostCall {
  std::function<void()> function;
  std::shared_ptr<Stopwatch> stopwatch = nullptr;
};

using Command = std::variant<Copy, Fill, Launch, Wait, Timestamp, HostCall>;

/// Where a command keeps the stopwatch that an observer has given it. Null for the kinds that take no time.
template <typename SomeCommand>
auto* stopwatchOf(SomeCommand& command) {
  decltype(&std::get<Copy>(command).stopwatch) place = nullptr;
  if (auto* launch = std::get_if<Launch>(&command)) place = &launch->stopwatch;
  if (auto* copy = std::get_if<Copy>(&command)) place = &copy->stopwatch;
  if (auto* fill = std::get_if<Fill>(&command)) place = &fill->stopwatch;
  if (auto* call = std::get_if<HostCall>(&command)) place = &call->stopwatch;
  return place;
}

}  // namespace vernier::device
