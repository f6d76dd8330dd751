#pragma once

#include <string>
#include <vector>

namespace vernier::random_kernels {

using Command = std::vector<std::string>;

struct Outcome {
  /// As a shell reports it: 128 plus the number for a signal.
  int status = 0;
  /// Both streams.
  std::string output;
  /// Of the program and all that it started.
  double cpuSeconds = 0;
};

/// Runs a program, found on PATH, and waits for it.
Outcome runCommand(const Command& command);

}  // namespace vernier::random_kernels
