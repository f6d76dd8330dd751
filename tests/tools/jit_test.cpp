// Programs that were not built for the GPU that they meet.

#include "common/abi/container.h"
#include "tests/tools/simulated.h"

namespace vernier::tests {
namespace {

constexpr const char* kKernel =
    R"(__device__ int offset = 40; __global__ void k() { printf("%.0f\n", offset + sqrtf(4 + threadIdx.x)); })";

class Jit : public OnSimulatedGpu {
 protected:
  void SetUp() override {
    OnSimulatedGpu::SetUp();
    buildProgram(kKernel, "k<<<1, 1>>>(); SHOW(cudaGetLastError()); cudaDeviceSynchronize();", "-arch=host");
  }

  /// Whether the helper was started, by the system's account. The result must be right either way.
  bool compiles(const std::string& variables = "") const {
    EXPECT_EQ(output(simulated() + variables + " SCALE_DEVICE=amd strace -f -e trace=execve -o trace ./a.out"),
              "cudaSuccess\n42\n");
    return run("grep -q vernier-jit trace").status == 0;
  }
};
FOR_SIMULATED_GPUS(Jit);

TEST_P(Jit, AHostOnlyProgramIsCompiledOnceAndThenFoundInTheCache) {
  EXPECT_TRUE(compiles());
  EXPECT_FALSE(compiles());
  EXPECT_EQ(output("stat -c %a .cache/vernier .cache/vernier/*"), "700\n600\n");
  EXPECT_THAT(run(simulated() + "SCALE_LOG=jit ./a.out").err, HasSubstr("jit: found 'a.cu' for " + GetParam()));
  EXPECT_TRUE(compiles("SCALE_CACHE_DIR='elsewhere é'"));
  EXPECT_FALSE(compiles("SCALE_CACHE_DIR='elsewhere é'"));
  EXPECT_FALSE(compiles(R"(HOME=/nonexistent XDG_CACHE_HOME="$PWD/.cache")"));
}

TEST_P(Jit, ADamagedEntryIsCompiledAgain) {
  EXPECT_TRUE(compiles());
  output("truncate -s -9 .cache/vernier/*");
  EXPECT_TRUE(compiles());
  EXPECT_FALSE(compiles());
}

TEST_P(Jit, AFolderThatOthersCanWriteIsNotTrusted) {
  EXPECT_TRUE(compiles());
  output("chmod o+w .cache/vernier");
  EXPECT_TRUE(compiles());
  EXPECT_THAT(run(simulated() + "./a.out").err, ContainsRegex("other users can write to .*set SCALE_CACHE_DIR"));
}

TEST_P(Jit, WithoutAWorkingCompilerTheErrorHasTheRemedy) {
  // The simulator may have set the variable, so this has to expand inside it.
  write("start", R"(LD_LIBRARY_PATH=$PWD/bare/lib64:$LD_LIBRARY_PATH SCALE_EXCEPTIONS=2 exec ./a.out)");
  const Outcome absent = run(R"(mkdir -p bare/{lib64,libexec}; cp "$TOOLKIT/lib64/libvernier.so.1" bare/lib64; )" +
                             simulated() + "sh start");
  EXPECT_EQ(absent.out, "cudaErrorNoKernelImageForDevice\n");
  EXPECT_THAT(absent.err, HasSubstr("build it with -arch=" + GetParam() + ", or install Vernier's compiler"));

  write("bare/libexec/vernier-jit", "#!/bin/sh\nkill -9 $$\n");
  const Outcome killed = run("chmod +x bare/libexec/*; " + simulated() + "sh start");
  EXPECT_EQ(killed.out, "cudaErrorNoKernelImageForDevice\n");
  EXPECT_THAT(killed.err, HasSubstr("the compiler was stopped by a signal"));
}

TEST_P(Jit, ItWorksInAProgramThatIgnoresItsChildren) {
  buildProgram(formatted("#include <csignal>\n{}", kKernel),
               "signal(SIGCHLD, SIG_IGN); k<<<1, 1>>>(); SHOW(cudaDeviceSynchronize());", "-arch=host");
  EXPECT_EQ(output(simulated() + "./a.out"), "42\ncudaSuccess\n");
}

class JitHelper : public ShellTest {};

TEST_F(JitHelper, ItCompilesForEveryTargetFromGfx900On) {
  write("k.cu", R"(__device__ int depth(int n) { return n > 1 ? depth(n - 1) * depth(n - 2) + 1 : 1; }
    __global__ void k(int* lock, float* sum, double* x) {
      extern __shared__ float staged[];
      staged[threadIdx.x] = __shfl_xor_sync(~0u, sinf(*sum), 1);
      __syncthreads();
      while (atomicCAS(lock, 0, 1) != 0) __nanosleep(100);
      atomicAdd(sum, staged[0] + pow(*x, 1.5) + clock64() + depth(lock[1]));
      atomicExch(lock, 0);
      if (*x < 0) printf("%f", *x);
    })");
  const std::string built = output("nvcc -fatbin -arch=host k.cu; cat k.fatbin");
  write("request", writeContainer({"k.cu", {}, {}, {*readContainer(built)->findImage(ImageKind::PortableIr, "")}}));
  const std::string compiled = output(R"sh(
    "$LLVM/llc" -march=amdgcn -mcpu=help 2>&1 </dev/null | grep -oE '^ *gfx(9|1[0-9])[0-9][0-9a-f] ' | sort -u >targets
    xargs -n 1 -P 2 sh -c '"$TOOLKIT/libexec/vernier-jit" --part $0 <request >$0.out && grep -qa "amdhsa--$0" $0.out && echo $0' <targets)sh");
  EXPECT_THAT(splitList(compiled, "\n"), testing::UnorderedElementsAreArray(splitList(output("cat targets"), "\n")));
  EXPECT_THAT(compiled, AllOf(HasSubstr("gfx900"), HasSubstr("gfx942"), HasSubstr("gfx1201")));
}

TEST_F(JitHelper, CodeForTheCpuHasOnlyTheVariantsThatCanRunAndIsCachedApart) {
  buildProgram("__device__ float x[64]; __global__ void k() { x[threadIdx.x] += 1; }",
               "k<<<1, 64>>>(); SHOW(cudaDeviceSynchronize());", "--compile-on-use");
  const auto added = [&](const std::string& path) {
    EXPECT_EQ(output("SCALE_DEVICE=host SCALE_CACHE_DIR=kept SCALE_HOST_PATH=" + path + " ./a.out"), "cudaSuccess\n");
    std::string registers;
    for (const std::string& entry :
         splitList(output("for f in kept/*; do grep -qs $f seen || echo $f | tee -a seen; done"), "\n")) {
      const std::string bytes = output("cat " + entry);
      write("k.so", bytes.substr(bytes.find("\177ELF")));
      registers += output(R"("$LLVM/llvm-objdump" -d k.so | grep -o '%[xyz]mm' | sort | tail -1)");
    }
    return registers;
  };
  EXPECT_EQ(added("scalar"), "%xmm\n");
  EXPECT_EQ(added("general"), "%ymm\n");
  EXPECT_EQ(added("avx2"), "%ymm\n");
  EXPECT_EQ(added("auto"), run("grep -qw avx512vl /proc/cpuinfo").status == 0 ? "%zmm\n" : "");
  EXPECT_THAT(run(R"("$TOOLKIT/libexec/vernier-jit" --part host sse </dev/null)").err, HasSubstr("unknown path 'sse'"));
}

TEST_F(JitHelper, ItRefusesANewerIrByName) {
  write("request", writeContainer({"k.cu", {}, {}, {{ImageKind::PortableIr, 99, "", ""}}}));
  EXPECT_THAT(run(R"("$TOOLKIT/libexec/vernier-jit" --part gfx1100 <request)").err,
              ContainsRegex("has version 99.*upgrade Vernier"));
}

}  // namespace
}  // namespace vernier::tests
