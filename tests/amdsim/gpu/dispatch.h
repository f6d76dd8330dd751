// One kernel dispatch, from its first work-group to its last.
#pragma once

#include <list>

#include "tests/amdsim/gpu/dispatch_setup.h"

namespace vernier::amdsim {

/// Groups start in order, and further ones join as long as there is room and those before them have not finished.
/// The waves of a group advance side by side, and leave a barrier together.
class Dispatch {
 public:
  Dispatch(Gpu& gpu, const DispatchSetup& setup);

  /// Works for one time slice. Returns false if every wave only slept.
  bool step();
  bool finished() const { return started_ == groupCount_ && resident_.empty(); }
  /// Instructions so far, each counted once for its wave.
  uint64_t executed() const { return executed_; }

 private:
  struct Group {
    unsigned firstScratchSlot = 0;
    WavePlace place{};
    unsigned waveCount = 0;
    bool isStarted = false;
    std::vector<Wave> waves;
    std::vector<uint32_t> lds;
  };

  bool admit();
  /// Returns whether the group has finished.
  bool run(Group& group);
  void start(Group& group);
  Wave& start(Group& group, unsigned index);

  Gpu& gpu_;
  DispatchSetup setup_;
  Triple groups_{};
  uint64_t groupCount_ = 1;
  unsigned wavesPerGroup_;
  size_t mostResident_;

  uint64_t started_ = 0;
  uint64_t executed_ = 0;
  bool worked_ = false;
  /// The groups that only slept in this slice. Each lets another in, so that a large grid soon meets at its barrier.
  size_t sleepers_ = 0;
  std::list<Group> resident_;
  std::list<Group> spare_;
};

}  // namespace vernier::amdsim
