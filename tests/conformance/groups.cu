// Cooperative groups and launches, and the attributes and occupancy that go with them.

#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include "support.h"

namespace {

namespace cg = cooperative_groups;

constexpr int kThreads = 256;

struct Seen {
  unsigned rank, size, sum, before, second;
  bool operator==(const Seen&) const = default;
};

template <typename Group>
__device__ Seen lookAround(const Group& group) {
  const unsigned mine = threadIdx.x;
  return {group.thread_rank(), group.size(), cg::reduce(group, mine, cg::plus<unsigned>()),
          cg::exclusive_scan(group, mine), group.shfl(mine, 1)};
}

/// For groups of the threads that have the same key.
template <typename Key>
std::vector<Seen> expectedFor(Key key) {
  return tabulate(kThreads, [&](int thread) {
    Seen seen{};
    for (int other = 0; other < kThreads; ++other) {
      if (key(other) != key(thread)) continue;
      if (seen.size++ == 1) seen.second = other;
      seen.sum += other;
      seen.rank += other < thread ? 1 : 0;
      seen.before += other < thread ? other : 0;
    }
    return seen;
  });
}

template <unsigned kSize>
__global__ void inTiles(Seen* seen) {
  seen[threadIdx.x] = lookAround(cg::tiled_partition<kSize>(cg::this_thread_block()));
}

__global__ void inLabelledParts(Seen* seen) {
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  seen[threadIdx.x] = lookAround(cg::labeled_partition(warp, threadIdx.x % 3));
}

__global__ void inTilesOfAPart(Seen* seen) {
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  seen[threadIdx.x] = lookAround(cg::tiled_partition(cg::binary_partition(warp, threadIdx.x % 2 != 0), 4));
}

std::vector<Seen> seenBy(void (*kernel)(Seen*)) {
  const DeviceArray<Seen> seen(kThreads);
  kernel<<<1, kThreads>>>(seen);
  return seen.read();
}

TEST(Groups, TilesWithinAWarpAndAcrossWarpsReduceScanAndShuffle) {
  EXPECT_EQ(seenBy(inTiles<4>), expectedFor([](int thread) { return thread / 4; }));
  EXPECT_EQ(seenBy(inTiles<32>), expectedFor([](int thread) { return thread / 32; }));
  EXPECT_EQ(seenBy(inTiles<128>), expectedFor([](int thread) { return thread / 128; }));
}

TEST(Groups, SoDoPartsOfAnyLanes) {
  EXPECT_EQ(seenBy(inLabelledParts), expectedFor([](int thread) { return thread / 32 * 3 + thread % 3; }));
  EXPECT_EQ(seenBy(inTilesOfAPart), expectedFor([](int thread) { return thread / 8 * 2 + thread % 2; }));
}

__host__ __device__ bool staysInTile(unsigned thread) { return thread % 5 != 2 && thread != 31; }

/// The sum over a tile of 32 and one of 8, the lanes that agree, and the same by the instruction.
__global__ void withLanesMissing(uint4* seen) {
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  const auto eight = cg::tiled_partition<8>(warp);
  if (!staysInTile(threadIdx.x)) return;
  int agree = 0;
  uint4 own{cg::reduce(warp, threadIdx.x, cg::plus<unsigned>()), cg::reduce(eight, threadIdx.x, cg::plus<unsigned>()),
            warp.match_all(blockIdx.x, agree), 0};
  asm volatile("match.all.sync.b32 %0, %1, -1;" : "=r"(own.w) : "r"(agree));
  seen[threadIdx.x] = own;
}

TEST(Groups, LanesThatHaveExitedOrNeverStartedCountForNothing) {
  constexpr unsigned kStarted = 44;
  const DeviceArray<uint4> seen(kStarted);
  withLanesMissing<<<1, kStarted>>>(seen);
  const std::vector<uint4> results = seen.read();
  for (unsigned thread = 0; thread < kStarted; ++thread) {
    uint4 expected{};
    for (unsigned other = 0; other < kStarted && staysInTile(thread); ++other) {
      if (!staysInTile(other) || other / 32 != thread / 32) continue;
      expected.x += other;
      expected.y += other / 8 == thread / 8 ? other : 0;
      expected.z |= 1U << other % 32;
    }
    EXPECT_THAT(results[thread], testing::FieldsAre(expected.x, expected.y, expected.z, expected.z)) << thread;
  }
}

__global__ void takeTickets(unsigned* next, unsigned* tickets) {
  if (threadIdx.x % 3 == 0) return;
  const cg::coalesced_group active = cg::coalesced_threads();
  const unsigned first = active.thread_rank() == 0 ? atomicAdd(next, active.size()) : 0;
  atomicAdd(&tickets[active.shfl(first, 0) + active.thread_rank()], 1);
}

TEST(Groups, CoalescedThreadsShareOneAtomic) {
  const DeviceArray<unsigned> next(1);
  const DeviceArray<unsigned> tickets(64);
  takeTickets<<<1, 96>>>(next, tickets);
  EXPECT_THAT(tickets.read(), testing::Each(1U));
}

__global__ void reverseThroughShared(int* values) {
  __shared__ int staged[100];
  const cg::thread_block block = cg::this_thread_block();
  cg::memcpy_async(block, staged, values, sizeof staged);
  cg::wait(block);
  const cg::thread_group any = block;
  for (auto index = any.thread_rank(); index < 100; index += any.size()) values[index] = staged[99 - index];
}

TEST(Groups, ABlockCopiesTogether) {
  const DeviceArray<int> values(tabulate(100, [](int index) { return index; }));
  reverseThroughShared<<<1, 32>>>(values);
  EXPECT_EQ(values.read(), tabulate(100, [](int index) { return 99 - index; }));
}

__global__ void rotateAcrossBlocks(unsigned* values, int rounds) {
  const cg::grid_group grid = cg::this_grid();
  if (!grid.is_valid()) return;
  for (int round = 0; round < rounds; ++round) {
    const unsigned taken = values[(grid.thread_rank() + blockDim.x) % grid.size()];
    grid.sync();
    values[grid.thread_rank()] = taken + 1000000;
    grid.sync();
  }
}

TEST(Groups, ACooperativeGridOfTheLargestSizeCanSync) {
  constexpr int kBlock = 512;
  int each = 0;
  int multiprocessors = 0;
  ASSERT_CUDA(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, rotateAcrossBlocks, kBlock, 0));
  ASSERT_CUDA(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  const int blocks = each * multiprocessors;
  const DeviceArray<unsigned> values(tabulate(blocks * kBlock, [](unsigned index) { return index; }));
  unsigned* pointer = values;
  int rounds = 2;
  void* arguments[] = {static_cast<void*>(&pointer), &rounds};
  rotateAcrossBlocks<<<blocks, kBlock>>>(values, rounds);
  EXPECT_FAILS(cudaLaunchCooperativeKernel(rotateAcrossBlocks, blocks + 1, kBlock, arguments),
               cudaErrorCooperativeLaunchTooLarge);
  ASSERT_CUDA(cudaLaunchCooperativeKernel(rotateAcrossBlocks, blocks, kBlock, arguments));
  EXPECT_EQ(values.read(), tabulate(blocks * kBlock, [&](unsigned index) {
              return (index + 2 * kBlock) % (blocks * kBlock) + 2000000;
            }));
}

/// Holds `Count` values in registers while it waits.
template <int Count>
__global__ void holdAcrossSync(const volatile unsigned* values, unsigned* finished) {
  unsigned held[Count];
#pragma unroll
  for (unsigned& each : held) each = *values;
  cg::this_grid().sync();
  unsigned mixed = *values;
#pragma unroll
  for (const unsigned each : held) mixed = mixed * mixed + each;
  if (threadIdx.x == 0) atomicAdd(finished, mixed + 1);
}

void expectLargestGridToSync(void (*kernel)(const volatile unsigned*, unsigned*), int threads, size_t sharedBytes) {
  int each = 0;
  int multiprocessors = 0;
  ASSERT_CUDA(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, threads, sharedBytes));
  ASSERT_CUDA(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  const DeviceArray<unsigned> words(std::vector<unsigned>{0, 0});
  unsigned* values = words;
  unsigned* finished = values + 1;
  void* arguments[] = {static_cast<void*>(&values), static_cast<void*>(&finished)};
  ASSERT_CUDA(cudaLaunchCooperativeKernel(kernel, each * multiprocessors, threads, arguments, sharedBytes));
  EXPECT_EQ(words.read()[1], static_cast<unsigned>(each * multiprocessors));
}

TEST(Groups, SoCanOneThatSharedMemoryLimits) { expectLargestGridToSync(holdAcrossSync<1>, 32, 10700); }

TEST(Groups, SoCanOneThatRegistersLimit) { expectLargestGridToSync(holdAcrossSync<100>, 128, 0); }

__global__ void __launch_bounds__(192) useLastByte(int bytes, int* result) {
  __shared__ volatile int fixed[25];
  extern __shared__ volatile char more[];
  fixed[bytes % 25] = 4;
  more[bytes - 1] = 3;
  *result = fixed[bytes % 25] + more[bytes - 1];
}

TEST(Functions, AttributesAndOccupancyAgreeWithWhatCanBeLaunched) {
  cudaFuncAttributes attributes{};
  ASSERT_CUDA(cudaFuncGetAttributes(&attributes, useLastByte));
  EXPECT_EQ(attributes.maxThreadsPerBlock, 192);
  EXPECT_THAT(attributes.sharedSizeBytes, testing::AllOf(testing::Ge(100U), testing::Le(112U)));
  int grid = 0;
  int block = 0;
  ASSERT_CUDA(cudaOccupancyMaxPotentialBlockSize(&grid, &block, useLastByte));
  EXPECT_TRUE(grid > 0 && block > 0 && block <= 192 && block % 32 == 0) << grid << " " << block;

  constexpr int kBytes = 60 << 10;
  const DeviceArray<int> result(1);
  const cudaLaunchConfig_t configuration{dim3(1), dim3(1), kBytes, nullptr, nullptr, 0};
  ASSERT_CUDA(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&grid, useLastByte, 32, kBytes));
  EXPECT_EQ(grid, 0);
  EXPECT_FAILS(cudaLaunchKernelEx(&configuration, useLastByte, kBytes, result), cudaErrorInvalidValue);
  ASSERT_CUDA(cudaFuncSetAttribute(useLastByte, cudaFuncAttributeMaxDynamicSharedMemorySize, kBytes));
  ASSERT_CUDA(cudaLaunchKernelEx(&configuration, useLastByte, kBytes, result));
  EXPECT_EQ(result.read()[0], 7);
  EXPECT_FAILS(cudaFuncSetAttribute(useLastByte, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20),
               cudaErrorInvalidValue);
}

}  // namespace
