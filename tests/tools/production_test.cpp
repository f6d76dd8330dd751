// Exceptions, leak checks, the allocation registry and device faults, on each kind of device.

#include "tests/tools/simulated.h"

namespace vernier::tests {
namespace {

using testing::StartsWith;

constexpr int kAborted = 128 + 6;

class Production : public OnEachDevice {};
FOR_EACH_DEVICE(Production);

TEST_P(Production, AFailureIsReturnedPrintedOrThrownWithItsSentence) {
  build("__global__ void k() {}", R"(char* p; cudaMalloc(&p, 4000); scale::setLabel(p + 1, "temperature");
    static char host[4096];
    if (getenv("OFF")) scale::Exception::setMode(scale::ExceptionMode::OFF);
    try { SHOW(cudaMemcpy(p, host, 4096, cudaMemcpyDefault)); }
    catch (const scale::Exception& e) { printf("caught %d %s\n", e.code(), e.what()); }
    puts(scale::Exception::last()->what()); SHOW(cudaPeekAtLastError()); SHOW(cudaGetLastError());
    printf("%d\n", scale::Exception::last().has_value());
    try { k<<<1, 2000>>>(); } catch (const std::exception& e) { puts(e.what()); })");
  const std::string sentence =
      "cudaMemcpy: 4096 bytes at 0x[0-9a-f]+ run 96 bytes past the end of 'temperature' \\(4000 bytes\\)[^\n]*\n";
  const std::string rest = sentence + "cudaErrorInvalidValue\ncudaErrorInvalidValue\n0\n";
  for (const char* variables : {"", "SCALE_EXCEPTIONS=1 OFF=1"}) {
    const Outcome off = runWith(variables);
    EXPECT_THAT(off.out, testing::MatchesRegex("cudaErrorInvalidValue\n" + rest));
    EXPECT_EQ(off.err, "");
  }
  EXPECT_THAT(runWith("SCALE_EXCEPTIONS=2").err,
              testing::MatchesRegex("vernier: error: " + sentence + "vernier: error: cudaLaunchKernel[^\n]*\n"));
  EXPECT_THAT(runWith("SCALE_EXCEPTIONS=1").out,
              testing::MatchesRegex("caught 1 " + sentence + rest + "cudaLaunchKernel: blockDim.x is 2000.*1024.*"));
}

TEST_P(Production, WhereAThrowWouldEndTheProgramTheMessageIsPrinted) {
  build(R"(#include <atomic>
           #include <thread>
           struct Bad { int device; ~Bad() { cudaSetDevice(device); } } atExit{61};
           std::atomic<bool> go;)",
        R"(cudaLaunchHostFunc(0, [](void*) { while (!go) {} cudaSetDevice(0); }, nullptr);
           SHOW(cudaStreamQuery(0)); go = true; cudaDeviceSynchronize();
           try { Bad unwinding{62}; throw 1; } catch (int) {}
           std::thread([] { thread_local Bad ending{63}; }).join();
           atexit([] { cudaSetDevice(64); });
           if (getenv("UNCAUGHT")) { std::set_terminate([] { _Exit(9); }); cudaSetDevice(65); })");
  const Outcome outcome = runWith("SCALE_EXCEPTIONS=1");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.out, "cudaErrorNotReady\n");
  EXPECT_THAT(outcome.err, ContainsRegex("callback may not.*device 62.*device 63.*device 64.*device 61"));
  const Outcome uncaught = runWith("SCALE_EXCEPTIONS=1 UNCAUGHT=1");
  EXPECT_EQ(uncaught.status, 9);
  EXPECT_THAT(uncaught.err, HasSubstr("uncaught: cudaSetDevice: there is no device 65"));
}

TEST_P(Production, LeaksAreListedWithTheirCallersAndStopTheProgram) {
  build(R"(struct Owner { cudaEvent_t e; Owner() { cudaEventCreate(&e); } ~Owner() { cudaEventDestroy(e); } } owner;)",
        R"(cudaEvent_t event; cudaStream_t stream; float* memory; cudaStreamSynchronize(cudaStreamPerThread);
           if (getenv("QUIET")) scale::setLeakDetection(false);
           if (getenv("OBJECTS")) cudaEventCreate(&event, cudaEventDisableTiming);
           if (getenv("OBJECTS")) { cudaStreamCreate(&stream); cudaGraph_t g; cudaGraphNode_t n; cudaGraphCreate(&g, 0); cudaGraphAddEmptyNode(&n, g, 0, 0); }
           if (getenv("MEMORY")) { cudaMalloc(&memory, 100); scale::setLabel(memory, "field"); }
           printf("done");)",
        "-g");
  const Outcome clean = runWith("SCALE_DETECT_LEAKS=1 SCALE_REGISTRY=error");
  EXPECT_EQ(clean.status, 0);
  EXPECT_THAT(clean.err, AllOf(ContainsRegex("Free events: 1 / 1 \\[capacity: [0-9]+\\]\\. 0 leaked\\."),
                               ContainsRegex("Free streams: 0 / 0 "), HasSubstr("Free graphics resources: 0 / 0")));

  const Outcome objects = runWith("SCALE_DETECT_LEAKS=1 OBJECTS=1");
  EXPECT_EQ(objects.status, kAborted);
  EXPECT_EQ(objects.out, "done");
  EXPECT_THAT(objects.err,
              AllOf(ContainsRegex(
                        "Free events: 1 / 2 [^\n]* 1 leaked.\n[^\n]*cudaEventCreateWithFlags at [^\n]*a.cu:6 in main"),
                    ContainsRegex("a stream, from cudaStreamCreate at [^\n]*a.cu:7")));
  EXPECT_THAT(objects.err, ContainsRegex("Free nodes: 0 / 1 .*cudaGraphAddEmptyNode.*Free graphs: 0 / 1 "));
  EXPECT_EQ(runWith("OBJECTS=1").err, "");
  EXPECT_EQ(runWith("SCALE_DETECT_LEAKS=1 OBJECTS=1 QUIET=1").status, 0);

  const Outcome memory = runWith("SCALE_DETECT_LEAKS=1 MEMORY=1");
  EXPECT_EQ(memory.status, 0);
  EXPECT_THAT(memory.err, ContainsRegex("'field' \\(100 bytes\\), from cudaMalloc at [^\n]*a.cu:8"));
  EXPECT_EQ(runWith("SCALE_DETECT_LEAKS=1 MEMORY=1 SCALE_REGISTRY=error").status, kAborted);
}

TEST_P(Production, WhatALibrarysDestructorFreesIsNoLeak) {
  write("part.cu",
        "struct Owner { cudaEvent_t e; Owner() { cudaEventCreate(&e); } ~Owner() { cudaEventDestroy(e); } } o;");
  output("nvcc -shared -Xcompiler -fPIC part.cu -o libpart.so");
  build("", "cudaFree(0);", "-Xlinker --no-as-needed,-rpath,. -L. -lpart");
  const Outcome outcome = runWith("SCALE_DETECT_LEAKS=1");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("Free events: 1 / 1"));
}

TEST_P(Production, ABadFreeFreesNothingAndIsAsLoudAsAskedFor) {
  build("", R"(char *stale, *newer; int foreign;
    for (size_t bytes : {256, 1 << 20, 96 << 20}) {
      cudaMalloc(&stale, bytes); scale::setLabel(stale, "old"); cudaFree(stale); cudaMalloc(&newer, bytes);
      for (void* bad : {(void*)stale, (void*)(newer + 8), (void*)&foreign}) printf("%d", cudaFree(bad));
      printf("%d%d", cudaFreeHost(newer), scale::liveAllocations().bytes == bytes); printf("%d ", cudaFree(newer));
    }
    printf("%zu", scale::liveAllocations().count);)");
  const Outcome warned = runWith("");
  EXPECT_EQ(warned.out, "111110 111110 111110 0");
  EXPECT_THAT(warned.err, AllOf(HasSubstr("was 'old' (256 bytes), which has been freed already"),
                                HasSubstr("is 8 bytes into device memory (256 bytes)")));
  const Outcome quiet = runWith("SCALE_REGISTRY=off");
  EXPECT_EQ(quiet.out + quiet.err, warned.out);
  EXPECT_EQ(runWith("SCALE_REGISTRY=error").status, kAborted);
}

TEST_P(Production, FreedMemoryCountsAsFreeAndItsAddressComesBack) {
  build("#include <set>", R"(size_t before, after; void* p; std::set<void*> seen;
    cudaMalloc(&p, 1); cudaFree(p); cudaMemGetInfo(&before, nullptr);
    for (int round = 0; round < 5000; ++round) { cudaMalloc(&p, 4096); seen.insert(p); cudaFree(p); }
    cudaMemGetInfo(&after, nullptr); printf("%d %d", before == after, seen.size() > 1000 && seen.size() < 2500);
    cudaMallocHost(&p, 12); scale::setLabel(p, "staging"); scale::reportAllocations();)");
  const Outcome outcome = runWith("");
  EXPECT_EQ(outcome.out, "1 1");
  EXPECT_THAT(outcome.err, AllOf(StartsWith("Live allocations: 1 (12 bytes)"), HasSubstr("'staging' (12 bytes)")));
}

TEST_P(Production, AResetRestoresVariablesAndTheHeapCanBeSizedUntilItIsUsed) {
  build(R"(__device__ int plain = 3; __managed__ int managed[2] = {4}; __managed__ int* pointing = &plain;
           __global__ void change() { managed[1] += ++managed[0] + ++*pointing; }
           __global__ void allocate() { void* volatile block = malloc(20 << 20); managed[0] = block != nullptr; })",
        R"(for (int round = 0; round < 2; ++round) {
             printf("%d %d ", managed[0], managed[1]); change<<<1, 1>>>(); cudaDeviceSynchronize();
             printf("%d ", managed[1]); SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 32 << 20));
             allocate<<<1, 1>>>(); cudaDeviceSynchronize(); printf("%d\n", managed[0]); cudaDeviceReset(); })");
  for (const char* variables : {"", "CUDA_MODULE_LOADING=EAGER"})
    EXPECT_EQ(runWith(variables).out, "4 0 9 cudaSuccess\n1\n4 0 9 cudaSuccess\n1\n") << variables;
}

TEST_P(Production, AFaultNamesItsBlockAndLineAndAResetRecovers) {
  build(R"(#include <cassert>
           __global__ void check(int x) { assert(x != 1);
             assert(blockIdx.x != x || threadIdx.y != 2 || threadIdx.z != 3 || threadIdx.x != 4); }
           __global__ void trap() { if (blockIdx.z == 2 && threadIdx.x == 40) __trap(); __syncthreads(); }
           __global__ void draw(cudaSurfaceObject_t s) { surf2Dwrite(1, s, 4 * blockIdx.y, 0); }
           void report() { cudaDeviceSynchronize(); puts(scale::Exception::last()->what()); void* p; SHOW(cudaMalloc(&p, 1)); cudaDeviceReset(); })",
        R"(check<<<3, dim3(5, 3, 4)>>>(2); report();
           trap<<<dim3(1, 1, 3), 64>>>(); report();
           cudaResourceDesc resource = {}; cudaSurfaceObject_t surface; const auto format = cudaCreateChannelDesc<int>();
           cudaMallocArray(&resource.res.array.array, &format, 5, 1); cudaCreateSurfaceObject(&surface, &resource);
           draw<<<dim3(1, 6), 1>>>(surface); report();
           check<<<1, 1>>>(0); SHOW(cudaDeviceSynchronize());)");
  const Outcome outcome = runWith("");
  EXPECT_EQ(
      outcome.out,
      "cudaDeviceSynchronize: block [2,0,0] of check(int) failed an assertion at a.cu:5: blockIdx.x != x || "
      "threadIdx.y != 2 || threadIdx.z != 3 || threadIdx.x != 4 (cudaErrorAssert)\ncudaErrorAssert\n"
      "cudaDeviceSynchronize: block [0,0,2] of trap() trapped at a.cu:6 (cudaErrorLaunchFailure)\n"
      "cudaErrorLaunchFailure\ncudaDeviceSynchronize: block [0,5,0] of draw(unsigned long long) accessed a surface "
      "out of bounds at a.cu:7 (cudaErrorIllegalAddress)\ncudaErrorIllegalAddress\ncudaSuccess\n");
  EXPECT_THAT(outcome.err, StartsWith("a.cu:5: void check(int): block: [2,0,0], thread: [4,2,3] Assertion `blockIdx"));
}

TEST_P(Production, ABlockPastSixteenBitsAndAnAssertionOfRunTimeTextAreReported) {
  build(R"(#include <cassert>
           __global__ void far() { assert(blockIdx.x != 70001); }
           __global__ void dynamic(const char* text) { __assert_fail(text, "made.up", 7, "f"); })",
        R"(far<<<70002, 1>>>(); cudaDeviceSynchronize(); cudaDeviceReset();
           char* text; cudaMallocManaged(&text, 8); strcpy(text, "x < y"); dynamic<<<1, 1>>>(text); cudaDeviceSynchronize();)");
  EXPECT_THAT(runWith("SCALE_EXCEPTIONS=2").err,
              AllOf(HasSubstr("block [70001,0,0] of far()"),
                    HasSubstr("made.up:7: f: block: [0,0,0], thread: [0,0,0] Assertion `x < y` failed.")));
}

TEST_P(Production, TheHeatSampleShowsTheChecks) {
  const std::string heat = onDevice() + R"("$TOOLKIT/samples/heat")";
  EXPECT_THAT(output(heat), AllOf(HasSubstr(onHost() ? "on the CPU" : "on a GPU"), HasSubstr("Largest error")));
  const Outcome required = run(heat + " --require-device");
  EXPECT_EQ(required.status, onHost() ? 1 : 0);
  EXPECT_EQ(required.err.find("cudaErrorNoDevice") != std::string::npos, onHost());
  const Outcome freed = run(heat + " --double-free");
  EXPECT_EQ(freed.status, kAborted);
  EXPECT_THAT(freed.err, HasSubstr("'temperature' (16384 bytes), which has been freed already"));
}

}  // namespace
}  // namespace vernier::tests
