// Programs that an earlier release built keep running.

#include "tests/tools/shell.h"

namespace vernier::tests {
namespace {

class Released : public ShellTest {};

TEST_F(Released, CodeOfKernelAbi1RunsOnTheCpuAndOnGpusWithOrWithoutACompiler) {
  output(R"(nvcc -c "$SOURCE/tests/tools/released/program.cu"
            objcopy --update-section .nv_fatbin="$SOURCE/tests/tools/released/abi1.container" program.o
            nvcc program.o; mkdir -p bare/lib64; cp "$TOOLKIT/lib64/libvernier.so.1" bare/lib64)");
  EXPECT_EQ(output("./a.out"), "42\n");
  for (const char* gpu : {"gfx1030", "gfx90a"}) {
    const Outcome compiled = run(simulating(gpu) + "SCALE_LOG=jit ./a.out");
    EXPECT_EQ(compiled.out, "42\n");
    EXPECT_THAT(compiled.err, HasSubstr("compiling 'program.cu'"));
  }
  EXPECT_EQ(output(simulating("gfx1030") + "SCALE_DEVICE=amd LD_LIBRARY_PATH=bare/lib64 ./a.out"), "42\n");
}

TEST_F(Released, CodeOfKernelAbi2RunsOnTheCpuAndOnGpusAsItIsOrCompiledAgain) {
  output(R"(nvcc -c "$SOURCE/tests/tools/released/program.cu"
            objcopy --update-section .nv_fatbin="$SOURCE/tests/tools/released/abi2.container" program.o; nvcc program.o)");
  EXPECT_EQ(output("./a.out"), "42\n");
  for (const char* gpu : {"gfx1030", "gfx90a"}) EXPECT_EQ(output(simulating(gpu) + "SCALE_DEVICE=amd ./a.out"), "42\n");
}

}  // namespace
}  // namespace vernier::tests
