// The ways to compile and run a kernel, each of which must agree with the reference.
#pragma once

#include <filesystem>
#include <span>

#include "common/result.h"
#include "tests/random_kernels/command.h"

namespace vernier::random_kernels {

/// Sides with the same route share one compilation.
enum class Route : uint8_t {
  Direct,
  /// NVIDIA's nvcc writes PTX, and ours compiles that.
  NvidiaPtx,
};

struct Side {
  std::string name;
  Route route;
  /// The simulated GPU, or else the value of SCALE_HOST_PATH.
  std::string gpu;
  std::string hostPath;
};

struct Tools {
  /// It has bin/nvcc, lib64 and tests/amdsim.
  std::filesystem::path toolkit;
  std::filesystem::path runner;
  /// Empty if it is not installed.
  std::filesystem::path nvidiaNvcc;
  /// The CPU time after which the runner ends a launch.
  unsigned secondsToHang;
};

std::filesystem::path findNvidiaNvcc();

/// A CPU path or a simulated GPU, with "ptx-" before it for NVIDIA's PTX.
Result<Side> sideNamed(const std::string& name);
/// Why this machine cannot run the side, or nothing.
std::string reasonToSkip(const Side& side, const Tools& tools);

Outcome writeNvidiaPtx(const Tools& tools, const std::filesystem::path& source, const std::filesystem::path& ptx);
/// Makes `module` from `source`, for sides of one route. The output has the report of --resource-usage.
Outcome compile(std::span<const Side> sides, const Tools& tools, const std::filesystem::path& source,
                const std::filesystem::path& module);
/// To be put before a program, so that it runs on the side's device.
Command prefixFor(const Side& side, const Tools& tools);

}  // namespace vernier::random_kernels
