#pragma once

#include "tests/tools/shell.h"

namespace vernier::tests {

/// A shell test that runs once for each simulated GPU.
class OnSimulatedGpu : public ShellTest, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    const Outcome outcome = run(simulated() + "true");
    if (outcome.status == 77) GTEST_SKIP() << outcome.err;
  }

  static std::string simulated(const std::string& options = "") { return simulating(GetParam(), options); }
};

/// A shell test that runs on the CPU and on simulated GPUs.
class OnEachDevice : public ShellTest, public testing::WithParamInterface<std::string> {
 protected:
  static bool onHost() { return GetParam() == "host"; }
  /// To be put before a command, or before variables for it.
  static std::string onDevice() {
    return onHost() ? "timeout 300 env SCALE_DEVICE=host " : simulating(GetParam()) + "SCALE_DEVICE=amd ";
  }
  void build(const std::string& kernels, const std::string& main, const std::string& options = "") const {
    buildProgram(kernels, main, "-arch=" + GetParam() + " " + options);
  }
  Outcome runWith(const std::string& variables) const { return run(onDevice() + variables + " ./a.out"); }
};

#define FOR_EACH_DEVICE(SUITE)                                                    \
  INSTANTIATE_TEST_SUITE_P(, SUITE, testing::Values("host", "gfx1030", "gfx90a"), \
                           [](const auto& each) { return each.param; })

#define FOR_SIMULATED_GPUS(SUITE)                                                    \
  INSTANTIATE_TEST_SUITE_P(, SUITE, testing::Values("gfx1030", "gfx90a", "gfx1100"), \
                           [](const auto& each) { return each.param; })

}  // namespace vernier::tests
