// What the runtime does beyond CUDA's rules: its variables, its messages, and its answers where CUDA has none.

#include <csignal>

#include "tests/tools/shell.h"

namespace vernier::tests {
namespace {

class Runtime : public ShellTest {
 protected:
  Outcome runHello(const std::string& variables) const { return run(variables + R"( "$TOOLKIT/samples/hello")"); }
};

TEST_F(Runtime, TheCpuSaysSoUnlessItWasAskedFor) {
  EXPECT_THAT(runHello("").err, testing::MatchesRegex("vernier: warning: [^\n]*kernels run on the CPU[^\n]*\n"));
  EXPECT_EQ(runHello("SCALE_DEVICE=host").err, "");
  EXPECT_THAT(output("scaleinfo"), HasSubstr("Device 0: CPU"));
}

TEST_F(Runtime, TheCpuSaysSoOnlyAtTheFirstAllocationOrLaunch) {
  buildProgram("__global__ void k() {} __managed__ int unused;",
               R"(cudaDeviceProp device; int count; size_t bytes; void* p;
      cudaGetDeviceCount(&count); cudaSetDevice(0); cudaGetDeviceProperties(&device, 0); cudaMemGetInfo(&bytes, &bytes);
      cudaFree(0); cudaDeviceSynchronize(); fputs("asked ", stderr);
      for (int round = 0; round < 2; ++round) { if (getenv("LAUNCH")) k<<<1, 1>>>(); else cudaMalloc(&p, 1); })");
  for (const char* command : {"./a.out", "LAUNCH=1 ./a.out"})
    EXPECT_THAT(run(command).err, testing::MatchesRegex("asked vernier: warning: [^\n]*on the CPU[^\n]*\n"));
}

TEST_F(Runtime, WithNoDeviceOrABadSettingCallsFailAndSayWhy) {
  const std::pair<std::string, std::string> cases[] = {
      {"SCALE_REQUIRE_DEVICE=1", "SCALE_REQUIRE_DEVICE forbids the CPU"},
      {"SCALE_DEVICE=amd", "SCALE_DEVICE is amd"},
      {"CUDA_VISIBLE_DEVICES=", "hides every device"},
      {"CUDA_VISIBLE_DEVICES=1,0", "hides every device"},
      {"SCALE_DEVICE=cpu", "SCALE_DEVICE cannot be 'cpu'; use one of: auto, amd, host"},
      {"SCALE_LOG=api,everything", "SCALE_LOG cannot be 'everything'"},
  };
  for (const auto& [variables, message] : cases) {
    const Outcome outcome = runHello(variables);
    EXPECT_EQ(outcome.status, 1) << variables;
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
  EXPECT_EQ(runHello("CUDA_VISIBLE_DEVICES=0,1").status, 0);
}

TEST_F(Runtime, TheLogShowsCallsAndPaths) {
  EXPECT_THAT(runHello("SCALE_LOG=api,device").err,
              AllOf(HasSubstr("api: cudaMallocManaged: ok"), HasSubstr("takes the vector path")));
  EXPECT_THAT(runHello("SCALE_LOG=device SCALE_HOST_PATH=general").err, HasSubstr("takes the general path, with AVX2"));
  EXPECT_THAT(runHello("SCALE_LOG=device SCALE_HOST_PATH=scalar").err, HasSubstr("takes the general path, as fibers"));
  EXPECT_THAT(runHello("SCALE_LOG=device qemu-x86_64 -cpu Nehalem").err,
              HasSubstr("takes the general path, as fibers"));
}

TEST_F(Runtime, LibrariesExportOnlyTheApiAndAllOfIt) {
  EXPECT_EQ(
      output(
          R"(names() { nm -D --defined-only --without-symbol-versions "$TOOLKIT/lib64/$1" | sed -n "s/.* [^A] //p" | sort; }
                      diff <(names libvernier.so.1) <({ names libcudart.so.12; names libcuda.so.1; names libnvrtc.so.12; names libnvfatbin.so.12
                                                        names libnvJitLink.so.12; names ../nvvm/lib64/libnvvm.so.4; echo InitializeInjectionNvtx2
                                                        nm "$TOOLKIT/lib64/libnvptxcompiler_static.a" | grep -oP ' T \KnvPTX\w+'; } | sort -u)
                      names libcuda.so.1 | grep -vE '^(cu[A-Z]|scale)' || true
                      names libnvrtc.so.12 | grep -v ^nvrtc || true
                      names libcudart.so.12 | grep -vE '^(__cuda|cuda|scale)' || true
                      names libvernier-interop.so)"),
      "vernierInteropPlugin\n");
}

TEST_F(Runtime, FunctionsOverrideTheVariablesThatChooseADevice) {
  buildProgram("", R"(void* p;
    SHOW(cudaMalloc(&p, 4)); scale::requireDevice(false); scale::setDeviceChoice(scale::DeviceChoice::HOST);
    SHOW(cudaMalloc(&p, 4)); printf("%d\n", scale::isHostFallback());
    SHOW(scale::setDeviceChoice(scale::DeviceChoice::AMD)); SHOW(scaleSetRegistryMode("loud"));
    puts(scale::Exception::last()->what()); scale::requireDevice(); SHOW(cudaFree(p));)");
  const Outcome outcome = run("SCALE_REQUIRE_DEVICE=1 ./a.out");
  EXPECT_EQ(outcome.out,
            "cudaErrorNoDevice\ncudaSuccess\n1\ncudaErrorSetOnActiveProcess\ncudaErrorInvalidValue\n"
            "scaleSetRegistryMode: SCALE_REGISTRY cannot be 'loud'; use one of: warn, error, off "
            "(cudaErrorInvalidValue)\ncudaErrorNoDevice\n");
  EXPECT_THAT(outcome.err, Not(HasSubstr("warning")));
}

TEST_F(Runtime, TheLastFailureIsAnExceptionAndAnOptionalInEveryStandard) {
  for (const std::string standard : {"11", "14", "17", "20"}) {
    buildProgram("", R"(printf("%d ", bool(scale::Exception::last())); cudaSetDevice(99);
      const scale::Exception& bound = scale::Exception::last();
      const auto maybe = scale::Exception::last();
      cudaGetLastError();
      printf("%d %d %.13s %d", maybe.has_value(), maybe->code(), bound.what(), scale::Exception::last().has_value());)",
                 "-std=c++" + standard);
    EXPECT_EQ(output("./a.out"), "0 1 101 cudaSetDevice 0") << standard;
  }
}

TEST_F(Runtime, CodeIsLoadedWhenItIsUsedUnlessTheVariableSaysEager) {
  buildProgram("#include <cuda.h>\n__global__ void unused() {}",
               R"(cudaFree(0); CUmoduleLoadingMode mode; cuModuleGetLoadingMode(&mode); printf("%d", mode);)",
               "-lcuda");
  const Outcome lazy = run("SCALE_LOG=device ./a.out");
  EXPECT_EQ(lazy.out, "2");
  EXPECT_THAT(lazy.err, Not(HasSubstr("loaded '")));
  const Outcome eager = run("SCALE_LOG=device CUDA_MODULE_LOADING=EAGER ./a.out");
  EXPECT_EQ(eager.out, "1");
  EXPECT_THAT(eager.err, HasSubstr("loaded '"));
}

TEST_F(Runtime, AWildPointerInAKernelIsAnErrorAndTheApplicationsOwnCrashStaysItsOwn) {
  buildProgram(R"(#include <csignal>
      #include <unistd.h>
      __global__ void poke(int* p) { if (blockIdx.x == 3) p[threadIdx.x] = 1; __syncthreads(); }
      __global__ void show(const char* text) { printf("%s", text); }
      struct sigaction before;
      void passOn(int signal, siginfo_t* info, void* context) { write(1, "mine\n", 5); before.sa_sigaction(signal, info, context); })",
               R"(setbuf(stdout, 0);
      poke<<<8, 64>>>((int*)4096); SHOW(cudaDeviceSynchronize()); cudaDeviceReset();
      struct sigaction action = {}; action.sa_sigaction = passOn; action.sa_flags = SA_SIGINFO;
      if (getenv("HANDLER")) sigaction(SIGSEGV, &action, &before);
      show<<<1, 1>>>((char*)8); SHOW(cudaDeviceSynchronize()); cudaDeviceReset();
      show<<<1, 1>>>(nullptr); SHOW(cudaDeviceSynchronize());
      cudaLaunchHostFunc(0, [](void* p) { *(volatile int*)p = 1; }, nullptr); cudaDeviceSynchronize();)");
  const std::string errors = "cudaErrorIllegalAddress\ncudaErrorIllegalAddress\n(null)cudaSuccess\n";
  for (const std::string path : {"auto", "general", "scalar"}) {
    const Outcome outcome = run("SCALE_EXCEPTIONS=2 SCALE_HOST_PATH=" + path + " ./a.out");
    EXPECT_EQ(outcome.out, errors);
    EXPECT_EQ(outcome.status, 128 + SIGSEGV);
    EXPECT_THAT(outcome.err, HasSubstr("block [3,0,0] of poke(int*) accessed 0x10"));
  }
  const Outcome handled = run("HANDLER=1 ./a.out");
  EXPECT_EQ(handled.out, errors + "mine\n");
  EXPECT_EQ(handled.status, 128 + SIGSEGV);
}

TEST_F(Runtime, AWildPointerIsTracedToItsBlockAmongThoseThatRunAsOne) {
  buildProgram(R"(__global__ void fill(int* p, long far) {
        long row = blockIdx.x * blockDim.x + threadIdx.x, column = blockIdx.y * blockDim.y + threadIdx.y;
        p[row * 1024 + column + (row == 9 && column == 83 ? far : 0)] = 1;
      })",
               R"(int* p; cudaMalloc(&p, 1 << 20);
      fill<<<dim3(4, 64), dim3(4, 16)>>>(p, 1L << 50); SHOW(cudaDeviceSynchronize());)");
  EXPECT_THAT(run("SCALE_EXCEPTIONS=2 ./a.out").err, HasSubstr("block [2,5,0] of fill(int*, long) accessed"));
}

TEST_F(Runtime, StaleAndForeignHandlesAreRefused) {
  buildProgram("__global__ void k() {}", R"(
    cudaStream_t stream, newer; cudaEvent_t event; float time;
    cudaStreamCreate(&stream); cudaStreamDestroy(stream); cudaStreamCreate(&newer); cudaEventCreate(&event);
    SHOW(cudaStreamSynchronize(stream));
    SHOW(cudaStreamDestroy(stream));
    SHOW(cudaStreamDestroy(0));
    SHOW(cudaStreamQuery((cudaStream_t)event));
    SHOW(cudaEventRecord((cudaEvent_t)&time));
    SHOW(cudaFreeArray((cudaArray_t)newer));
    cudaGetLastError();
    k<<<1, 1, 0, stream>>>();
    SHOW(cudaGetLastError());)");
  EXPECT_EQ(output("./a.out | uniq -c | xargs"), "7 cudaErrorInvalidResourceHandle\n");
}

TEST_F(Runtime, AResetRecoversFromEachKindOfFault) {
  buildProgram(
      R"(__device__ int deep(int n) { volatile int pad[8]; pad[n % 8] = n; return n ? deep(n - 1) * 3 + pad[1] : 0; }
           __global__ void overflow(int n) { if (deep(n) == 12345) printf("?"); }
           __global__ void deadlock() { if (threadIdx.x == 0) __syncwarp(); else printf("%d", __shfl_sync(~0u, 1, 0)); }
           __global__ void leaveSpinner(volatile int* p) { if (blockIdx.x == 1) __trap(); while (*p == 0) {} }
           __global__ void fine() { printf("fine\n"); })",
      R"(overflow<<<1, 2>>>(10000000); fine<<<1, 1>>>(); SHOW(cudaDeviceSynchronize()); cudaDeviceReset();
           deadlock<<<1, 2>>>(); SHOW(cudaDeviceSynchronize()); cudaDeviceReset();
           int* p; cudaMallocManaged(&p, 4); *p = 0;
           leaveSpinner<<<2, 1>>>(p); SHOW(cudaDeviceSynchronize()); cudaDeviceReset();
           fine<<<1, 1>>>(); SHOW(cudaDeviceSynchronize());)");
  const Outcome outcome = run("SCALE_EXCEPTIONS=2 ./a.out");
  EXPECT_EQ(outcome.out,
            "cudaErrorIllegalAddress\ncudaErrorLaunchFailure\ncudaErrorLaunchFailure\nfine\ncudaSuccess\n");
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("overflow(int) overflowed its stack"), HasSubstr("wait for each other"),
                                 HasSubstr("block [1,0,0] of leaveSpinner")));
}

TEST_F(Runtime, AStackOverflowsAtItsLimitHoweverManyLanesRecurse) {
  buildProgram(R"(__device__ int sum(int n) { return n == 0 ? 0 : 1 + sum(n - 1); }
      __device__ int padded(int n) { volatile int pad[60]; pad[n % 60] = 1; return n ? padded(n - 1) + pad[n % 60] : 0; }
      __global__ void k(int* out, int depth, int lanes, bool pad) {
        const int i = blockIdx.x * blockDim.x + threadIdx.x;
        if (i >= 64 && i < 64 + lanes) out[i] = pad ? padded(depth + i % 2) : sum(depth + i % 2);
      }
      void tryDepth(size_t limit, int depth, bool pad) {
        for (int lanes : {1, 32}) {
          int* out; cudaMallocManaged(&out, 512); cudaDeviceSetLimit(cudaLimitStackSize, limit);
          k<<<3, 32>>>(out, depth, lanes, pad);
          if (cudaDeviceSynchronize() == cudaSuccess) printf("%d ", out[64]); else printf("- ");
          cudaDeviceReset();
        }
      })",
               R"(tryDepth(1024, 4000, false); tryDepth(1024, 20000, false); tryDepth(8192, 20000, false);
      tryDepth(1024, 400, true); tryDepth(1024, 2000, true); tryDepth(16384, 2000, true);)");
  const Outcome outcome = run("SCALE_EXCEPTIONS=2 ./a.out");
  EXPECT_EQ(outcome.out, "4000 4000 - - 20000 20000 400 400 - - 2000 2000 ");
  EXPECT_THAT(outcome.err, HasSubstr("block [2,0,0] of k(int*, int, int, bool) overflowed its stack"));
}

TEST_F(Runtime, AThreadCanEndOrFailInARecursion) {
  buildProgram(R"(__device__ int f(int n, int how) {
        if (n == 0 && threadIdx.x % 8 == 1) { if (how == 0) asm volatile("exit;"); assert(how == 0); }
        return n == 0 ? 1 : f(n - 1, how) + f(n / 2, how);
      }
      __global__ void k(int* done, int how) { const int value = f(threadIdx.x % 5, how); atomicAdd(done, value > 0); })",
               R"(int* done; cudaMallocManaged(&done, 4); *done = 0;
      k<<<1, 32>>>(done, 0); cudaDeviceSynchronize(); printf("%d ", *done);
      k<<<1, 32>>>(done, 1); SHOW(cudaDeviceSynchronize());)",
               "-include cassert");
  EXPECT_EQ(output("SCALE_EXCEPTIONS=2 ./a.out 2> errors; grep -c 'thread: .*Assertion' errors"),
            "28 cudaErrorAssert\n4\n");
}

TEST_F(Runtime, LaunchBlockingReportsAFaultAtItsLaunch) {
  buildProgram("__global__ void k() { __trap(); }", "k<<<1, 1>>>(); SHOW(cudaGetLastError());");
  EXPECT_EQ(output("./a.out; CUDA_LAUNCH_BLOCKING=1 ./a.out"), "cudaSuccess\ncudaErrorLaunchFailure\n");
}

TEST_F(Runtime, ACallbackMayNotCallCuda) {
  buildProgram("", "cudaLaunchHostFunc(0, [](void*) { SHOW(cudaDeviceSynchronize()); }, 0); cudaDeviceSynchronize();");
  EXPECT_EQ(output("./a.out"), "cudaErrorNotPermitted\n");
}

TEST_F(Runtime, CallsWorkAroundMainAndExitDoesNotWaitForKernels) {
  buildProgram(R"(__global__ void forever(volatile int* p) { while (*p == 0) {} }
           __global__ void say(int n) { printf("%d\n", n); }
           struct Early {
             Early() { say<<<1, 1>>>(1); SHOW(cudaDeviceSynchronize()); }
             ~Early() { say<<<1, 1>>>(2); SHOW(cudaStreamSynchronize(0)); }
           } early;)",
               R"(int* p; cudaStream_t stream;
           cudaMallocManaged(&p, 4); *p = 0;
           cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
           forever<<<4, 4, 0, stream>>>(p);)");
  EXPECT_EQ(output("timeout 60 ./a.out"), "1\ncudaSuccess\n2\ncudaSuccess\n");
}

TEST_F(Runtime, ALibraryWithKernelsCanBeLoadedAndUnloadedAgainAndAgain) {
  write("part.cu", R"(__device__ int count = VALUE; __global__ void bump() { ++count; }
    extern "C" int next() { int n = 0; bump<<<1, 1>>>(); cudaMemcpyFromSymbol(&n, count, sizeof n); return n; })");
  write("main.c", R"(#include <dlfcn.h>
    #include <stdio.h>
    int main(int argc, char** argv) {
      for (int i = 1; i < argc; ++i) { void* part = dlopen(argv[i], RTLD_NOW); printf("%d ", ((int (*)(void))dlsym(part, "next"))()); dlclose(part); }
    })");
  EXPECT_EQ(output("for n in 10 20; do nvcc -shared -Xcompiler -fPIC -DVALUE=$n part.cu -o $n.so; done; gcc main.c; "
                   "./a.out ./10.so ./20.so ./10.so"),
            "11 21 11 ");
}

TEST_F(Runtime, InteropFindsAGlThatTheProgramOpenedPrivately) {
  buildProgram(
      R"(#include <EGL/egl.h>
                  #include <cuda_gl_interop.h>
                  #include <dlfcn.h>
                  #define CALL(name) ((long (*)(...))find(#name)))",
      R"(auto find = (void* (*)(const char*))dlsym(dlopen("libEGL.so.1", RTLD_NOW | RTLD_LOCAL), "eglGetProcAddress");
                  const long display = CALL(eglGetPlatformDisplay)(0x31DD, nullptr, nullptr);
                  CALL(eglInitialize)(display, nullptr, nullptr); CALL(eglBindAPI)(EGL_OPENGL_API);
                  CALL(eglMakeCurrent)(display, nullptr, nullptr, CALL(eglCreateContext)(display, nullptr, nullptr, nullptr));
                  CALL(glBindBuffer)(GL_ARRAY_BUFFER, 1); CALL(glBufferData)(GL_ARRAY_BUFFER, 3L, "ok", GL_STATIC_DRAW);
                  void* pointer; char text[3] = "";
                  cudaGLRegisterBufferObject(1); cudaGLMapBufferObject(&pointer, 1);
                  cudaMemcpy(text, pointer, 3, cudaMemcpyDeviceToHost); puts(text);)");
  EXPECT_EQ(output("./a.out"), "ok\n");
}

TEST_F(Runtime, AnIndexThatWrapsBetweenActiveLanesIsFollowed) {
  buildProgram("__global__ void k(char* bytes, unsigned start) { ++bytes[start + threadIdx.x]; }", R"(
    char* bytes; const size_t size = size_t{1} << 32;
    if (cudaMallocManaged(&bytes, size + 64) != cudaSuccess) return 77;
    k<<<1, 32>>>(bytes, -5u); cudaDeviceSynchronize();
    printf("%d %d %d %d %d", bytes[size - 5], bytes[size - 1], bytes[size], bytes[0], bytes[26]);)");
  const Outcome outcome = run("./a.out");
  if (outcome.status == 77) GTEST_SKIP() << "this machine has less than 4 GiB of memory";
  EXPECT_EQ(outcome.out, "1 1 0 1 1");
}

TEST_F(Runtime, VolatileSharedMemoryPassesAlongAWarpAsOnOlderGpus) {
  buildProgram(R"(__global__ void sum() {
             __shared__ volatile int s[64];
             const int t = threadIdx.x;
             s[t] = t; __syncthreads();
             if (t < 32) for (int d = 32; d > 0; d /= 2) s[t] += s[t + d];
             if (t == 0) printf("%d", s[0]);
           })",
               "sum<<<1, 64>>>(); cudaDeviceSynchronize();");
  EXPECT_EQ(output("./a.out"), "2016");
}

}  // namespace
}  // namespace vernier::tests
