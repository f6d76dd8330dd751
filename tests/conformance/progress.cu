// Threads that wait for each other in loops. From compute capability 7.0 on, all of these finish.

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

}  // namespace
