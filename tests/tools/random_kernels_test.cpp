#include <cstdlib>

#include "tests/tools/kernel_generator.h"
#include "tests/tools/simulated.h"

namespace vernier::tests {
namespace {

constexpr int kKernels = 60;

unsigned chosenSeed() {
  const char* chosen = std::getenv("VERNIER_TEST_SEED");
  return chosen != nullptr ? std::stoul(chosen) : 4;
}

class RandomKernels : public ShellTest {};

TEST_F(RandomKernels, TheVectorPathTheGeneralPathAndTheStateMachineAgree) {
  const unsigned seed = chosenSeed();
  write("random.cu", generateProgram(seed, kKernels));
  const std::string report = output(R"(nvcc -w -c random.cu --resource-usage 2>report || { cat report >&2; false; }
                                       "$TOOLKIT/tests/state_machine/as_state_machines" "$TOOLKIT" random.o machines.o
                                       nvcc random.o -o random; nvcc machines.o -o machines
                                       grep -c 'host: vector path' report)");
  ASSERT_GE(std::stoi(report), kKernels / 2) << "too few kernels take the vector path to test it";

  const std::string general = output("SCALE_HOST_PATH=general ./random");
  EXPECT_THAT(general, AllOf(HasSubstr("cudaSuccess"), Not(HasSubstr("cudaError"))));
  EXPECT_EQ(output("./random"), general) << "seed " << seed;
  EXPECT_EQ(output("SCALE_HOST_PATH=avx2 ./random"), general) << "seed " << seed;
  EXPECT_EQ(output("./machines"), general) << "seed " << seed;
}

class RandomKernelsOnGpu : public OnSimulatedGpu {};
FOR_SIMULATED_GPUS(RandomKernelsOnGpu);

TEST_P(RandomKernelsOnGpu, TheyAgreeWithTheCpu) {
  write("random.cu", generateProgram(chosenSeed(), kKernels));
  const std::string general = output("nvcc -w random.cu -arch=" + GetParam() + " && SCALE_HOST_PATH=general ./a.out");
  EXPECT_THAT(general, AllOf(HasSubstr("cudaSuccess"), Not(HasSubstr("cudaError"))));
  EXPECT_EQ(output(simulated() + "SCALE_DEVICE=amd ./a.out"), general) << "seed " << chosenSeed();
}

}  // namespace
}  // namespace vernier::tests
