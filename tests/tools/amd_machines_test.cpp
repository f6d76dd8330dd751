// What depends on the size and the kind of the GPU.

#include <map>

#include "tests/tools/simulated.h"

namespace vernier::tests {
namespace {

class AmdMachine : public OnSimulatedGpu {
 protected:
  void build(const std::string& kernels, const std::string& main) const {
    buildProgram(kernels, main, "-arch=" + GetParam());
  }
};
INSTANTIATE_TEST_SUITE_P(, AmdMachine, testing::Values("gfx90c", "gfx90a", "gfx942", "gfx1030", "gfx1100", "gfx1201"),
                         [](const auto& each) { return each.param; });

TEST_P(AmdMachine, PropertiesAndOccupancyAreTheProducts) {
  build("__global__ void light() {}", R"(
      cudaDeviceProp p; cudaGetDeviceProperties(&p, 0); int byThreads, byLds;
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(&byThreads, light, 256, 0);
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(&byLds, light, 64, 10700);
      printf("%d %d %d %d %d", p.integrated, p.multiProcessorCount, p.maxThreadsPerMultiProcessor, byThreads, byLds);)");
  const std::map<std::string, std::string> expected{{"gfx90c", "1 8 2048 8 6"},   {"gfx90a", "0 96 2048 8 6"},
                                                    {"gfx942", "0 304 2048 8 6"}, {"gfx1030", "0 80 1024 4 5"},
                                                    {"gfx1100", "0 96 1024 4 5"}, {"gfx1201", "0 64 1024 4 5"}};
  EXPECT_EQ(output(simulated() + "./a.out"), expected.at(GetParam()));
}

}  // namespace
}  // namespace vernier::tests
