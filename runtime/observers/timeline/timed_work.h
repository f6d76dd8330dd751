// Kernels, copies and graphs on the timeline, with the times that their device tells.
#pragma once

#include "runtime/core/streams/submission.h"
#include "runtime/device/spin_lock.h"
#include "runtime/observers/timeline/recording.h"

namespace vernier::observers {

/// The call that has made some work.
struct WorkSource {
  /// 0 if the runtime has made it, as for a kernel's launch of another.
  uint64_t callId = 0;
  Track thread;
  int64_t time = 0;
};

/// One launch of a graph. Its nodes share it, and as the last of them lets go, it writes a slice around them all.
class GraphRun {
 public:
  GraphRun(Take take, uint64_t callId) : take_(take), callId_(callId) {}
  GraphRun(const GraphRun&) = delete;
  GraphRun& operator=(const GraphRun&) = delete;
  ~GraphRun();

  /// Any thread may call this.
  void include(int64_t start, int64_t end);

  /// The last command of a launch is in the stream that the program has named.
  Track stream;

 private:
  Take take_;
  uint64_t callId_;
  device::SpinLock mutex_;
  int64_t start_ = INT64_MAX;
  int64_t end_ = 0;
};

/// Gives the command a stopwatch that will record it. `graph` may be null.
void timeWork(const core::Submission& submission, Take take, const WorkSource& source,
              const std::shared_ptr<GraphRun>& graph);

}  // namespace vernier::observers
