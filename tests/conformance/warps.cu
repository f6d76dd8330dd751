#include "support.h"

namespace {

struct Shuffled {
  int index, up, down, flipped;
};

__global__ void shuffleEveryWay(Shuffled* out, int amount, int width) {
  const int self = threadInBlock();
  out[self] = {__shfl_sync(kAllLanes, self, amount + self, width), __shfl_up_sync(kAllLanes, self, amount, width),
               __shfl_down_sync(kAllLanes, self, amount, width), __shfl_xor_sync(kAllLanes, self, amount, width)};
}

TEST(Warps, ShufflesStayInTheirSegment) {
  for (const dim3 block : {dim3(96), dim3(8, 4, 3), dim3(3, 32)}) {
    for (const int width : {1, 4, 16, 32}) {
      for (const int amount : {0, 1, 3, 17}) {
        const DeviceArray<Shuffled> out(96);
        shuffleEveryWay<<<1, block>>>(out, amount, width);
        const std::vector<Shuffled> results = out.read();
        for (int self = 0; self < 96; ++self) {
          const int place = self % width;
          const int first = self - place;
          SCOPED_TRACE(testing::Message() << "thread " << self << ", width " << width << ", amount " << amount);
          ASSERT_EQ(results[self].index, first + (amount + self) % width);
          ASSERT_EQ(results[self].up, place >= amount ? self - amount : self);
          ASSERT_EQ(results[self].down, place + amount < width ? self + amount : self);
          // A thread may read from an earlier segment, and not from a later one.
          ASSERT_EQ(results[self].flipped, (self ^ amount) < first + width ? self ^ amount : self);
        }
      }
    }
  }
}

template <typename T>
__global__ void sumInBlock(const T* in, T* out) {
  __shared__ T partial[32];
  T sum = in[threadIdx.x];
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_down_sync(kAllLanes, sum, distance);
  if (threadIdx.x % warpSize == 0) partial[threadIdx.x / warpSize] = sum;
  __syncthreads();
  if (threadIdx.x >= 32) return;
  sum = threadIdx.x < blockDim.x / warpSize ? partial[threadIdx.x] : 0;
  for (int flip = 16; flip > 0; flip /= 2) sum += __shfl_xor_sync(kAllLanes, sum, flip);
  out[threadIdx.x] = sum;
}

template <typename T>
void expectSum(T unit) {
  const DeviceArray<T> in(tabulate(224, [&](int i) { return unit * i; }));
  const DeviceArray<T> out(32);
  sumInBlock<T><<<1, 224>>>(in, out);
  EXPECT_THAT(out.read(), testing::Each(unit * 223 * 112));
}

TEST(Warps, ShufflesMoveEveryType) {
  expectSum(3);
  expectSum(0.5F);
  expectSum(1 + 0x1p-30);
  expectSum(0x100000001LL);
}

__global__ void vote(unsigned* out) {
  const unsigned lane = threadIdx.x % 32;
  const unsigned members = threadIdx.x < 32 ? kAllLanes : 0xffU;
  unsigned* own = out + 7 * threadIdx.x;
  own[0] = __ballot_sync(members, lane % 3 == 0);
  own[1] = __all_sync(members, lane < 8);
  own[2] = __any_sync(members, lane == 20);
  own[3] = __uni_sync(members, lane > 10);
  own[4] = __match_any_sync(members, static_cast<long long>(lane / 4) << 32);
  int agree = 0;
  own[5] = __match_all_sync(members, lane / 8, &agree);
  own[6] = agree;
}

TEST(Warps, VotesSeeOnlyTheirMaskInAPartialWarp) {
  const DeviceArray<unsigned> out(7 * 40);
  vote<<<1, 40>>>(out);
  EXPECT_EQ(out.read(), tabulate(7 * 40, [](int i) {
              const unsigned quad = 0xfU << (i / 7 % 32 & ~3);
              const std::vector<unsigned> full{0x49249249, 0, 1, 0, quad, 0, 0};
              const std::vector<unsigned> partial{0x49, 1, 0, 1, quad, 0xff, 1};
              return (i / 7 < 32 ? full : partial)[i % 7];
            }));
}

__global__ void reduceInHalves(int* out) {
  const int lane = threadIdx.x % 32;
  const unsigned half = lane < 16 ? 0x0000ffffU : 0xffff0000U;
  out[3 * threadIdx.x] = __reduce_add_sync(half, lane);
  out[3 * threadIdx.x + 1] = __reduce_min_sync(half, -lane);
  out[3 * threadIdx.x + 2] = static_cast<int>(__reduce_or_sync(half, 1U << lane / 2));
}

TEST(Warps, TwoMasksMakeTwoGroups) {
  const DeviceArray<int> out(3 * 64);
  reduceInHalves<<<1, 64>>>(out);
  const std::vector<int> halves{120, -15, 0xff, 376, -31, 0xff00};
  EXPECT_EQ(out.read(), tabulate(3 * 64, [&](int i) { return halves[i / 3 % 32 / 16 * 3 + i % 3]; }));
}

__global__ void shuffleInOneArm(int* out, int count) {
  const int self = threadIdx.x;
  const unsigned members = __ballot_sync(kAllLanes, self < count);
  int value = -1;
  if (self < count) value = __shfl_sync(members, self, 0) + __popc(members);
  out[self] = value;
}

TEST(Warps, AShuffleInABranchUsesTheMaskOfThatBranch) {
  const DeviceArray<int> out(64);
  shuffleInOneArm<<<1, 64>>>(out, 45);
  EXPECT_EQ(out.read(), tabulate(64, [](int i) { return i < 32 ? 32 : i < 45 ? 32 + 13 : -1; }));
}

__global__ void shuffleFromBothArms(int* out, int* marks) {
  const int self = threadIdx.x;
  if (self % 2 == 0) {
    marks[self] = 1;
    out[self] = __shfl_xor_sync(kAllLanes, self * 10, 1) + 1;
  } else {
    out[self] = __shfl_xor_sync(kAllLanes, self * 100, 1) * 2;
    atomicAdd(&marks[self], 2);
  }
}

TEST(Warps, OneFullShuffleCanBeReachedFromBothArmsOfABranch) {
  const DeviceArray<int> out(128);
  const DeviceArray<int> marks(128);
  shuffleFromBothArms<<<1, 128>>>(out, marks);
  EXPECT_EQ(out.read(), tabulate(128, [](int i) { return i % 2 == 0 ? (i + 1) * 100 + 1 : (i - 1) * 20; }));
}

__global__ void shuffleInDifferentRounds(int* out, int rounds) {
  const int self = threadIdx.x;
  for (int round = 0; round < rounds; ++round) {
    if (self % rounds == round) out[self] = __shfl_down_sync(kAllLanes, self + 1000 * round, 1);
  }
}

TEST(Warps, OneFullShuffleCanBeReachedInDifferentRoundsOfALoop) {
  const DeviceArray<int> out(32);
  shuffleInDifferentRounds<<<1, 32>>>(out, 3);
  EXPECT_EQ(out.read(), tabulate(32, [](int i) {
              const int source = i < 31 ? i + 1 : i;
              return source + 1000 * (source % 3);
            }));
}

__global__ void voteAfterSomeExit(unsigned* out) {
  if (threadIdx.x % 4 == 0) return;
  out[threadIdx.x] = __ballot_sync(kAllLanes, 1);
}

TEST(Warps, LanesThatExitedAreNotWaitedFor) {
  const DeviceArray<unsigned> out(64);
  voteAfterSomeExit<<<1, 64>>>(out);
  EXPECT_EQ(out.read(), tabulate(64, [](int i) { return i % 4 == 0 ? 0 : 0xeeeeeeeeU; }));
}

__global__ void passThroughShared(int* out) {
  __shared__ int mailbox[64];
  const int self = threadIdx.x;
  if (self % 2 == 0) {
    mailbox[self] = self + 500;
    __syncwarp();
    out[self] = mailbox[self + 1];
  } else {
    mailbox[self] = -self;
    __syncwarp();
    out[self] = 2 * mailbox[self - 1];
  }
}

TEST(Warps, SyncwarpOrdersMemoryBetweenTwoArms) {
  const DeviceArray<int> out(64);
  passThroughShared<<<1, 64>>>(out);
  EXPECT_EQ(out.read(), tabulate(64, [](int i) { return i % 2 == 0 ? -(i + 1) : 2 * (i + 499); }));
}

/// One atomic for each group of lanes that happen to be together, whichever those are.
__global__ void takeTickets(unsigned* counter, int* taken) {
  if (scramble(threadInGrid()) % 3 == 0) return;
  const unsigned together = __activemask();
  const unsigned lane = threadIdx.x % 32;
  const int leader = __ffs(together) - 1;
  unsigned first = 0;
  if (static_cast<int>(lane) == leader) first = atomicAdd(counter, __popc(together));
  first = __shfl_sync(together, first, leader);
  atomicAdd(&taken[first + __popc(together & ((1U << lane) - 1))], 1);
}

TEST(Warps, TheActiveMaskNamesLanesThatCanShuffleTogether) {
  int takers = 0;
  for (unsigned i = 0; i < 384; ++i) takers += scramble(i) % 3 != 0 ? 1 : 0;
  const DeviceArray<unsigned> counter(1);
  const DeviceArray<int> taken(384);
  takeTickets<<<4, 96>>>(counter, taken);
  EXPECT_EQ(taken.read(), tabulate(384, [&](int i) { return i < takers ? 1 : 0; }));
}

}  // namespace
