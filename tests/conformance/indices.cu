#include "support.h"

namespace {

struct Position {
  uint3 thread;
  uint3 block;
  dim3 blockSize;
  dim3 gridSize;
};

__global__ void recordPosition(Position* positions) {
  const unsigned block = blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
  positions[block * blockDim.x * blockDim.y * blockDim.z + threadInBlock()] = {threadIdx, blockIdx, blockDim, gridDim};
}

std::vector<unsigned> flat(dim3 value) { return {value.x, value.y, value.z}; }
std::vector<unsigned> unflatten(unsigned index, dim3 size) {
  return {index % size.x, index / size.x % size.y, index / size.x / size.y};
}

TEST(Indices, EveryThreadKnowsItsPlaceInThreeDimensions) {
  const dim3 grid(3, 2, 2);
  for (const dim3 block :
       {dim3(1), dim3(32), dim3(17, 3, 2), dim3(1, 33, 1), dim3(2, 2, 64), dim3(1024), dim3(16, 16)}) {
    const unsigned threads = block.x * block.y * block.z;
    const DeviceArray<Position> out(size_t{12} * threads);
    recordPosition<<<grid, block>>>(out);
    const std::vector<Position> positions = out.read();
    for (unsigned index = 0; index < positions.size(); ++index) {
      ASSERT_EQ(flat(positions[index].thread), unflatten(index % threads, block));
      ASSERT_EQ(flat(positions[index].block), unflatten(index / threads, grid));
      ASSERT_EQ(flat(positions[index].blockSize), flat(block));
      ASSERT_EQ(flat(positions[index].gridSize), flat(grid));
    }
  }
}

__global__ void countVisits(int* visits) { atomicAdd(&visits[threadInGrid()], 1); }

TEST(Indices, EveryBlockOfALargeGridRunsOnce) {
  const DeviceArray<int> visits(size_t{100003} * 3);
  countVisits<<<100003, 3>>>(visits);
  EXPECT_THAT(visits.read(), testing::Each(1));
}

template <typename T>
__global__ void copyStrided(const T* from, T* to, int count, int fromStride, int toOffset) {
  for (int i = threadInGrid(); i < count; i += blockDim.x * gridDim.x) {
    to[3 * i + toOffset] = from[i * fromStride];
    to[3 * count + i] = from[count - 1 - i];
    to[4 * count + i] = from[2 * i + 1];
  }
}

template <typename T>
class Accesses : public testing::Test {};
using ElementTypes = testing::Types<char, short, int, double>;
TYPED_TEST_SUITE(Accesses, ElementTypes);

TYPED_TEST(Accesses, StridedAndReversedOnesTouchOnlyTheirElements) {
  constexpr int kCount = 1001;
  const auto input = tabulate(5 * kCount, [](int i) { return static_cast<TypeParam>(scramble(i) % 100 + 1); });
  std::vector<TypeParam> expected(5 * kCount + 64);
  for (int i = 0; i < kCount; ++i) {
    expected[3 * i + 1] = input[5 * i];
    expected[3 * kCount + i] = input[kCount - 1 - i];
    expected[4 * kCount + i] = input[2 * i + 1];
  }
  const DeviceArray<TypeParam> from(input);
  const DeviceArray<TypeParam> to(expected.size());
  copyStrided<TypeParam><<<3, 100>>>(from, to, kCount, 5, 1);
  EXPECT_EQ(to.read(), expected);
}

__global__ void shiftByWrappingIndex(const int* from, int* to, unsigned shift, unsigned count) {
  const unsigned index = threadInGrid() - shift;
  if (index < count) to[index] = from[index] + 1;
}

TEST(Indices, AnUnsignedIndexMayWrapInThreadsThatDoNotUseIt) {
  const DeviceArray<int> from(tabulate(50, [](int i) { return i; }));
  const DeviceArray<int> to(50);
  shiftByWrappingIndex<<<1, 64>>>(from, to, 5, 50);
  EXPECT_EQ(to.read(), tabulate(50, [](int i) { return i + 1; }));
}

__global__ void lookUpByNarrowIndex(const int* table, int* out, unsigned start) {
  out[threadIdx.x] = table[static_cast<unsigned char>(start + threadIdx.x)];
}

TEST(Indices, ANarrowIndexWrapsBetweenNeighbours) {
  const DeviceArray<int> table(tabulate(256, [](int i) { return i; }));
  const DeviceArray<int> out(64);
  lookUpByNarrowIndex<<<1, 64>>>(table, out, 250);
  EXPECT_EQ(out.read(), tabulate(64, [](int i) { return (250 + i) % 256; }));
}

__global__ void noteSomeBlocks(unsigned* notes) {
  const unsigned fromEnd = gridDim.x - 1 - blockIdx.x;
  if (fromEnd >= 8) return;
  if (threadIdx.x == blockDim.x - 1) notes[fromEnd] += blockIdx.x;
}

TEST(Indices, AGridCanHaveMoreThanFourBillionThreads) {
  constexpr unsigned kBlocks = (1U << 22) + 3;
  const DeviceArray<unsigned> notes(8);
  noteSomeBlocks<<<kBlocks, 1024>>>(notes);
  EXPECT_EQ(notes.read(), tabulate(8, [](int i) { return kBlocks - 1 - i; }));
}

}  // namespace
