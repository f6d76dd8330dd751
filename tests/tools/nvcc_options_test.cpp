// The options of nvcc that Makefiles and build systems depend on.

#include "tests/tools/shell.h"

namespace vernier::tests {
namespace {

class NvccOptions : public ShellTest {
 protected:
  void writeAnswer() const {
    write("answer.cu", R"(__managed__ int result; __global__ void answer() { result = 42; }
      int main() { answer<<<1, 1>>>(); cudaDeviceSynchronize(); printf("%d \"??/\\", result); })");
  }
  static constexpr const char* kAnswer = "42 \"?\?/\\";
};

TEST_F(NvccOptions, RunTakesSourceOrAProgramAndGivesItsStatus) {
  write("a.c",
        "#include <stdio.h>\nint main(int n, char** words) { printf(\"%s|%s\", words[1], words[n - 1]); return n; }");
  const Outcome built = run("nvcc --run a.c -o 'a b.exe' --run-args \"x 'y z'\"");
  EXPECT_EQ(built.out, "x|y z");
  EXPECT_EQ(built.status, 3);
  // Meson puts quotes around the path.
  EXPECT_EQ(run(R"(nvcc --run "\"$PWD/a b.exe\"" -run-args 1,2)").out, "1|2");
  EXPECT_THAT(run("nvcc --run absent").err, HasSubstr("cannot run './absent'"));
}

TEST_F(NvccOptions, CudaWritesWhatTheHostsCompilerCanFinish) {
  writeAnswer();
  EXPECT_EQ(output(R"(nvcc -cuda -g answer.cu; g++ -g -c answer.cu.cpp.ii -o answer.o
                      g++ answer.o -L"$TOOLKIT/lib64" -lcudart_static; ./a.out
                      nvcc -shared answer.cu.cpp.ii -o libanswer.so)"),
            kAnswer);
}

TEST_F(NvccOptions, FlagsThatOnlyGccKnowsAreAcceptedAndMistakesAreNot) {
  writeAnswer();
  const Outcome outcome =
      run("nvcc answer.cu -Xcompiler "
          "-fno-gnu-unique,-fipa-pta,-std=c99,-flto=auto,-ffat-lto-objects,--coverage; ./a.out");
  EXPECT_EQ(outcome.out, kAnswer) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("'--coverage' does not apply"));
  EXPECT_THAT(run("nvcc -c answer.cu -Xcompiler -fno-such-thing").err, ContainsRegex("error: .*-fno-such-thing"));
}

TEST_F(NvccOptions, DeviceCodeSeesTheHostsTypesAndMacros) {
  write("a.cu", "enum Small { kOne };\nstatic_assert(sizeof(Small) == 1 && __AVX2__);\n");
  output("nvcc -ptx a.cu -Xcompiler -mavx2,-mfpmath=sse,-fshort-enums");
}

TEST_F(NvccOptions, DependenciesComeFromBothSidesWithOneOnEachLine) {
  write("a.cu", "#ifdef __CUDA_ARCH__\n#include \"on device.h\"\n#else\n#include \"host.h\"\n#endif\n");
  write("on device.h", "");
  write("host.h", "");
  EXPECT_EQ(output("nvcc -MM -MP -odir out a.cu"),
            "out/a.o : a.cu \\\n    host.h \\\n    on\\ device.h\n\nhost.h:\n\non\\ device.h:\n");
  EXPECT_EQ(output("nvcc -MMD -ptx a.cu -o 'b c.ptx'; cat 'b c.d'"), "b\\ c.ptx : a.cu \\\n    on\\ device.h\n");
  EXPECT_EQ(output("nvcc -MMD -ptx a.cu -o 'b c.ptx' -clean; ls"), "a.cu\nhost.h\non device.h\n");
}

TEST_F(NvccOptions, SourceMayBeAssemblyOrComeFromTheStandardInput) {
  write("seven.S", "#define VALUE 7\n.globl seven\nseven: mov $ VALUE, %eax\nret\n.section .note.GNU-stack\n");
  EXPECT_EQ(
      run(R"(nvcc -c seven.S; echo 'extern "C" int seven(); int main() { return seven(); }' | nvcc -x cu - seven.o -run)")
          .status,
      7);
}

TEST_F(NvccOptions, ADeviceLinkCanWriteAContainerForTheDriverApi) {
  write("part.cu", "__device__ int half() { return 21; }");
  write("kernel.cu", R"(__device__ int half(); extern "C" __global__ void k() { printf("%d", 2 * half()); })");
  write("main.c", R"(#include <cuda.h>
    #include "image.h"
    int main(void) { CUcontext context; CUmodule module; CUfunction k;
      return cuInit(0) || cuCtxCreate(&context, 0, 0) || cuModuleLoadData(&module, image) || cuModuleGetFunction(&k, module, "k") ||
             cuLaunchKernel(k, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0) || cuCtxSynchronize(); })");
  EXPECT_EQ(output(R"(nvcc -rdc=true -cubin part.cu; nvcc -rdc=true -dlink -fatbin kernel.cu part.cubin
                      bin2c -c -st -t longlong --name image a_dlink.fatbin >image.h; nvcc main.c -lcuda -run)"),
            "42");
}

TEST_F(NvccOptions, Bin2cPadsAndCounts) {
  write("text", "abcde");
  EXPECT_THAT(output("bin2c -t int -p 0,0x10 -l -n text text"),
              AllOf(HasSubstr("unsigned int text[] = {\n0x64636261,0x00100065\n}"), HasSubstr("textLength = 2;")));
  EXPECT_THAT(run("bin2c -p 256 text").err, HasSubstr("'256' is not a byte"));
}

TEST_F(NvccOptions, ScriptsFindTheHostsCompilerThroughNvcc) {
  EXPECT_EQ(output("nvcc .c -Xcompiler '-dumpfullversion -dumpversion'"), output("g++ -dumpfullversion"));
  EXPECT_EQ(output("nvcc absent.cu -ccbin gcc -Xcompiler --version"), output("gcc --version"));
}

TEST_F(NvccOptions, ScriptsFindTheVersionTheArchitecturesAndTheToolkit) {
  for (const char* script :
       {R"(nvcc -V | sed -n 's/.*Cuda compilation tools, release \(.*\),.*/\1/p')",
        "nvcc -V | awk '/release/ { print $5 }' | tr -d ,", "nvcc -V | tail -n 1 | cut -d_ -f2 | cut -d. -f1,2",
        "nvcc -V | grep -oE '[0-9]+[.][0-9]+' | sed -n 1p",
        R"(jq -r .cuda.version "$TOOLKIT/version.json" | cut -d. -f1,2)",
        "scaleenv pkg-config --modversion cudart-12.8"})
    EXPECT_EQ(output(script), "12.8\n") << script;
  EXPECT_THAT(output("nvcc --help"), AllOf(HasSubstr("'compute_75'"), HasSubstr("'sm_120'")));
  EXPECT_EQ(
      run(R"(ln -s "$TOOLKIT/bin/nvcc" .; ./nvcc -v __cmake_determine_cuda 2>&1 | grep -cx "#. TOP=$TOOLKIT")").out,
      "1\n");
}

TEST_F(NvccOptions, TheStaticLibrariesThatMakefilesNameAreThere) {
  write("a.c",
        "#include <cuda_runtime.h>\n#include <nvrtc.h>\nint main(void) { int n; return nvrtcVersion(&n, &n) || "
        "cudaFree(0); }");
  output(R"(kit=$TOOLKIT/targets/x86_64-linux
            gcc a.c -I"$kit/include" -L"$kit/lib" -lnvrtc_static -lnvrtc-builtins_static -lcudart_static -lcudadevrt -lculibos
            scaleenv ./a.out)");
}

TEST_F(NvccOptions, ThreadsGiveTheAmdTargetsMoreProcessesAndTheSameCode) {
  write("k.cu", "__global__ void k(int* p) { *p = 1; }");
  const auto processes = [&](const std::string& count) {
    return std::stoi(output(formatted(R"(strace -f -qq -e trace=exit_group -e signal=none -o trace \
        nvcc -fatbin -arch=gfx90a,gfx1030,gfx1100 --threads {0} k.cu -o with{0}; wc -l <trace)",
                                      count)));
  };
  EXPECT_EQ(processes("2"), processes("1") + 1);
  output("cmp with1 with2");
  EXPECT_THAT(run("nvcc -c --threads many k.cu").err, HasSubstr("'many' is not a number of threads"));
}

TEST_F(NvccOptions, EveryOptionOfNvidiasNvccIsKnown) {
  if (run("/usr/local/cuda/bin/nvcc --version | grep -E 'cuda_(12.8|13.0).*/compiler'").status != 0)
    GTEST_SKIP() << "NVIDIA's nvcc 12.8 or 13.0 is not in /usr/local/cuda";
  // The three came after 12.8.
  EXPECT_EQ(
      output(
          R"(/usr/local/cuda/bin/nvcc --help | grep -oE '^--[^ ]+' | grep -vxE -- '--(jobserver|relocatable-link|sanitize)' | sort -u >names
                      nvcc --help | grep -oE -- '--[^ ]+' | sort -u | comm -13 - names)"),
      "");
}

}  // namespace
}  // namespace vernier::tests
