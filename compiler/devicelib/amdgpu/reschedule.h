// The protocol between a kernel that runs as a per-lane state machine and the scheduler that it calls after each step.
#pragma once

#include "common/kernel_abi.h"

namespace vernier::progress {

/// What a lane is stopped at.
enum class Wait : uint8_t { Nothing, Shuffle, Ballot, Barrier, Exited };

/// The scheduler's answer has the result of a warp operation in its low word, and these flags.
inline constexpr uint64_t kMayContinue = uint64_t{1} << 32;
inline constexpr uint64_t kWaveHasExited = uint64_t{1} << 33;

inline constexpr const char* kScheduler = "__vernier_reschedule";

}  // namespace vernier::progress
