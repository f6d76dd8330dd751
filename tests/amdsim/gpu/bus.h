// What has crossed the bus between the host's memory and the GPUs, in bytes.
#pragma once

#include <atomic>
#include <cstdint>

namespace vernier::amdsim {

struct BusCounters {
  /// Loads, stores and atomics on system memory that no cache of a real size would have held.
  std::atomic<uint64_t> byKernels;
  std::atomic<uint64_t> movedToVram;
  std::atomic<uint64_t> movedToHost;
};

inline BusCounters busCounters;

}  // namespace vernier::amdsim
