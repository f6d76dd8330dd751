#pragma once

#include <chrono>
#include <cstdint>

#include "tests/amdsim/machine.h"

namespace vernier::amdsim {

/// The counter runs at 25 MHz on gfx9, and at 100 MHz from gfx10 on.
inline uint64_t nanosecondsPerTick() {
  static const uint64_t length = [] {
    const std::optional<Machine> machine = Machine::fromEnvironment();
    return machine && machine->model->generation() < 10 ? 40 : 10;
  }();
  return length;
}

/// The GPUs' real-time counter.
inline uint64_t clockTicks() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count() / nanosecondsPerTick();
}

}  // namespace vernier::amdsim
