#include <algorithm>

#include "support.h"

namespace {

struct Totals {
  int added = 0;
  unsigned subtracted = 0;
  unsigned long long wide = 0;
  float single = 0;
  double real = 0;
  int least = 0;
  unsigned greatest = 0;
  long long wideLeast = 0;
  unsigned anded = ~0U;
  unsigned ored = 0;
  unsigned xored = 0;
  unsigned wrappedUp = 0;
  unsigned wrappedDown = 0;
  int system = 0;
  double retried = 0;
};

__device__ void addByRetrying(double* address, double value) {
  auto* bits = reinterpret_cast<unsigned long long*>(address);
  unsigned long long seen = *bits;
  unsigned long long expected = 0;
  do {
    expected = seen;
    seen = atomicCAS(bits, expected, __double_as_longlong(__longlong_as_double(expected) + value));
  } while (seen != expected);
}

__device__ void contribute(Totals& totals, int self) {
  atomicAdd(&totals.added, self);
  atomicSub(&totals.subtracted, 1U);
  atomicAdd(&totals.wide, 1ULL << 33);
  atomicAdd(&totals.single, 0.25F);
  atomicAdd(&totals.real, 0.5);
  atomicMin(&totals.least, -self);
  atomicMax(&totals.greatest, 0x80000000U + self);
  atomicMin(&totals.wideLeast, -(static_cast<long long>(self) << 32));
  atomicAnd(&totals.anded, ~(1U << self % 8));
  atomicOr(&totals.ored, 1U << self % 20);
  atomicXor(&totals.xored, scramble(self));
  atomicInc(&totals.wrappedUp, 16);
  atomicDec(&totals.wrappedDown, 16);
  atomicAdd_system(&totals.system, 2);
  addByRetrying(&totals.retried, 1.5);
}

__global__ void contributeInGlobal(Totals* totals) { contribute(*totals, threadInGrid()); }

__global__ void contributeInShared(Totals* totals) {
  __shared__ double storage[sizeof(Totals) / sizeof(double)];
  auto& local = reinterpret_cast<Totals&>(storage);
  if (threadIdx.x == 0) memcpy(&local, totals, sizeof local);
  __syncthreads();
  contribute(local, threadIdx.x);
  __syncthreads();
  if (threadIdx.x == 0) memcpy(totals, &local, sizeof local);
}

void expectTotals(const Totals& totals, int count) {
  unsigned xored = 0;
  for (int i = 0; i < count; ++i) xored ^= scramble(i);
  EXPECT_EQ(totals.added, count / 2 * (count - 1));
  EXPECT_EQ(totals.subtracted, 0U - count);
  EXPECT_EQ(totals.wide, static_cast<unsigned long long>(count) << 33);
  EXPECT_EQ(totals.single, 0.25F * count);
  EXPECT_EQ(totals.real, 0.5 * count);
  EXPECT_EQ(totals.least, 1 - count);
  EXPECT_EQ(totals.greatest, 0x80000000U + count - 1);
  EXPECT_EQ(totals.wideLeast, -((count - 1LL) << 32));
  EXPECT_EQ(totals.anded, 0xffffff00U);
  EXPECT_EQ(totals.ored, 0xfffffU);
  EXPECT_EQ(totals.xored, xored);
  EXPECT_EQ(totals.wrappedUp, count % 17U);
  EXPECT_EQ(totals.wrappedDown, (17 - count % 17U) % 17);
  EXPECT_EQ(totals.system, 2 * count);
  EXPECT_EQ(totals.retried, 1.5 * count);
}

TEST(Atomics, EveryOperationCountsEveryThreadInGlobalMemory) {
  const DeviceArray<Totals> totals(1);
  contributeInGlobal<<<300, 100>>>(totals);
  expectTotals(totals.read()[0], 30000);
}

TEST(Atomics, EveryOperationCountsEveryThreadInTheHostsMemory) {
  Totals* pinned = nullptr;
  Totals* managed = nullptr;
  Totals registered;
  ASSERT_CUDA(cudaHostAlloc(&pinned, sizeof(Totals), cudaHostAllocMapped));
  ASSERT_CUDA(cudaMallocManaged(&managed, sizeof(Totals)));
  ASSERT_CUDA(cudaHostRegister(&registered, sizeof registered, cudaHostRegisterMapped));
  for (Totals* totals : {pinned, managed, &registered}) {
    *totals = {};
    Totals* onDevice = totals;
    if (totals != managed) ASSERT_CUDA(cudaHostGetDevicePointer(&onDevice, totals, 0));
    contributeInGlobal<<<3, 100>>>(onDevice);
    ASSERT_CUDA(cudaDeviceSynchronize());
    expectTotals(*totals, 300);
  }
  EXPECT_CUDA(cudaHostUnregister(&registered));
  EXPECT_CUDA(cudaFree(managed));
  EXPECT_CUDA(cudaFreeHost(pinned));
}

TEST(Atomics, EveryOperationCountsEveryThreadInSharedMemory) {
  const DeviceArray<Totals> totals(1);
  contributeInShared<<<1, 500>>>(totals);
  expectTotals(totals.read()[0], 500);
}

__global__ void exchangeAndCount(float* slot, float* previous, unsigned short* winner, int* wins) {
  previous[threadInGrid()] = atomicExch(slot, static_cast<float>(threadInGrid() + 1));
  if (atomicCAS(winner, static_cast<unsigned short>(0), static_cast<unsigned short>(threadInGrid() + 1)) == 0)
    atomicAdd(wins, 1);
}

TEST(Atomics, EachOldValueIsReturnedExactlyOnce) {
  const DeviceArray<float> slot(1);
  const DeviceArray<float> previous(5000);
  const DeviceArray<unsigned short> winner(2);
  const DeviceArray<int> wins(1);
  exchangeAndCount<<<50, 100>>>(slot, previous, winner, wins);
  std::vector<float> seen = previous.read();
  seen.push_back(slot.read()[0]);
  std::sort(seen.begin(), seen.end());
  EXPECT_EQ(seen, tabulate(5001, [](int i) { return static_cast<float>(i); }));
  EXPECT_EQ(wins.read()[0], 1);
  EXPECT_EQ(winner.read()[1], 0);
}

__global__ void lastBlockSums(volatile int* partials, unsigned* finished, int* total) {
  __shared__ bool isLast;
  if (threadIdx.x == 0) {
    partials[blockIdx.x] = blockIdx.x;
    __threadfence();
    isLast = atomicInc(finished, gridDim.x) == gridDim.x - 1;
  }
  __syncthreads();
  if (!isLast) return;
  for (unsigned block = threadIdx.x; block < gridDim.x; block += blockDim.x) atomicAdd_block(total, partials[block]);
}

TEST(Atomics, AFencePublishesToTheBlockThatFinishesLast) {
  const DeviceArray<int> partials(1000);
  const DeviceArray<unsigned> finished(1);
  const DeviceArray<int> total(1);
  lastBlockSums<<<1000, 64>>>(partials.data(), finished, total);
  EXPECT_EQ(total.read()[0], 999 * 500);
}

struct HostTotals {
  int count, largest, bits, remaining;
  unsigned wrapped;
  float sum;
};

__global__ void updateHostMemory(HostTotals* totals) {
  atomicAdd(&totals->count, 1);
  atomicMax_system(&totals->largest, threadIdx.x);
  atomicOr_system(&totals->bits, 1 << threadIdx.x % 8);
  atomicSub_system(&totals->remaining, 1);
  atomicInc_system(&totals->wrapped, 9);
  atomicAdd_system(&totals->sum, 0.5F);
}

TEST(Atomics, TheSystemWideOnesWorkOnPinnedMemory) {
  HostTotals* totals = nullptr;
  ASSERT_CUDA(cudaMallocHost(&totals, sizeof *totals));
  *totals = {};
  updateHostMemory<<<1, 73>>>(totals);
  ASSERT_CUDA(cudaDeviceSynchronize());
  EXPECT_THAT(*totals, testing::FieldsAre(73, 72, 255, -73, 3, 36.5F));
  EXPECT_CUDA(cudaFreeHost(totals));
}

}  // namespace
