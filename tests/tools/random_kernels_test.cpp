#include <cstdlib>

#include "tests/tools/kernel_generator.h"
#include "tests/tools/shell.h"

namespace vernier::tests {
namespace {

class RandomKernels : public ShellTest {};

TEST_F(RandomKernels, TheVectorPathTheGeneralPathAndTheStateMachineAgree) {
  constexpr int kKernels = 60;
  const char* chosen = std::getenv("VERNIER_TEST_SEED");
  const unsigned seed = chosen != nullptr ? std::stoul(chosen) : 4;
  write("random.cu", generateProgram(seed, kKernels));
  const std::string report = output(R"(nvcc -w -c random.cu --resource-usage 2>report || { cat report >&2; false; }
                                       "$TOOLKIT/tests/state_machine/as_state_machines" "$TOOLKIT" random.o machines.o
                                       nvcc random.o -o random; nvcc machines.o -o machines
                                       grep -c 'host: vector path' report)");
  ASSERT_GE(std::stoi(report), kKernels / 2) << "too few kernels take the vector path to test it";

  const std::string general = output("SCALE_HOST_PATH=general ./random");
  EXPECT_THAT(general, AllOf(HasSubstr("cudaSuccess"), Not(HasSubstr("cudaError"))));
  EXPECT_EQ(output("./random"), general) << "seed " << seed;
  EXPECT_EQ(output("./machines"), general) << "seed " << seed;
}

}  // namespace
}  // namespace vernier::tests
