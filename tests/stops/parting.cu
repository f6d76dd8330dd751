// Warps whose lanes part at a lock, a barrier or a shuffle, and meet again with all that each had.

#include "tests/conformance/support.h"

namespace {

/// A partial warp, and warps that run on across rows.
constexpr dim3 kBlocks[] = {{64, 1, 1}, {45, 1, 1}, {9, 5, 2}};

unsigned threadsOf(dim3 block) { return block.x * block.y * block.z; }

/// Every lane reads its ticket from the same word, each at its own time.
__global__ void drawTickets(int* lock, volatile unsigned* counter, volatile unsigned* tickets, unsigned* seen) {
  const unsigned thread = threadInBlock();
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  const unsigned ticket = *counter;
  *counter = ticket + 1;
  __threadfence();
  atomicExch(lock, 0);
  __syncwarp();
  tickets[thread] = ticket;
  const unsigned neighbour = tickets[thread ^ 1];
  seen[thread] = __activemask() == kAllLanes ? neighbour + 1000 * ticket : 0;
}

TEST(Parting, LanesKeepWhatTheyReadUnderALockAndThenRunTogether) {
  const DeviceArray<int> lock(1);
  const DeviceArray<unsigned> counter(1), tickets(64, ~0U), seen(64);
  drawTickets<<<1, 64>>>(lock, counter, tickets, seen);
  const std::vector<unsigned> drawn = tickets.read();
  EXPECT_THAT(drawn, testing::UnorderedElementsAreArray(tabulate(64, [](unsigned ticket) { return ticket; })));
  EXPECT_EQ(seen.read(), tabulate(64, [&](int thread) { return drawn[thread ^ 1] + 1000 * drawn[thread]; }));
}

/// Values of every width, and an array, that change in each round.
struct Kept {
  __host__ __device__ void change(unsigned round) {
    flag = flag != (byte % 3 == 0);
    byte = byte * 5 + round;
    half = half * 7 + byte;
    real = (flag ? real : -real) + half;
    huge = huge * 0x123456789abcdefULL + half;
    array[byte % 4] += round + 1;
  }
  __host__ __device__ uint64_t sum() const {
    return flag + byte + half + static_cast<int64_t>(real) + static_cast<uint64_t>(huge >> 40) + array[half % 4];
  }

  bool flag;
  uint8_t byte;
  uint16_t half;
  double real;
  unsigned __int128 huge;
  unsigned* array;
};

/// Lanes come to the same barrier in different rounds, and end at different times.
template <typename Barrier>
__host__ __device__ uint64_t skipBarriers(unsigned thread, unsigned rounds, Barrier barrier) {
  unsigned array[4] = {1, 2, 3, thread};
  Kept kept{thread % 2 == 0, static_cast<uint8_t>(thread), 3, 0.0, thread, array};
  for (unsigned round = 0; round < rounds; ++round) {
    kept.change(round);
    if (scramble(thread * 64 + round) % 3 == 0) barrier();
  }
  return kept.sum();
}

__global__ void meetInDifferentRounds(uint64_t* out, unsigned rounds, bool seesWarp) {
  uint64_t sum = skipBarriers(threadInBlock(), rounds, [] { __syncthreads(); });
  if (seesWarp) sum += __activemask() == 0 ? 1 : 0;
  out[blockIdx.x * blockDim.x * blockDim.y * blockDim.z + threadInBlock()] = sum;
}

TEST(Parting, ValuesOfEveryWidthOutlastBarriersThatOthersSkip) {
  for (const dim3 block : kBlocks) {
    const unsigned threads = threadsOf(block);
    const DeviceArray<uint64_t> out(3 * threads);
    meetInDifferentRounds<<<3, block>>>(out, 9, true);
    EXPECT_EQ(out.read(),
              tabulate(3 * threads, [&](unsigned index) { return skipBarriers(index % threads, 9, [] {}); }));
  }
}

__device__ unsigned sumOfPair(unsigned* tile, unsigned thread, unsigned count) {
  if (thread >= count) return 7;
  tile[thread] = scramble(thread);
  __syncthreads();
  return tile[thread] + tile[count - 1 - thread];
}

__global__ void returnBeforeBarrier(unsigned* out, unsigned count) {
  __shared__ unsigned tile[128];
  out[threadInBlock()] = sumOfPair(tile, threadInBlock(), count);
}

TEST(Parting, ThreadsThatReturnBeforeABarrierStillStoreTheirResult) {
  for (const dim3 block : kBlocks) {
    for (const unsigned count : {0U, 1U, 17U, 32U, threadsOf(block)}) {
      const DeviceArray<unsigned> out(threadsOf(block));
      returnBeforeBarrier<<<1, block>>>(out, count);
      EXPECT_EQ(out.read(), tabulate(threadsOf(block), [&](unsigned thread) {
                  return thread < count ? scramble(thread) + scramble(count - 1 - thread) : 7;
                }));
    }
  }
}

/// Each arm passes a value that is the same in all of its own lanes.
__global__ void shuffleBetweenArms(int* out, int first, int second) {
  const unsigned lane = threadIdx.x % 32;
  if (lane % 2 == 0) {
    out[threadIdx.x] = __shfl_xor_sync(kAllLanes, first, 1);
    out[64 + threadIdx.x] = static_cast<int>(__ballot_sync(kAllLanes, lane < 8));
  } else {
    atomicAdd(&out[threadIdx.x], 3 * __shfl_sync(kAllLanes, second, 0));
    atomicAdd(&out[64 + threadIdx.x], static_cast<int>(__ballot_sync(kAllLanes, lane == 9)) + 1);
  }
}

TEST(Parting, TheArmsOfABranchExchangeValues) {
  const DeviceArray<int> out(128);
  shuffleBetweenArms<<<1, 64>>>(out, 5, 11);
  EXPECT_EQ(out.read(), tabulate(128, [](int index) {
              if (index >= 64) return 0x255 + index % 2;
              return index % 2 == 0 ? 11 : 15;
            }));
}

/// Item i makes items 2i + 1 and 2i + 2, so most threads begin by waiting for others of their warp.
__global__ void growTree(volatile unsigned* depths, unsigned* taken, unsigned count) {
  for (unsigned item = atomicAdd(taken, 1); item < count; item = atomicAdd(taken, 1)) {
    unsigned depth = 0;
    while ((depth = depths[item]) == 0) {
    }
    for (unsigned child = 2 * item + 1; child < min(2 * item + 3, count); ++child) depths[child] = depth + 1;
  }
}

TEST(Parting, AQueueFeedsTheWarpThatFillsIt) {
  constexpr unsigned kCount = 100;
  std::vector<unsigned> first(kCount);
  first[0] = 1;
  const DeviceArray<unsigned> depths(first), taken(1);
  growTree<<<1, 45>>>(depths, taken, kCount);
  EXPECT_EQ(depths.read(), tabulate(kCount, [](unsigned item) { return 32U - __builtin_clz(item + 1); }));
}

}  // namespace
