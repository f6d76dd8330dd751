// CUDA does not promise that the lanes of a warp advance together. On a GPU they do, and released programs rely on it.

#include <numeric>

#include "support.h"

namespace {

/// Never loops, but no compiler can know that. It stands for whatever takes a kernel off the fast paths.
__device__ void mightWait(const int* zero) {
  while (*static_cast<const volatile int*>(zero + threadIdx.x % 2) != 0) {
  }
}

__global__ void handToFirstLane(int* words, int* sum, int count) {
  words[threadIdx.x] = threadIdx.x + 1;
  if (threadIdx.x == 0) {
    for (int i = 0; i < count; ++i) *sum += words[i];
  }
}

TEST(Lockstep, AllLanesHaveStoredBeforeTheFirstGoesOn) {
  for (const int lanes : {32, 20}) {
    const DeviceArray<int> words(32);
    const DeviceArray<int> sum(1);
    handToFirstLane<<<1, lanes>>>(words, sum, lanes);
    EXPECT_EQ(sum.read()[0], lanes * (lanes + 1) / 2);
  }
}

__global__ void reverseWarp(int* data) {
  const unsigned lane = threadInBlock();
  data[31 - lane] = data[lane];
}

TEST(Lockstep, AWarpRunsOnAcrossTheRowsOfItsBlock) {
  for (const dim3 block : {dim3(32), dim3(16, 2), dim3(4, 4, 2), dim3(1, 32)}) {
    const DeviceArray<int> data(tabulate(32, [](int i) { return i; }));
    reverseWarp<<<1, block>>>(data);
    EXPECT_EQ(data.read(), tabulate(32, [](int i) { return 31 - i; }));
  }
}

__global__ void passToPreviousLane(const int* in, int* inGlobal, int* out) {
  __shared__ int inShared[33];
  const int t = threadIdx.x;
  inShared[t] = in[t];
  inGlobal[t] = inShared[t + 1];
  out[t] = inGlobal[t + 1];
}

TEST(Lockstep, AccessesThatOneThreadCouldSwapStayInOrder) {
  const DeviceArray<int> in(tabulate(32, [](int i) { return i; }));
  const DeviceArray<int> inGlobal(33);
  const DeviceArray<int> out(32);
  passToPreviousLane<<<1, 32>>>(in, inGlobal, out);
  const std::vector<int> result = out.read();
  EXPECT_EQ(std::vector(result.begin(), result.begin() + 30), tabulate(30, [](int i) { return i + 2; }));
}

__global__ void sumWarps(unsigned* sums) {
  __shared__ volatile unsigned partial[64];
  const unsigned t = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  partial[t] = t;
  if (t % 32 < 16) {
    partial[t] = partial[t] + partial[t + 16];
    partial[t] = partial[t] + partial[t + 8];
    partial[t] = partial[t] + partial[t + 4];
    partial[t] = partial[t] + partial[t + 2];
    partial[t] = partial[t] + partial[t + 1];
  }
  sums[t] = partial[t - t % 32];
}

TEST(Lockstep, ASumRunsOnAcrossTheRowsOfItsBlock) {
  for (const dim3 block : {dim3(64), dim3(16, 2, 2), dim3(4, 4, 4)}) {
    const DeviceArray<unsigned> sums(64);
    sumWarps<<<1, block>>>(sums);
    EXPECT_EQ(sums.read(), tabulate(64, [](int t) { return t < 32 ? 496U : 1520U; }));
  }
}

__global__ void copyWords(int* to, const int* from) { to[threadIdx.x] = from[threadIdx.x]; }

TEST(Lockstep, AllLanesHaveReadBeforeOneWritesThroughAnotherParameter) {
  const DeviceArray<int> data(tabulate(33, [](int i) { return i; }));
  copyWords<<<1, 32>>>(data + 1, data);
  EXPECT_EQ(data.read(), tabulate(33, [](int i) { return std::max(i - 1, 0); }));
}

__global__ void sumRowsUpTo(const int* rows, int* sums, int limit, const int* zero) {
  __shared__ volatile int partial[64];
  const int t = threadIdx.x;
  mightWait(zero);
  for (int row = 0, total = 0; total < limit; ++row) {
    partial[t] = rows[row * 64 + t];
    __syncthreads();
    if (t < 32) {
      for (int distance = 32; distance > 0; distance /= 2) partial[t] = partial[t] + partial[t + distance];
    }
    __syncthreads();
    total += partial[0];
    if (t == 0) sums[row] = partial[0];
    __syncthreads();
  }
}

TEST(Lockstep, TheLastWarpOfASumNeedsNoSync) {
  const DeviceArray<int> rows(4 * 64, 1);
  const DeviceArray<int> sums(4);
  const DeviceArray<int> zero(2);
  sumRowsUpTo<<<1, 64>>>(rows, sums, 150, zero);
  EXPECT_THAT(sums.read(), testing::ElementsAre(64, 64, 64, 0));
}

__global__ void countThroughWindow(const int* sorted, int limit, int* counts) {
  __shared__ volatile int window[32];
  window[threadIdx.x] = -1;
  int loaded = 0;
  for (; window[31] < limit; loaded += 32) window[threadIdx.x] = sorted[loaded + threadIdx.x];
  int count = loaded - 32;
  for (const volatile int& entry : window) count += entry < limit ? 1 : 0;
  counts[threadIdx.x] = count;
}

TEST(Lockstep, AWarpRefillsAWindowThatItsLoopTests) {
  const DeviceArray<int> sorted(tabulate(96, [](int i) { return 3 * i; }));
  const DeviceArray<int> counts(32);
  countThroughWindow<<<1, 32>>>(sorted, 120, counts);
  EXPECT_THAT(counts.read(), testing::Each(40));
}

__global__ void scanEachWarp(int* data, const int* zero) {
  __shared__ volatile int sums[96];
  const int t = threadIdx.x;
  sums[t] = data[t];
  if (t % 3 == 0) mightWait(zero);
  for (int distance = 1; distance < 32; distance *= 2) {
    if (t % 32 >= distance) sums[t] = sums[t] + sums[t - distance];
  }
  data[t] = sums[t];
}

TEST(Lockstep, LanesMeetAgainAfterEachBranch) {
  auto values = tabulate(96, [](int i) { return static_cast<int>(scramble(i) % 100); });
  const DeviceArray<int> data(values);
  const DeviceArray<int> zero(2);
  scanEachWarp<<<1, 96>>>(data, zero);
  for (auto warp = values.begin(); warp != values.end(); warp += 32) std::partial_sum(warp, warp + 32, warp);
  EXPECT_EQ(data.read(), values);
}

__global__ void passOnAfterOwnRounds(volatile int* counts, int* out, const int* zero) {
  const int t = threadIdx.x;
  mightWait(zero);
  for (int round = 0; round < t % 7; ++round) counts[t] = counts[t] + 1;
  out[t] = counts[t ^ 5];
}

TEST(Lockstep, LanesMeetAgainAfterALoopThatTheyLeaveApart) {
  const DeviceArray<int> counts(64);
  const DeviceArray<int> out(64);
  const DeviceArray<int> zero(2);
  passOnAfterOwnRounds<<<1, 64>>>(counts.data(), out, zero);
  EXPECT_EQ(out.read(), tabulate(64, [](int i) { return (i ^ 5) % 7; }));
}

template <typename Word>
__global__ void broadcastBetweenEqualTests(int* out, int value) {
  __shared__ Word slots[2];
  const int t = threadIdx.x;
  if (t % 32 == 0) slots[t / 32] = value;
  out[t] = slots[t / 32];
  if (t % 32 == 0) slots[t / 32] = 0;
}

TEST(Lockstep, CodeAfterABranchIsNotCopiedIntoItsArms) {
  for (const auto kernel : {broadcastBetweenEqualTests<volatile int>, broadcastBetweenEqualTests<int>}) {
    const DeviceArray<int> out(64);
    kernel<<<1, 64>>>(out, 5);
    EXPECT_THAT(out.read(), testing::Each(5));
  }
}

__global__ void takeTurns(volatile unsigned* digest) {
  for (unsigned turn = 0; turn < 32; ++turn) {
    if (turn == threadIdx.x) *digest = *digest * 3 + 1;
  }
}

TEST(Lockstep, LanesCanTakeTurnsByTheRoundsOfALoop) {
  const DeviceArray<unsigned> digest(1);
  takeTurns<<<1, 32>>>(digest.data());
  unsigned expected = 0;
  for (int turn = 0; turn < 32; ++turn) expected = expected * 3 + 1;
  EXPECT_EQ(digest.read()[0], expected);
}

__device__ void addHalves(volatile int* values, unsigned half) {
  if (half == 0) return;
  if (threadIdx.x < half) values[threadIdx.x] = values[threadIdx.x] + values[threadIdx.x + half];
  addHalves(values, half / 2);
  values[32 + threadIdx.x] = values[0] + half;
}

__global__ void sumByRecursion(int* values, int half) { addHalves(values, half); }

TEST(Lockstep, LanesStayTogetherThroughRecursion) {
  const DeviceArray<int> values(64, 1);
  sumByRecursion<<<1, 32>>>(values, 16);
  const std::vector<int> result = values.read();
  EXPECT_THAT(std::vector(result.begin() + 32, result.end()), testing::Each(32 + 16));
}

__global__ void readOnceFirstLaneHasSeenFlag(volatile int* flag, volatile int* data, int* out) {
  const int lane = threadIdx.x % 32;
  if (threadIdx.x >= 64) {
    data[lane] = lane + 1;
    __threadfence();
    if (lane == 0) *flag = 1;
  } else if (threadIdx.x < 32) {
    while (lane == 0 && *flag == 0) {
    }
    out[lane] = data[lane];
  }
}

TEST(Lockstep, LanesStayWithOneThatWaitsForAnotherWarp) {
  const DeviceArray<int> flag(1);
  const DeviceArray<int> data(32);
  const DeviceArray<int> out(32);
  readOnceFirstLaneHasSeenFlag<<<1, 96>>>(flag.data(), data.data(), out);
  EXPECT_EQ(out.read(), tabulate(32, [](int i) { return i + 1; }));
}

}  // namespace
