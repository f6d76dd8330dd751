// The driver API in whole programs, on each kind of device.

#include "tests/tools/simulated.h"

namespace vernier::tests {
namespace {

class Driver : public OnEachDevice {
 protected:
  /// Builds a.out from C, with gcc alone. It starts in a context, and `run` prints what a module's kernel `k` gives.
  void buildC(const std::string& main) const {
    write("main.c", R"(#include <cuda.h>
      #include <stdio.h>
      static void run(CUmodule module) { CUfunction k; CUdeviceptr out; int result = 0; void* arguments[] = {&out};
        cuMemAlloc(&out, 4); cuModuleGetFunction(&k, module, "k"); cuLaunchKernel(k, 1, 1, 1, 1, 1, 1, 0, 0, arguments, 0);
        cuMemcpyDtoH(&result, out, 4); cuMemFree(out); printf("%d ", result); }
      int main(int argc, char** argv) { CUcontext context; CUmodule module; int index;
        printf("%d ", cuCtxCreate(&context, 0, 0)); cuInit(0); cuDevicePrimaryCtxRetain(&context, 0); cuCtxSetCurrent(context);
      )" + main + "return 0; }");
    output(R"(gcc -std=c89 -g -I"$TOOLKIT/include" main.c -L"$TOOLKIT/lib64/stubs" -lcuda)");
  }

  static std::string launcher() { return onDevice() + "SCALE_CACHE_DIR=cache scaleenv "; }
};
FOR_EACH_DEVICE(Driver);

TEST_P(Driver, CLoadsEachKindOfImageAndPtxIsCompiledOnce) {
  write("k.cu", R"(extern "C" __global__ void k(int* out) { *out = 42; })");
  output("for form in ptx cubin fatbin c; do nvcc -arch=" + GetParam() + " -$form k.cu; done");
  buildC("for (index = 1; index < argc; ++index) { cuModuleLoad(&module, argv[index]); run(module); }");
  const std::string traced =
      launcher() +
      "strace -f -qq -e trace=execve -o trace ./a.out k.ptx k.cubin k.fatbin k.o; grep -c vernier-jit trace || true";
  EXPECT_EQ(output(traced), "3 42 42 42 42 1\n");
  EXPECT_EQ(output(traced), "3 42 42 42 42 0\n");
}

TEST_P(Driver, TheLinkerTakesPtxObjectsAndLibraries) {
  write(
      "k.cu",
      R"(__device__ int half(); extern __device__ int two; extern "C" __global__ void k(int* out) { *out = half() * two; })");
  write("half.cu", "__device__ int half() { return 21; }");
  write("two.cu", "__device__ int two = 2;");
  output("nvcc -ptx -rdc=true k.cu; nvcc -fatbin -rdc=true half.cu; nvcc -lib -rdc=true two.cu -o libtwo.a");
  buildC(R"({ CUlinkState link; void* image; cuLinkCreate(0, 0, 0, &link);
    cuLinkAddFile(link, CU_JIT_INPUT_PTX, "k.ptx", 0, 0, 0); cuLinkAddFile(link, CU_JIT_INPUT_FATBINARY, "half.fatbin", 0, 0, 0);
    cuLinkAddFile(link, CU_JIT_INPUT_LIBRARY, "libtwo.a", 0, 0, 0);
    cuLinkComplete(link, &image, 0); cuModuleLoadData(&module, image); run(module); })");
  const Outcome outcome = run(launcher() + "--exceptions=print ./a.out");
  EXPECT_EQ(outcome.out, "3 42 ") << outcome.err;
}

TEST_P(Driver, DiagnosticsNameItsCallsAndCodes) {
  buildC("{ CUevent event; CUdeviceptr p; cuEventCreate(&event, 0); cuMemAlloc(&p, 8); cuMemFree(p + 4); }");
  const Outcome leaked = run(launcher() + "--detect-leaks --exceptions=print ./a.out");
  EXPECT_EQ(leaked.status, 128 + 6);
  EXPECT_THAT(leaked.err,
              AllOf(HasSubstr("cuCtxCreate: cuInit has not been called"),
                    ContainsRegex("cuMemFree: .* is 4 bytes into .*\\(CUDA_ERROR_INVALID_VALUE\\)"),
                    ContainsRegex("an event, from cuEventCreate at .*main.c:"), HasSubstr("from cuMemAlloc at")));
  write("throws.cpp", R"(#include <cuda.h>
    #include <scale.h>
    #include <cstdio>
    int main() { cuInit(0); try { cuCtxSynchronize(); } catch (const scale::Exception& e) { printf("%d %s", e.code(), e.what()); } })");
  output("nvcc -cudart none throws.cpp -lcuda");
  EXPECT_THAT(output(onDevice() + "SCALE_EXCEPTIONS=1 ./a.out"),
              HasSubstr("201 cuCtxSynchronize: no context is current"));
}

class RustSample : public ShellTest {};

TEST_F(Driver, AKernelInPtxLaunchesOneOfAnotherFile) {
  write("parent.cu", R"(__global__ void child(char, double);
                        extern "C" __global__ void parent() { child<<<1, 1>>>('a', 2.5); })");
  write("child.cu", R"(#include <cstdio>
                       __global__ void child(char letter, double number) { printf("%c %g", letter, number); })");
  write("main.c", R"(#include <cuda.h>
    int main(void) {
      CUcontext context; CUlinkState link; CUmodule module; CUfunction parent; void* image;
      return cuInit(0) || cuCtxCreate(&context, 0, 0) || cuLinkCreate(0, 0, 0, &link) ||
             cuLinkAddFile(link, CU_JIT_INPUT_PTX, "parent.ptx", 0, 0, 0) ||
             cuLinkAddFile(link, CU_JIT_INPUT_PTX, "child.ptx", 0, 0, 0) || cuLinkComplete(link, &image, 0) ||
             cuModuleLoadData(&module, image) || cuModuleGetFunction(&parent, module, "parent") ||
             cuLaunchKernel(parent, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0) || cuCtxSynchronize();
    })");
  EXPECT_EQ(output("nvcc -rdc=true -ptx parent.cu child.cu; nvcc main.c -lcuda; scaleenv --exceptions=print ./a.out"),
            "a 2.5");
}

TEST_F(RustSample, ItFindsTheTonesAndAPanicIsAFaultWithItsMessage) {
  if (run(R"(test -d "$TOOLKIT/tests/rust/usr")").status != 0)
    GTEST_SKIP() << "Debian's rustc-web could not be fetched";
  // The folder is kept, since building core takes most of a minute.
  output(R"(rust=$TOOLKIT/tests/rust
    PATH=$rust/usr/bin:$PATH LD_LIBRARY_PATH=$rust/usr/lib/x86_64-linux-gnu scaleenv "$SOURCE/samples/rust/build" "$rust/sample")");
  const std::string tones = R"( scaleenv "$TOOLKIT/tests/rust/sample/tones")";
  for (const std::string& device : {std::string("SCALE_DEVICE=host"), simulating("gfx1030") + "SCALE_DEVICE=amd"}) {
    SCOPED_TRACE(device);
    EXPECT_EQ(output(device + tones), "frequency 5: amplitude 3.000\nfrequency 17: amplitude 0.500\n");
    const Outcome overrun = run(device + tones + " --overrun");
    EXPECT_EQ(overrun.status, 1);
    EXPECT_THAT(overrun.err,
                AllOf(ContainsRegex("kernels.rs:[0-9]+.*index out of bounds: the len is 32 but the index is 32"),
                      HasSubstr("CUDA_ERROR_ASSERT")));
  }
}

}  // namespace
}  // namespace vernier::tests
