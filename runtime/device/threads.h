// The threads that devices start, and how they wait.
#pragma once

#include <chrono>
#include <functional>
#include <thread>

#include "common/result.h"

namespace vernier::device {

/// The cores that this process may use.
unsigned usableCores();

/// The thread takes none of the application's signals, and has the default floating-point environment.
Result<std::thread> startThread(const char* name, std::function<void()> body);

/// Polls for about as long as a sleep and a wake-up would cost. Returns whether `ready` came true.
template <typename Condition>
bool spinBriefly(Condition ready) {
  constexpr auto kPatience = std::chrono::microseconds(20);
  if (ready()) return true;
  for (const auto end = std::chrono::steady_clock::now() + kPatience; std::chrono::steady_clock::now() < end;) {
    // Not a yield: on a busy machine that would give away a whole time slice.
    __builtin_ia32_pause();
    if (ready()) return true;
  }
  return false;
}

}  // namespace vernier::device
