#include <numeric>

#include "support.h"

namespace {

__global__ void reverseInBlock(int* data) {
  __shared__ int tile[1024];
  const unsigned threads = blockDim.x * blockDim.y * blockDim.z;
  int& own = data[blockIdx.x * threads + threadInBlock()];
  tile[threadInBlock()] = own;
  __syncthreads();
  own = tile[threads - 1 - threadInBlock()];
}

TEST(Barriers, StaticSharedMemoryIsEachBlocksOwn) {
  for (const dim3 block : {dim3(1), dim3(33), dim3(1024), dim3(7, 5, 3), dim3(1, 1024)}) {
    const int threads = block.x * block.y * block.z;
    const DeviceArray<int> data(tabulate(50 * threads, [](int i) { return i; }));
    reverseInBlock<<<50, block>>>(data);
    EXPECT_EQ(data.read(), tabulate(50 * threads, [&](int i) { return i - i % threads + threads - 1 - i % threads; }));
  }
}

__global__ void scanWithBothKinds(int* data) {
  extern __shared__ int buffers[];
  __shared__ char marks[3];
  if (threadIdx.x < 3) marks[threadIdx.x] = 1;
  int* from = buffers;
  int* to = buffers + blockDim.x;
  from[threadIdx.x] = data[threadIdx.x];
  for (unsigned step = 1; step < blockDim.x; step *= 2) {
    __syncthreads();
    to[threadIdx.x] = from[threadIdx.x] + (threadIdx.x >= step ? from[threadIdx.x - step] : 0);
    int* const written = to;
    to = from;
    from = written;
  }
  data[threadIdx.x] = from[threadIdx.x] * marks[threadIdx.x % 3];
}

TEST(Barriers, DynamicSharedMemoryLiesBesideStatic) {
  auto values = tabulate(777, [](int i) { return static_cast<int>(scramble(i) % 100); });
  const DeviceArray<int> data(values);
  scanWithBothKinds<<<1, 777, 2 * sizeof(int) * 777>>>(data);
  std::partial_sum(values.begin(), values.end(), values.begin());
  EXPECT_EQ(data.read(), values);
}

__global__ void rotateAmongSurvivors(int* out, unsigned survivors) {
  __shared__ int values[256];
  if (threadIdx.x >= survivors) return;
  int value = threadIdx.x;
  for (int round = 0; round < 3; ++round) {
    values[threadIdx.x] = value;
    __syncthreads();
    value = values[(threadIdx.x + 1) % survivors];
    __syncthreads();
  }
  out[threadIdx.x] = value;
}

TEST(Barriers, ThreadsThatExitedAreNotWaitedFor) {
  for (const int survivors : {1, 20, 64, 250}) {
    const DeviceArray<int> out(survivors);
    rotateAmongSurvivors<<<1, 256>>>(out, survivors);
    EXPECT_EQ(out.read(), tabulate(survivors, [&](int i) { return (i + 3) % survivors; }));
  }
}

__global__ void readFromThoseWhoLeft(int* out) {
  __shared__ int values[64];
  if (threadIdx.x % 2 == 1) {
    values[threadIdx.x] = 10 * threadIdx.x;
    return;
  }
  __syncthreads();
  out[threadIdx.x / 2] = values[63 - threadIdx.x];
}

TEST(Barriers, WhatAThreadWroteBeforeItExitedIsSeen) {
  const DeviceArray<int> out(32);
  readFromThoseWhoLeft<<<1, 64>>>(out);
  EXPECT_EQ(out.read(), tabulate(32, [](int i) { return 10 * (63 - 2 * i); }));
}

__global__ void keepLocalsAcrossBarrier(const int* picks, int* out) {
  int local[9];
  for (int i = 0; i < 9; ++i) local[(i + picks[0]) % 9] = threadIdx.x * 100 + i;
  __syncthreads();
  out[threadIdx.x] = local[picks[threadIdx.x]];
}

TEST(Barriers, ALocalArraySurvivesOne) {
  const DeviceArray<int> picks(tabulate(200, [](int i) { return i % 9; }));
  const DeviceArray<int> out(200);
  keepLocalsAcrossBarrier<<<1, 200>>>(picks, out);
  EXPECT_EQ(out.read(), tabulate(200, [](int i) { return i * 100 + i % 9; }));
}

__global__ void exchangeThroughGlobal(int* __restrict__ scratch, int* __restrict__ out) {
  scratch[threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = scratch[blockDim.x - 1 - threadIdx.x];
  __syncthreads();
  scratch[threadIdx.x] = -1;
}

TEST(Barriers, TheyOrderGlobalMemoryToo) {
  const DeviceArray<int> scratch(128);
  const DeviceArray<int> out(128);
  exchangeThroughGlobal<<<1, 128>>>(scratch, out);
  EXPECT_EQ(out.read(), tabulate(128, [](int i) { return 127 - i; }));
}

__global__ void voteInBlock(int* out) {
  int* own = out + 6 * threadIdx.x;
  own[0] = __syncthreads_count(threadIdx.x % 3 == 0);
  own[1] = __syncthreads_and(threadIdx.x != 99) != 0;
  own[2] = __syncthreads_and(1) != 0;
  own[3] = __syncthreads_or(threadIdx.x == 99) != 0;
  own[4] = __syncthreads_or(0) != 0;
  int rounds = 0;
  while (__syncthreads_or(threadIdx.x / 10 > static_cast<unsigned>(rounds))) ++rounds;
  own[5] = rounds;
}

TEST(Barriers, TheyCanCountAndVote) {
  const DeviceArray<int> out(600);
  voteInBlock<<<1, 100>>>(out);
  const std::vector<int> each{34, 0, 1, 1, 0, 9};
  EXPECT_EQ(out.read(), tabulate(600, [&](int i) { return each[i % 6]; }));
}

constexpr int kTile = 16;

__global__ void multiplyTiled(const float* a, const float* b, float* c, int size) {
  __shared__ float left[kTile][kTile];
  __shared__ float right[kTile][kTile];
  const int row = blockIdx.y * kTile + threadIdx.y;
  const int column = blockIdx.x * kTile + threadIdx.x;
  float sum = 0;
  for (int start = 0; start < size; start += kTile) {
    const int across = start + threadIdx.x;
    const int down = start + threadIdx.y;
    left[threadIdx.y][threadIdx.x] = row < size && across < size ? a[row * size + across] : 0;
    right[threadIdx.y][threadIdx.x] = down < size && column < size ? b[down * size + column] : 0;
    __syncthreads();
    for (int k = 0; k < kTile; ++k) sum += left[threadIdx.y][k] * right[k][threadIdx.x];
    __syncthreads();
  }
  if (row < size && column < size) c[row * size + column] = sum;
}

TEST(Barriers, ATiledProductWithRaggedEdgesIsRight) {
  constexpr int kSize = 45;
  const auto values = tabulate(kSize * kSize, [](int i) { return static_cast<float>(scramble(i) % 16); });
  const DeviceArray<float> a(values);
  const DeviceArray<float> c(values.size());
  multiplyTiled<<<dim3(3, 3), dim3(kTile, kTile)>>>(a, a, c, kSize);
  EXPECT_EQ(c.read(), tabulate(kSize * kSize, [&](int i) {
              float sum = 0;
              for (int k = 0; k < kSize; ++k) sum += values[i / kSize * kSize + k] * values[k * kSize + i % kSize];
              return sum;
            }));
}

/// Two calls in a row race for the first slot. A GPU's warps leave a barrier together, so the reads win.
__device__ int sumOverBlock(int value) {
  __shared__ int slots[32];
  for (int distance = 16; distance > 0; distance /= 2) value += __shfl_xor_sync(kAllLanes, value, distance);
  if (threadIdx.x % 32 == 0) slots[threadIdx.x / 32] = value;
  __syncthreads();
  if (threadIdx.x == 0) {
    for (unsigned warp = 1; warp < blockDim.x / 32; ++warp) slots[0] += slots[warp];
  }
  __syncthreads();
  return slots[0];
}

__global__ void sumAgainAndAgain(int* out, int rounds) {
  int sum = sumOverBlock(1);
  for (int round = 0; round < rounds; ++round) sum += sumOverBlock(sum % 7 + round);
  out[threadIdx.x] = sum;
}

TEST(Barriers, WhatAllReadStraightAfterOneIsReadBeforeItIsOverwritten) {
  const DeviceArray<int> out(128);
  sumAgainAndAgain<<<1, 128>>>(out, 3);
  int sum = 128;
  for (int round = 0; round < 3; ++round) sum += 128 * (sum % 7 + round);
  EXPECT_THAT(out.read(), testing::Each(sum));
}

/// Unlike __syncthreads, PTX's barrier may be reached at different places in the code.
__device__ void meet() { asm volatile("barrier.sync 0;" ::: "memory"); }

template <bool ByVote>
__global__ void produceAndConsume(int* totals, int rounds) {
  __shared__ int slots[32];
  const int lane = threadIdx.x % 32;
  if (ByVote ? __any_sync(kAllLanes, threadIdx.x == 0) != 0 : __shfl_sync(kAllLanes, threadIdx.x / 32, 0) == 0) {
    for (int round = 0; round < rounds; ++round) {
      slots[lane] = 100 * round + lane;
      meet();
      meet();
    }
    return;
  }
  int total = 0;
  for (int round = 0; round < rounds; ++round) {
    meet();
    total += slots[lane];
    meet();
  }
  totals[lane] = total;
}

TEST(Barriers, WarpsWithDifferentRolesMeetAtDifferentOnes) {
  for (const auto kernel : {produceAndConsume<false>, produceAndConsume<true>}) {
    const DeviceArray<int> totals(32);
    kernel<<<1, 64>>>(totals, 4);
    EXPECT_EQ(totals.read(), tabulate(32, [](int lane) { return 600 + 4 * lane; }));
  }
}

}  // namespace
