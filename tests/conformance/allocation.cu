// Memory pools, managed variables and advice, and malloc in kernels.

#include <algorithm>

#include "gate.h"
#include "support.h"

__managed__ int managedCount = 5;
__device__ __managed__ float managedTable[4] = {1, 2, 3, 4};

namespace {

using testing::Each;

__global__ void setTo(int* values, int value) { values[threadIdx.x] = value; }

uint64_t amountOf(cudaMemPool_t pool, cudaMemPoolAttr attribute) {
  uint64_t amount = 0;
  EXPECT_CUDA(cudaMemPoolGetAttribute(pool, attribute, &amount));
  return amount;
}

TEST(Pools, AStreamReusesWhatItFreedWithoutDisturbingEarlierWork) {
  const DeviceArray<int> results(64);
  int* first = nullptr;
  int* second = nullptr;
  ASSERT_CUDA(cudaMallocAsync(&first, 128, nullptr));
  setTo<<<1, 32>>>(first, 1);
  ASSERT_CUDA(cudaMemcpyAsync(results, first, 128, cudaMemcpyDeviceToDevice));
  ASSERT_CUDA(cudaFreeAsync(first, nullptr));
  ASSERT_CUDA(cudaMallocAsync(&second, 128, nullptr));
  EXPECT_EQ(second, first);
  setTo<<<1, 32>>>(second, 2);
  ASSERT_CUDA(cudaMemcpyAsync(results + 32, second, 128, cudaMemcpyDeviceToDevice));
  ASSERT_CUDA(cudaFree(second));
  EXPECT_EQ(results.read(), tabulate(64, [](int index) { return 1 + index / 32; }));
}

TEST(Pools, MemoryIsKeptUpToTheThresholdAndGivenBackByATrim) {
  constexpr size_t kBytes = 4 << 20;
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  cudaMemPool_t pool = nullptr;
  ASSERT_CUDA(cudaMemPoolCreate(&pool, &properties));
  for (uint64_t threshold : {uint64_t{0}, UINT64_MAX}) {
    void* memory = nullptr;
    ASSERT_CUDA(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold));
    ASSERT_CUDA(cudaMallocFromPoolAsync(&memory, kBytes, pool, nullptr));
    EXPECT_EQ(amountOf(pool, cudaMemPoolAttrUsedMemCurrent), kBytes);
    ASSERT_CUDA(cudaFreeAsync(memory, nullptr));
    ASSERT_CUDA(cudaDeviceSynchronize());
    EXPECT_EQ(amountOf(pool, cudaMemPoolAttrUsedMemCurrent), 0U);
    EXPECT_EQ(amountOf(pool, cudaMemPoolAttrReservedMemCurrent) >= kBytes, threshold != 0);
  }
  ASSERT_CUDA(cudaMemPoolTrimTo(pool, 0));
  EXPECT_EQ(amountOf(pool, cudaMemPoolAttrReservedMemCurrent), 0U);
  EXPECT_EQ(amountOf(pool, cudaMemPoolAttrUsedMemHigh), kBytes);

  cudaMemPool_t current = nullptr;
  ASSERT_CUDA(cudaDeviceSetMemPool(0, pool));
  ASSERT_CUDA(cudaMemPoolDestroy(pool));
  ASSERT_CUDA(cudaDeviceGetMemPool(&current, 0));
  ASSERT_CUDA(cudaDeviceGetDefaultMemPool(&pool, 0));
  EXPECT_EQ(current, pool);
  EXPECT_FAILS(cudaMemPoolDestroy(pool), cudaErrorInvalidValue);
}

/// Nothing that a test frees has finished before the test ends.
class BusyPool : public testing::Test {
 protected:
  static constexpr size_t kMiB = 1 << 20;

  void SetUp() override {
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location.type = cudaMemLocationTypeDevice;
    ASSERT_CUDA(cudaMemPoolCreate(&pool, &properties));
    for (cudaStream_t* each : {&stream, &other}) ASSERT_CUDA(cudaStreamCreate(each));
    gate.close(stream);
  }

  void TearDown() override {
    EXPECT_CUDA(cudaMemPoolDestroy(pool));
    gate.open();
    for (cudaStream_t each : {stream, other}) EXPECT_CUDA(cudaStreamDestroy(each));
    EXPECT_CUDA(cudaDeviceSynchronize());
  }

  char* allocate(size_t bytes, cudaStream_t in) const {
    char* memory = nullptr;
    EXPECT_CUDA(cudaMallocFromPoolAsync(reinterpret_cast<void**>(&memory), bytes, pool, in));
    return memory;
  }

  char* useAndFree(size_t bytes, cudaStream_t in) const {
    char* memory = allocate(bytes, in);
    EXPECT_CUDA(cudaMemsetAsync(memory + bytes - 1, 1, 1, in));
    EXPECT_CUDA(cudaFreeAsync(memory, in));
    return memory;
  }

  size_t mostReserved() const { return amountOf(pool, cudaMemPoolAttrReservedMemHigh); }

  const Gate gate;
  cudaMemPool_t pool = nullptr;
  cudaStream_t stream = nullptr;
  cudaStream_t other = nullptr;
};

TEST_F(BusyPool, BuffersOfManySizesShareTheMemoryOfTheLargest) {
  for (int round = 0; round < 100; ++round) useAndFree((100 - round * 37 % 100) * kMiB, stream);
  EXPECT_LE(mostReserved(), 128 * kMiB);
}

TEST_F(BusyPool, ABufferThatKeepsGrowingTakesAFewTimesItsSize) {
  for (int size = 1; size <= 100; ++size) useAndFree(size * kMiB, stream);
  EXPECT_LE(mostReserved(), 300 * kMiB);
}

TEST_F(BusyPool, FreedMemoryIsSplitAndJoinedAgain) {
  useAndFree(64 * kMiB, stream);
  std::vector<char*> parts = tabulate(16, [&](int) { return allocate(4 * kMiB, stream); });
  std::sort(parts.begin(), parts.end());
  for (int index = 1; index < 16; ++index) EXPECT_GE(parts[index], parts[index - 1] + 4 * kMiB);
  for (int index = 0; index < 16; ++index) EXPECT_CUDA(cudaFreeAsync(parts[index * 5 % 16], stream));
  useAndFree(64 * kMiB, stream);
  EXPECT_EQ(mostReserved(), 64 * kMiB);
}

TEST_F(BusyPool, AnotherStreamGetsFreedMemoryOnlyAfterWaitingForIt) {
  const char* freed = useAndFree(32 * kMiB, stream);
  char* apart = allocate(32 * kMiB, other);
  EXPECT_NE(apart, freed);
  cudaEvent_t event = nullptr;
  ASSERT_CUDA(cudaEventCreate(&event));
  ASSERT_CUDA(cudaEventRecord(event, stream));
  ASSERT_CUDA(cudaStreamWaitEvent(other, event));
  EXPECT_EQ(useAndFree(32 * kMiB, other), freed);
  EXPECT_CUDA(cudaFreeAsync(apart, other));
  EXPECT_CUDA(cudaEventDestroy(event));
}

TEST_F(BusyPool, WhatItHoldsUnusedGoesToAnAllocationThatWouldFail) {
  uint64_t threshold = UINT64_MAX;
  ASSERT_CUDA(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold));
  gate.open();
  size_t free = 0;
  size_t total = 0;
  ASSERT_CUDA(cudaMemGetInfo(&free, &total));
  useAndFree(free / 10 * 6, stream);
  useAndFree(free / 10 * 7, stream);
  ASSERT_CUDA(cudaStreamSynchronize(stream));
  void* memory = nullptr;
  EXPECT_CUDA(cudaMalloc(&memory, free / 2));
  EXPECT_CUDA(cudaFree(memory));
}

__global__ void useManaged(float* element) {
  atomicAdd(&managedCount, 1);
  managedTable[threadIdx.x] *= element == &managedTable[2] ? 10 : 0;
}

TEST(ManagedVariables, AreOneObjectForTheHostAndForKernels) {
  EXPECT_EQ(managedCount, 5);
  managedCount += 100;
  useManaged<<<1, 4>>>(&managedTable[2]);
  ASSERT_CUDA(cudaDeviceSynchronize());
  EXPECT_EQ(managedCount, 109);
  float copy[4] = {};
  ASSERT_CUDA(cudaMemcpyFromSymbol(copy, managedTable, sizeof copy));
  EXPECT_THAT(copy, testing::ElementsAre(10, 20, 30, 40));
  cudaPointerAttributes attributes{};
  ASSERT_CUDA(cudaPointerGetAttributes(&attributes, managedTable));
  EXPECT_EQ(attributes.type, cudaMemoryTypeManaged);
}

TEST(Advice, HoldsForTheRangeThatItWasGivenFor) {
  constexpr size_t kHalf = 2 << 20;
  char* memory = nullptr;
  ASSERT_CUDA(cudaMallocManaged(&memory, 2 * kHalf));
  ASSERT_CUDA(cudaMemAdvise(memory + kHalf, kHalf, cudaMemAdviseSetPreferredLocation,
                            cudaMemLocation{cudaMemLocationTypeHost, 0}));
  const auto preferred = [&](size_t offset, size_t bytes) {
    int location = 7;
    EXPECT_CUDA(cudaMemRangeGetAttribute(&location, 4, cudaMemRangeAttributePreferredLocation, memory + offset, bytes));
    return location;
  };
  EXPECT_EQ(preferred(kHalf, kHalf), cudaCpuDeviceId);
  EXPECT_EQ(preferred(0, 2 * kHalf), cudaInvalidDeviceId);
  EXPECT_CUDA(cudaFree(memory));
}

__device__ unsigned lengthFor(unsigned thread) { return 1 + scramble(thread) % (thread % 16 == 0 ? 900 : 40); }

__global__ void allocateAndMark(unsigned** blocks) {
  unsigned* block = blocks[threadInGrid()] = new unsigned[lengthFor(threadInGrid())];
  for (unsigned index = 0; index < lengthFor(threadInGrid()); ++index) block[index] = threadInGrid();
}

/// Each thread takes the block of another.
__global__ void checkAndFree(unsigned** blocks, int* wrong) {
  const unsigned owner = gridDim.x * blockDim.x - 1 - threadInGrid();
  int count = reinterpret_cast<uintptr_t>(blocks[owner]) % 16;
  for (unsigned index = 0; index < lengthFor(owner); ++index) count += blocks[owner][index] != owner ? 1 : 0;
  wrong[owner] = count;
  delete[] blocks[owner];
}

__global__ void tryLarge(size_t bytes, int* succeeded) {
  void* volatile block = malloc(bytes);
  *succeeded = block != nullptr ? 1 : 0;
  free(block);
}

TEST(DeviceHeap, BlocksOutliveTheirKernelDoNotOverlapAndComeBack) {
  const DeviceArray<unsigned*> blocks(256);
  const DeviceArray<int> results(256, -1);
  allocateAndMark<<<4, 64>>>(blocks);
  checkAndFree<<<4, 64>>>(blocks, results);
  EXPECT_THAT(results.read(), Each(0));

  size_t heapBytes = 0;
  ASSERT_CUDA(cudaDeviceGetLimit(&heapBytes, cudaLimitMallocHeapSize));
  for (int round = 0; round < 5; ++round) tryLarge<<<1, 1>>>(heapBytes / 2, results + round);
  tryLarge<<<1, 1>>>(heapBytes * 8, results + 5);
  std::vector<int> succeeded = results.read();
  succeeded.resize(6);
  EXPECT_THAT(succeeded, testing::ElementsAre(1, 1, 1, 1, 1, 0));
  EXPECT_FAILS(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 2 * heapBytes), cudaErrorInvalidValue);
}

}  // namespace
