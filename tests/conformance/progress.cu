// Threads that wait for each other in loops. From compute capability 7.0 on, all of these finish.

#include <algorithm>

#include "support.h"

namespace {

__device__ void incrementUnderLock(int* lock, volatile int* counter) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  *counter = *counter + 1;
  __threadfence();
  atomicExch(lock, 0);
}

__global__ void lockFromEvery(int* lockAndCounter, unsigned spacing) {
  if (threadIdx.x % spacing == 0) incrementUnderLock(lockAndCounter, lockAndCounter + 1);
}

int countUnderLock(int blocks, int threads, unsigned spacing) {
  const DeviceArray<int> state(2);
  lockFromEvery<<<blocks, threads>>>(state, spacing);
  return state.read()[1];
}

TEST(Progress, ALockWorksBetweenBlocks) { EXPECT_EQ(countUnderLock(200, 32, 32), 200); }
TEST(Progress, ALockWorksBetweenWarps) { EXPECT_EQ(countUnderLock(4, 256, 32), 32); }
TEST(Progress, ALockWorksBetweenTheLanesOfAWarp) { EXPECT_EQ(countUnderLock(3, 70, 1), 210); }

__global__ void lockInShared(int* out) {
  __shared__ int lock;
  __shared__ int counter;
  if (threadIdx.x == 0) lock = counter = 0;
  __syncthreads();
  incrementUnderLock(&lock, &counter);
  __syncthreads();
  out[threadIdx.x] = counter;
}

TEST(Progress, ALockWorksInSharedMemory) {
  const DeviceArray<int> out(100);
  lockInShared<<<1, 100>>>(out);
  EXPECT_THAT(out.read(), testing::Each(100));
}

__global__ void takeTurnsBackwards(volatile int* turn, int* order) {
  const int place = blockDim.x * gridDim.x - 1 - threadInGrid();
  bool done = false;
  while (!done) {
    if (*turn == place) {
      order[place] = threadInGrid();
      __threadfence();
      *turn = place + 1;
      done = true;
    }
  }
}

void expectBackwardTurns(int blocks, int threads) {
  const DeviceArray<int> turn(1);
  const DeviceArray<int> order(blocks * threads);
  takeTurnsBackwards<<<blocks, threads>>>(turn.data(), order);
  EXPECT_EQ(order.read(), tabulate(blocks * threads, [&](int i) { return blocks * threads - 1 - i; }));
}

TEST(Progress, AThreadCanWaitForALaterOneOfItsBlock) { expectBackwardTurns(1, 80); }
TEST(Progress, ABlockCanWaitForALaterOne) { expectBackwardTurns(12, 2); }

__global__ void meetAcrossGrid(unsigned* arrived, volatile int* values, int* out) {
  if (threadIdx.x == 0) {
    values[blockIdx.x] = blockIdx.x + 1;
    __threadfence();
    atomicAdd(arrived, 1);
    while (atomicAdd(arrived, 0) < gridDim.x) __nanosleep(100);
    __threadfence();
  }
  __syncthreads();
  out[threadInGrid()] = values[threadIdx.x % gridDim.x];
}

TEST(Progress, ResidentBlocksCanMakeTheirOwnBarrier) {
  const DeviceArray<unsigned> arrived(1);
  const DeviceArray<int> values(8);
  const DeviceArray<int> out(8 * 64);
  meetAcrossGrid<<<8, 64>>>(arrived, values.data(), out);
  EXPECT_EQ(out.read(), tabulate(8 * 64, [](int i) { return i % 8 + 1; }));
}

/// Ways to make a loop read a plain variable afresh.
enum class Refresh : uint8_t { BlockFence, DeviceFence, Sleep, Clobber, Syncwarp };

template <Refresh How>
__device__ void waitForPlainFlag(const int* flag) {
  while (*flag == 0) {
    if constexpr (How == Refresh::BlockFence) __threadfence_block();
    if constexpr (How == Refresh::DeviceFence) __threadfence();
    if constexpr (How == Refresh::Sleep) __nanosleep(20);
    if constexpr (How == Refresh::Syncwarp) __syncwarp(__activemask());
    asm volatile("" ::: "memory");
  }
}

template <Refresh How>
__device__ void handOver(int* flagAndValue, unsigned writer, int* out) {
  if (threadIdx.x == 0) flagAndValue[0] = 0;
  __syncthreads();
  if (threadIdx.x == 0) {
    waitForPlainFlag<How>(flagAndValue);
    __threadfence_block();
    *out += flagAndValue[1];
  } else if (threadIdx.x == writer) {
    flagAndValue[1] = 21;
    __threadfence_block();
    flagAndValue[0] = 1;
  }
}

template <Refresh How>
__global__ void handOverTwice(int* inGlobal, unsigned writer, int* out) {
  __shared__ int inShared[2];
  handOver<How>(inShared, writer, out);
  handOver<How>(inGlobal, writer, out);
}

TEST(Progress, ALoopWaitsHoweverItIsWritten) {
  for (const auto kernel :
       {handOverTwice<Refresh::BlockFence>, handOverTwice<Refresh::DeviceFence>, handOverTwice<Refresh::Sleep>,
        handOverTwice<Refresh::Clobber>, handOverTwice<Refresh::Syncwarp>}) {
    for (const unsigned writer : {1, 32, 64}) {
      const DeviceArray<int> words(2);
      const DeviceArray<int> out(1);
      kernel<<<1, 96>>>(words, writer, out);
      EXPECT_EQ(out.read()[0], 42) << "from thread " << writer;
    }
  }
}

__global__ void lockWithSleeps(int* lock, volatile int* counter) {
  for (unsigned sleep = 8; atomicCAS(lock, 0, 1) != 0; sleep = min(2 * sleep, 256U)) __nanosleep(sleep);
  *counter = *counter + 1;
  __threadfence();
  atomicExch(lock, 0);
}

__global__ void passOnWithSleeps(int* turn, volatile int* counter) {
  while (atomicAdd(turn, 0) != static_cast<int>(threadInGrid())) __nanosleep(8);
  *counter = *counter + 1;
  __threadfence();
  atomicAdd(turn, 1);
}

TEST(Progress, LanesCanSleepBetweenTheirTries) {
  for (const auto kernel : {lockWithSleeps, passOnWithSleeps}) {
    const DeviceArray<int> state(2);
    kernel<<<2, 64>>>(state, state + 1);
    EXPECT_EQ(state.read()[1], 128);
  }
}

__global__ void takeTickets(unsigned* nextAndServed, volatile int* counter) {
  const unsigned ticket = atomicAdd(nextAndServed, 1);
  while (*static_cast<volatile unsigned*>(nextAndServed + 1) != ticket) {
  }
  *counter = *counter + 1;
  __threadfence();
  atomicAdd(nextAndServed + 1, 1);
}

TEST(Progress, LanesOfOneWarpCanQueueForTickets) {
  const DeviceArray<unsigned> tickets(2);
  const DeviceArray<int> counter(1);
  takeTickets<<<2, 40>>>(tickets, counter.data());
  EXPECT_EQ(counter.read()[0], 80);
}

__global__ void delay(long long ticks, long long* starts, long long* ends) {
  const long long start = clock64();
  // Counting rounds as well, so that the outcome does not depend on how busy the machine is.
  for (int round = 0; clock64() - start < ticks || round < 1000; ++round) {
  }
  starts[threadIdx.x] = start;
  ends[threadIdx.x] = clock64();
}

TEST(Progress, TheThreadsOfABlockWaitForTheClockSideBySide) {
  const DeviceArray<long long> starts(320);
  const DeviceArray<long long> ends(320);
  delay<<<1, 320>>>(100, starts, ends);
  const std::vector<long long> started = starts.read();
  const std::vector<long long> ended = ends.read();
  EXPECT_LT(*std::max_element(started.begin(), started.end()), *std::min_element(ended.begin(), ended.end()));
}

}  // namespace
