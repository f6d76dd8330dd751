#pragma once

#include <chrono>
#include <cstdint>

namespace vernier::amdsim {

inline constexpr uint64_t kNanosecondsPerTick = 10;

/// The GPUs' real-time counter.
inline uint64_t clockTicks() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count() / kNanosecondsPerTick;
}

}  // namespace vernier::amdsim
