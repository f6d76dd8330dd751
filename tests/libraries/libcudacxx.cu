#include <cooperative_groups.h>

#include <cuda/atomic>
#include <cuda/barrier>

#include "tests/conformance/support.h"

namespace {

using Counter = cuda::atomic<int, cuda::thread_scope_device>;
using Barrier = cuda::barrier<cuda::thread_scope_block>;

/// Each block waits until the one before it has had its turn.
__global__ void takeTurns(Counter* turn, int* order) {
  while (turn->load(cuda::memory_order_acquire) != static_cast<int>(blockIdx.x)) {
  }
  *order = *order * 10 + blockIdx.x + 1;
  turn->fetch_add(1, cuda::memory_order_release);
}

TEST(Libcudacxx, AtomicsOrderOtherMemory) {
  const DeviceArray<int> words(2);
  takeTurns<<<5, 1>>>(reinterpret_cast<Counter*>(words.data()), words + 1);
  EXPECT_THAT(words.read(), testing::ElementsAre(5, 12345));
}

__global__ void reverseTwice(int* values) {
  __shared__ Barrier barrier;
  __shared__ int staged[96];
  const auto block = cooperative_groups::this_thread_block();
  if (threadIdx.x == 0) init(&barrier, blockDim.x);
  block.sync();
  cuda::memcpy_async(block, staged, values, sizeof staged, barrier);
  for (int round = 0; round < 3; ++round) {
    barrier.arrive_and_wait();
    const int taken = staged[95 - threadIdx.x];
    barrier.wait(barrier.arrive());
    values[threadIdx.x] = staged[threadIdx.x] = taken + 100;
  }
}

TEST(Libcudacxx, ABarrierGoesThroughItsPhasesAndCoversACopy) {
  const DeviceArray<int> values(tabulate(96, [](int index) { return index; }));
  reverseTwice<<<1, 96>>>(values);
  EXPECT_EQ(values.read(), tabulate(96, [](int index) { return 395 - index; }));
}

}  // namespace
