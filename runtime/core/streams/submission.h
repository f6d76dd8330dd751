// The one place at which work meets the observers.
#pragma once

#include <atomic>

#include "runtime/device/commands.h"

namespace vernier::core {

class Stream;

/// A command on its way to a stream's queue. It is good only while the hook runs.
struct Submission {
  /// Of the call that made the work. For a node of a graph, that is the call that launched the graph.
  uint64_t callId;
  const Stream& stream;
  const device::Command& command;
  /// Where one observer may leave a stopwatch for the device. Null for a command that takes no time.
  std::shared_ptr<device::Stopwatch>* stopwatch = nullptr;
};

/// Runs on the thread that makes the call, which may hold the runtime's locks.
using SubmissionHook = void (*)(const Submission&);

/// Null while nothing observes.
inline constinit std::atomic<SubmissionHook> submissionHook = nullptr;

}  // namespace vernier::core
