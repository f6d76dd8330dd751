// What a device says of its limits and its clocks is true.

#include <chrono>
#include <thread>

#include "support.h"

namespace {

using testing::Each;

/// Votes while every byte is in use, and counts the threads that then find their bytes intact.
__device__ void fillAndVote(unsigned char* bytes, int size, int* intactThreads) {
  for (int index = threadIdx.x; index < size; index += blockDim.x) bytes[index] = scramble(index);
  const int thirds = __syncthreads_count(threadIdx.x % 3 == 0);
  __syncthreads_or(threadIdx.x == 5);
  bool intact = thirds == 32;
  for (int index = size - 1 - threadIdx.x; index >= 0; index -= blockDim.x)
    intact = intact && bytes[index] == static_cast<unsigned char>(scramble(index));
  const int count = __syncthreads_count(intact);
  if (threadIdx.x == 0) intactThreads[blockIdx.x] = count;
}

__global__ void fillDynamic(int size, int* intactThreads) {
  extern __shared__ unsigned char dynamicBytes[];
  fillAndVote(dynamicBytes, size, intactThreads);
}

__global__ void fillBesideStatic(int size, int* intactThreads) {
  extern __shared__ float4 dynamicVectors[];
  __shared__ int first[5];
  __shared__ char second[17];
  if (threadIdx.x < 5) first[threadIdx.x] = 100 + threadIdx.x;
  if (threadIdx.x < 17) second[threadIdx.x] = threadIdx.x;
  fillAndVote(reinterpret_cast<unsigned char*>(dynamicVectors), size, intactThreads);
  __syncthreads();
  if (first[threadIdx.x % 5] != 100 + threadIdx.x % 5 || second[threadIdx.x % 17] != threadIdx.x % 17)
    intactThreads[blockIdx.x] = -1;
}

void expectAllSharedMemoryUsable(void (*kernel)(int, int*)) {
  int most = 0;
  cudaFuncAttributes attributes;
  ASSERT_CUDA(cudaDeviceGetAttribute(&most, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0));
  ASSERT_CUDA(cudaFuncGetAttributes(&attributes, kernel));
  const int size = most - static_cast<int>(attributes.sharedSizeBytes);
  EXPECT_FAILS(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, size + 1),
               cudaErrorInvalidValue);
  ASSERT_CUDA(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, size));
  for (const int used : {0, 3, size}) {
    const DeviceArray<int> intactThreads(2);
    kernel<<<2, 96, used>>>(used, intactThreads);
    EXPECT_THAT(intactThreads.read(), Each(96)) << used;
  }
}

TEST(Limits, AKernelThatVotesCanHaveAllSharedMemory) {
  cudaFuncAttributes attributes;
  ASSERT_CUDA(cudaFuncGetAttributes(&attributes, fillDynamic));
  EXPECT_EQ(attributes.sharedSizeBytes, 0U);
  expectAllSharedMemoryUsable(fillDynamic);
}

TEST(Limits, WhatStaticSharedMemoryLeavesCanBeDynamic) { expectAllSharedMemoryUsable(fillBesideStatic); }

constexpr int kFrameWords = 1024;

__device__ __noinline__ int descend(int depth) {
  volatile int frame[kFrameWords];
  for (int index = 0; index < kFrameWords; index += 64) frame[index] = depth;
  const int below = depth > 1 ? descend(depth - 1) : 0;
  return below + frame[below % 16 * 64];
}
DEVICE_FUNCTION(Descend, int, int, descend(x));

TEST(Limits, TheStackThatIsGrantedIsThere) {
  size_t before = 0;
  ASSERT_CUDA(cudaDeviceGetLimit(&before, cudaLimitStackSize));
  for (const size_t wanted : {16 << 10, 256 << 10}) {
    size_t granted = 0;
    ASSERT_CUDA(cudaDeviceSetLimit(cudaLimitStackSize, wanted));
    ASSERT_CUDA(cudaDeviceGetLimit(&granted, cudaLimitStackSize));
    EXPECT_GE(granted, std::min<size_t>(wanted, 64 << 10));
    const int depth = static_cast<int>(granted / (kFrameWords * sizeof(int))) - 1;
    EXPECT_THAT(Descend::of({depth}), Each(depth * (depth + 1) / 2));
  }
  EXPECT_CUDA(cudaDeviceSetLimit(cudaLimitStackSize, before));
}

__global__ void readClocks(long long* clocks) {
  clocks[0] = clock64();
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(clocks[1]));
}

/// The two kernels lie between the host's readings, however long anything takes.
TEST(Limits, ClocksCountAtTheReportedRateAndInNanoseconds) {
  int kilohertz = 0;
  ASSERT_CUDA(cudaDeviceGetAttribute(&kilohertz, cudaDevAttrClockRate, 0));
  const DeviceArray<long long> clocks(4);
  const auto now = [] {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
  };
  const auto readInto = [&](int index) {
    const double before = now();
    readClocks<<<1, 1>>>(clocks.data() + index);
    EXPECT_CUDA(cudaDeviceSynchronize());
    return std::pair(before, now());
  };
  // The first launch loads the kernel.
  readInto(0);
  const auto first = readInto(0);
  std::this_thread::sleep_for(std::chrono::milliseconds(50));
  const auto second = readInto(2);
  const auto isBetween = testing::AllOf(testing::Gt(0.9 * (second.first - first.second)),
                                        testing::Lt(1.1 * (second.second - first.first)));
  const std::vector<long long> read = clocks.read();
  EXPECT_THAT(static_cast<double>(read[2] - read[0]) / kilohertz / 1e3, isBetween);
  EXPECT_THAT(static_cast<double>(read[3] - read[1]) / 1e9, isBetween);
}

}  // namespace
