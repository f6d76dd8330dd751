// A gang has one frame, which serves the lanes that run. This keeps the values of the others.
#pragma once

#include <vector>

#include "common/abi/host_gangs.h"

namespace vernier::device::host {

/// Owns copies of what the parked lanes of one gang need from its frame.
class ParkedLanes {
 public:
  struct Group {
    const abi::GangStop* stop = nullptr;
    uint32_t lanes = 0;
  };

  void clear();
  void park(const abi::GangStop& stop, uint32_t lanes, const char* frame);

  /// Writes to the frame the values of the lowest of these lanes, and of all others of them that can run with it.
  Group bringBack(uint32_t lanes, char* frame);

 private:
  /// Lanes at one stop that agree on all the values of which a gang has only one. It is unused if it has no lanes.
  struct Cohort : Group {
    std::vector<char> common;
  };

  std::vector<Cohort> cohorts_;
  uint32_t parked_ = 0;
  /// The values with an element for each lane, where the frame has them.
  std::vector<char> wide_;
  std::vector<char> scratch_;
};

}  // namespace vernier::device::host
