// Compiles a batch of kernels, runs it on each side, and holds the results against the reference.
#pragma once

#include <map>

#include "tests/random_kernels/program.h"
#include "tests/random_kernels/sides.h"

namespace vernier::random_kernels {

struct Findings {
  /// By a kernel's name and then by a side's: what went wrong. Kernels that agreed are not listed.
  std::map<std::string, std::map<std::string, std::string>> failures;
  /// By a kernel's name: what the reference met that the generator should never make. Such a kernel is not run.
  std::map<std::string, std::string> undetermined;
  /// By the name of a side: how many kernels its compiler put on the general path.
  std::map<std::string, unsigned> onGeneralPath;
  /// By the name of an activity.
  std::map<std::string, double> cpuSeconds;
};

/// A crash, a hang or a failed compilation is put down to its kernel, and the others are still judged. Throws if a
/// file cannot be written.
Findings tryKernels(std::vector<Kernel> kernels, std::span<const Side> sides, const Tools& tools);

}  // namespace vernier::random_kernels
