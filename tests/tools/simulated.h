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

#define FOR_SIMULATED_GPUS(SUITE)                                                    \
  INSTANTIATE_TEST_SUITE_P(, SUITE, testing::Values("gfx1030", "gfx90a", "gfx1100"), \
                           [](const auto& each) { return each.param; })

}  // namespace vernier::tests
