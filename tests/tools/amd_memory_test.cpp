// Host, managed and shared memory on machines that differ in what their bus and their driver can do.

#include "tests/tools/simulated.h"

namespace vernier::tests {
namespace {

using testing::ElementsAre;

class AmdMemory : public OnSimulatedGpu {
 protected:
  void build(const std::string& kernels, const std::string& main) const {
    buildProgram(kernels, main, "-w -lcuda -arch=" + GetParam());
  }
  Outcome runOn(const std::string& machine, const std::string& variables = "") const {
    return run(simulated(machine) + "SCALE_DEVICE=amd SCALE_EXCEPTIONS=2 " + variables + " ./a.out");
  }

  /// In whole MiB: by kernels, moved to VRAM, moved back, and bound to each CPU.
  static std::vector<uint64_t> countsIn(const Outcome& outcome) {
    const size_t start = outcome.err.find("amdsim: bytes");
    EXPECT_NE(start, std::string::npos) << outcome.err;
    std::vector<uint64_t> counts;
    for (const std::string& word : splitList(outcome.err.substr(start), " \n")) {
      if (std::isdigit(word.front()) != 0) counts.push_back(std::stoull(word) >> 20);
    }
    return counts;
  }

  static bool hasRocr6() { return GetParam() != "gfx1030" && !GetParam().starts_with("gfx90"); }
};
FOR_SIMULATED_GPUS(AmdMemory);

TEST_P(AmdMemory, WithoutPcieAtomicsKernelsStillPrintAndFail) {
  build(R"(#include <cassert>
           __global__ void say() { printf("%d\n", threadIdx.x); }
           __global__ void check() { assert(threadIdx.x != 5); }
           __global__ void trap() { __trap(); })",
        R"(say<<<1, 2>>>(); SHOW(cudaDeviceSynchronize());
           check<<<1, 9>>>(); SHOW(cudaDeviceSynchronize()); cudaDeviceReset();
           trap<<<3, 9>>>(); SHOW(cudaDeviceSynchronize());)");
  const Outcome outcome = runOn("--no-pcie-atomics");
  EXPECT_EQ(outcome.out, "0\n1\ncudaSuccess\ncudaErrorAssert\ncudaErrorLaunchFailure\n");
  EXPECT_THAT(outcome.err, HasSubstr("thread: [5,0,0] Assertion `threadIdx.x != 5` failed"));
}

TEST_P(AmdMemory, AnAtomicThatTheBusWouldLoseIsAnError) {
  build(R"(__global__ void add(int* p) { atomicAdd(p, 1); }
           __global__ void raise(int* p) { atomicMax(p, threadIdx.x + 1); })",
        R"(for (const auto kernel : {add, raise}) {
             int* places[3]; cudaMalloc(&places[0], 4); cudaMallocManaged(&places[1], 4); cudaMallocHost(&places[2], 4);
             for (int* place : places) {
               int value = 0; cudaMemset(place, 0, 4); kernel<<<1, 7>>>(place);
               const int error = cudaMemcpy(&value, place, 4, cudaMemcpyDefault); printf("%d ", error ? error : value);
             }
             cudaDeviceReset();
           })");
  EXPECT_EQ(runOn("").out, "7 7 7 7 7 7 ");
  EXPECT_EQ(runOn("--no-svm").out, "7 7 7 7 7 7 ");
  const Outcome outcome = runOn("--no-pcie-atomics");
  EXPECT_EQ(outcome.out, "7 7 801 7 7 801 ");
  EXPECT_THAT(outcome.err, ContainsRegex("raise.* did an atomic .* no PCIe atomics"));
}

TEST_P(AmdMemory, AtomicsAreRightAmongMoreHostRangesThanAKernelIsGiven) {
  build("__global__ void raise(int** places) { atomicMax(places[blockIdx.x * 50 + threadIdx.x], 5); }",
        R"(int **places, *own; cudaMallocHost(&places, 700 * 8); cudaMalloc(&own, 4); cudaMemset(own, 0, 4);
           int* pages = (int*)calloc(700, 16384);
           for (int i = 0; i < 700; ++i) { places[i] = pages + 4096 * i; cudaHostRegister(places[i], 4, 0); }
           places[0] = own; raise<<<14, 50>>>(places);
           int sum = 0; cudaMemcpy(&sum, own, 4, cudaMemcpyDefault);
           for (int i = 1; i < 700; ++i) sum += *places[i];
           printf("%d", sum);)");
  EXPECT_EQ(runOn("").out, "3500");
}

TEST_P(AmdMemory, TheHostAndAKernelTakeTurnsOnEveryMachine) {
  build(R"(__global__ void raise(int* p) { for (int i = 1; i <= 2000; ++i) atomicMax(p + threadIdx.x, i); }
           __global__ void serve(volatile int* box) {
             box[0] = 1; __threadfence_system();
             while (box[1] == 0) {}
             box[2] = 2 * box[1];
           })",
        R"(for (const size_t bytes : {256, 1 << 20}) {
             int* memory; cudaMallocManaged(&memory, bytes); memset(memory, 0, bytes); volatile int* box = memory;
             if (bytes == 256) raise<<<1, 2>>>(memory + 8);
             serve<<<1, 1>>>(box);
             while (box[0] == 0) {}
             box[1] = 21; cudaDeviceSynchronize(); printf("%d %d ", box[2], box[8]);
           })");
  for (const char* machine : {"", "--no-svm", "--no-pcie-atomics", "--two-gpus"})
    EXPECT_EQ(runOn(machine).out, "42 2000 42 0 ") << machine;
}

TEST_P(AmdMemory, RegisteredMemoryKeepsItsAddressOrTheFaultSaysWhyNot) {
  build("__global__ void twice(int* p) { *p *= 2; }",
        R"(int same, *p = (int*)aligned_alloc(4096, 4096); *p = 21; cudaHostRegister(p, 4096, 0);
           cudaDeviceGetAttribute(&same, cudaDevAttrCanUseHostPointerForRegisteredMem, 0);
           twice<<<1, 1>>>(p); const int error = cudaDeviceSynchronize(); printf("%d %d %d", same, error, *p);)");
  EXPECT_EQ(runOn("").out, "1 0 42");
  const Outcome outcome = runOn("--no-svm");
  EXPECT_EQ(outcome.out, "0 700 21");
  EXPECT_THAT(outcome.err, HasSubstr("use the pointer from cudaHostGetDevicePointer"));
}

TEST_P(AmdMemory, ManagedMemoryCrossesTheBusOnlyWhenItHasTo) {
  // A thread touches one word of each line, which is all that a cache counts.
  build(R"(#include <string>
           __global__ void sweep(int* p, bool does) { if (does) ++p[16 * (blockIdx.x * 256 + threadIdx.x)]; })",
        R"(const std::string how = getenv("HOW"); const size_t bytes = size_t(atoi(getenv("MIB"))) << 20;
           int* p; cudaMallocManaged(&p, bytes); memset(p, 0, bytes);
           if (how == "prefer-host") cudaMemAdvise(p, bytes, cudaMemAdviseSetPreferredLocation, cudaCpuDeviceId);
           if (how == "map" || how == "prefetch") cudaMemAdvise(p, bytes, cudaMemAdviseSetAccessedBy, 0);
           if (how == "prefetch") cudaMemPrefetchAsync(p, bytes, 0);
           for (int round = 0; round < 10; ++round) {
             sweep<<<bytes / 16384, 256>>>(p, true); cudaDeviceSynchronize();
             if (round == 4 && how == "touch") p[1] = 1;
             if (round == 4 && how == "send-home") cudaMemPrefetchAsync(p, bytes, cudaCpuDeviceId), cudaDeviceSynchronize();
           }
           int last; cudaMemcpy(&last, p + bytes / 4 - 16, 4, cudaMemcpyDefault); printf("%d", last);
           sweep<<<1, 1>>>(p, false); cudaDeviceSynchronize();)");
  const auto traffic = [&](const std::string& how, const std::string& variables = "") {
    const Outcome outcome = runOn("--count-bytes", "MIB=8 HOW=" + how + " " + variables);
    EXPECT_EQ(outcome.out, "10") << how;
    std::vector<uint64_t> counts = countsIn(outcome);
    counts.resize(3);
    return counts;
  };
  // Reading the result brings 2 MiB back, which go to VRAM again before the next kernel.
  EXPECT_THAT(traffic("plainly"), ElementsAre(0, 10, 2));
  EXPECT_THAT(traffic("touch"), ElementsAre(0, 12, 4));
  EXPECT_THAT(traffic("send-home"), ElementsAre(0, 18, 10));
  EXPECT_THAT(traffic("prefer-host"), ElementsAre(80, 0, 0));
  EXPECT_THAT(traffic("map"), ElementsAre(80, 0, 0));
  EXPECT_THAT(traffic("prefetch"), ElementsAre(0, 8, 2));
  if (GetParam() != "gfx90a") return;
  // Only what a kernel touches moves.
  EXPECT_THAT(traffic("plainly", "HSA_XNACK=1"), ElementsAre(0, 8, 2));
  EXPECT_THAT(traffic("prefer-host", "HSA_XNACK=1"), ElementsAre(80, 0, 0));
}

TEST_P(AmdMemory, PinnedMemoryIsNearItsGpuAndCanFillBothNodes) {
  build("#include <cuda.h>\n__global__ void put(char* p) { *p = 7; }",
        R"(if (void* large; getenv("LARGE")) return cudaMallocHost(&large, 600 << 20);
           for (const int device : {0, 0, 1}) {
             const size_t bytes = device == 0 ? 300 << 20 : 100 << 20; char* p; int node; cudaSetDevice(device);
             cuDeviceGetAttribute(&node, CU_DEVICE_ATTRIBUTE_HOST_NUMA_ID, device);
             if (cudaMallocHost(&p, bytes) != cudaSuccess) return 1;
             put<<<1, 1>>>(p + bytes - 1); cudaDeviceSynchronize(); printf("%d %d ", node, p[bytes - 1]);
           })");
  const Outcome outcome = runOn("--two-cpus --two-gpus --count-bytes");
  EXPECT_EQ(outcome.out, "1 7 1 7 0 7 ");
  const std::vector<uint64_t> counts = countsIn(outcome);
  ASSERT_EQ(counts.size(), 5U);
  EXPECT_THAT(counts[3], AllOf(testing::Ge(100U), testing::Lt(300U)));
  EXPECT_GE(counts[4], 600U);
  EXPECT_EQ(runOn("--two-cpus", "LARGE=1").status, 0);
}

TEST_P(AmdMemory, AnotherProcessOpensMemoryOrRocrIsSaidToBeTooOld) {
  build(R"(#include <cuda.h>
           #include <sys/wait.h>
           #include <unistd.h>
           __global__ void add(int* p, int n) { *p += n; })",
        R"(int down[2]; pipe(down); cudaIpcMemHandle_t handles[2]; int *first, *p, value = 40;
           if (fork() == 0) {
             close(down[1]);
             if (read(down[0], handles, sizeof handles) <= 0) return 0;
             SHOW(cudaIpcOpenMemHandle((void**)&p, handles[0], 1));
             add<<<1, 1>>>(p, 2); SHOW(cudaIpcCloseMemHandle(p));
             SHOW(cudaIpcOpenMemHandle((void**)&p, handles[1], 1)); return 0;
           }
           cudaMalloc(&first, 5 << 20); cudaMalloc(&p, 4); cudaMalloc(&p, 4); cudaMemcpy(p, &value, 4, cudaMemcpyDefault);
           if (const cudaError_t error = cudaIpcGetMemHandle(&handles[0], p)) {
             CUdeviceptr start; SHOW(error); printf("%d", cuMemAddressReserve(&start, 2 << 20, 0, 0, 0)); return 0;
           }
           cudaIpcGetMemHandle(&handles[1], first); cudaFree(first);
           cudaDeviceSynchronize(); write(down[1], handles, sizeof handles); wait(nullptr);
           cudaMemcpy(&value, p, 4, cudaMemcpyDefault); printf("%d", value);)");
  const Outcome outcome = runOn("");
  if (hasRocr6()) {
    EXPECT_EQ(outcome.out, "cudaSuccess\ncudaSuccess\ncudaErrorInvalidResourceHandle\n42") << outcome.err;
  } else {
    EXPECT_EQ(outcome.out, "cudaErrorNotSupported\n801");
    EXPECT_THAT(outcome.err, ContainsRegex("between processes.*ROCr 5.6.*virtual memory management.*ROCr 5.6"));
  }
}

}  // namespace
}  // namespace vernier::tests
