// A kernel that uses only global indices gives the same result in blocks of any shape, whichever axis runs along
// memory.

#include "support.h"

namespace {

/// As array libraries pass one: strides in bytes, and a negative index counts from the end.
struct Strided {
  char* data;
  long long shape[2];
  long long strides[2];

  __host__ __device__ int& at(long long row, long long column) const {
    row += row < 0 ? shape[0] : 0;
    column += column < 0 ? shape[1] : 0;
    return *reinterpret_cast<int*>(data + row * strides[0] + column * strides[1]);
  }
};

__host__ __device__ void smooth(const Strided& in, const Strided& out, long long row, long long column) {
  if (row >= in.shape[0] - 1 || column >= in.shape[1] - 1 || column == 37) return;
  out.at(row, column) = in.at(row - 1, column) + 3 * in.at(row, column - 20) + 5 * in.at(row + 1, column + 1);
}

__global__ void smoothWithRowsAlongX(Strided in, Strided out) {
  smooth(in, out, 1LL * blockIdx.x * blockDim.x + threadIdx.x, 1LL * blockIdx.y * blockDim.y + threadIdx.y);
}

unsigned blocksFor(long long threads, unsigned block) { return (threads + block - 1) / block; }

TEST(GridShapes, AStencilIsRightInAnyBlockAndWithAnyStrides) {
  constexpr int kRows = 21;
  constexpr int kColumns = 70;
  std::vector<int> values = tabulate(2 * kRows * kColumns, [](int index) { return int(scramble(index) % 1000); });
  const DeviceArray<int> in(values);
  for (const auto& [rowStride, columnStride] : {std::pair{4 * kColumns, 4}, {4, 4 * kRows}, {8 * kColumns, 8}}) {
    const auto view = [&](int* data) {
      return Strided{reinterpret_cast<char*>(data), {kRows, kColumns}, {rowStride, columnStride}};
    };
    std::vector<int> expected(values.size(), -1);
    for (int place = 0; place < kRows * kColumns; ++place)
      smooth(view(values.data()), view(expected.data()), place / kColumns, place % kColumns);
    for (const dim3 block : {dim3(16, 16), dim3(5, 7), dim3(64, 1)}) {
      const DeviceArray<int> out(values.size(), -1);
      const dim3 grid(blocksFor(kRows, block.x), blocksFor(kColumns, block.y));
      smoothWithRowsAlongX<<<grid, block>>>(view(in), view(out));
      EXPECT_EQ(out.read(), expected) << block.x << " by " << block.y << ", stride " << columnStride;
    }
  }
}

__global__ void describeAlongZ(unsigned* out) {
  const unsigned z = blockIdx.z * blockDim.z + threadIdx.z;
  const unsigned row = threadInGrid() * blockDim.y + threadIdx.y;
  out[row * gridDim.z * blockDim.z + z] =
      z + 100 * (threadIdx.x + 10 * (blockIdx.x + 10 * (gridDim.x + 10 * blockDim.z)));
}

TEST(GridShapes, EachAxisKeepsItsOwnIndicesAndSizes) {
  const DeviceArray<unsigned> out(6 * 2 * 45);
  describeAlongZ<<<dim3(2, 1, 9), dim3(3, 2, 5)>>>(out);
  EXPECT_EQ(out.read(), tabulate(6 * 2 * 45, [](unsigned place) {
              const unsigned x = place / 90;
              return place % 45 + 100 * (x % 3 + 10 * (x / 3 + 10 * (2 + 10 * 5)));
            }));
}

__host__ __device__ unsigned classify(unsigned index, unsigned start) {
  const unsigned shifted = index + start;
  return (shifted < 40) + 2 * (int(shifted) < -3) + 4 * (start - index > 7) + 8 * (size_t{shifted} + index > 90);
}

__global__ void classifyAll(unsigned* out, unsigned start) { out[threadInGrid()] = classify(threadInGrid(), start); }

TEST(GridShapes, ComparisonsAreRightWhereAnIndexWrapsAround) {
  for (const unsigned start : {0U, 50U, -21U, 0x7fffffffU - 70}) {
    for (const unsigned block : {1, 30, 64}) {
      const DeviceArray<unsigned> out(block * 40 + 1, 99);
      classifyAll<<<40, block>>>(out, start);
      EXPECT_EQ(out.read(), tabulate(block * 40 + 1,
                                     [&](unsigned index) { return index < block * 40 ? classify(index, start) : 99; }));
    }
  }
}

/// As in a step of a sorting network. Under the first test, the optimiser makes the sum by setting a bit.
template <int kDistance>
__host__ __device__ void findPartner(int& partner, int index, int count) {
  if ((index & kDistance) != 0) return;
  partner = index + kDistance < count ? index + kDistance : index;
}

template <int kDistance>
__global__ void findPartners(int* partners, int start, int count) {
  findPartner<kDistance>(partners[threadInGrid()], start + threadInGrid(), count);
}

template <int kDistance>
void checkPartners(int start) {
  for (int count = 0; count < 48; ++count) {
    const DeviceArray<int> partners(64, -1);
    findPartners<kDistance><<<2, 32>>>(partners, start, count);
    std::vector<int> expected(64, -1);
    for (int place = 0; place < 64; ++place) findPartner<kDistance>(expected[place], start + place, count);
    ASSERT_EQ(partners.read(), expected) << "distance " << kDistance << ", from " << start << " to " << count;
  }
}

TEST(GridShapes, AnEdgeIsFoundWhereOnlySomeThreadsTestForIt) {
  checkPartners<1>(1);
  checkPartners<8>(11);
}

__global__ void countByBlock(unsigned* counts) {
  const unsigned block = blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
  atomicAdd(&counts[block], blockIdx.x + 1000 * blockIdx.y + blockDim.x);
}

__global__ void addByColumn(unsigned* counts) {
  counts[blockIdx.x * gridDim.y + blockIdx.y] += blockIdx.x + 1000 * blockIdx.y;
}

TEST(GridShapes, AKernelMayUseOnlyTheIndexOfItsBlock) {
  for (const dim3 grid : {dim3(301), dim3(37, 21), dim3(2, 150), dim3(3)}) {
    const int blocks = grid.x * grid.y;
    for (const unsigned threads : {1, 3}) {
      const DeviceArray<unsigned> counts(blocks);
      countByBlock<<<grid, threads>>>(counts);
      EXPECT_EQ(counts.read(),
                tabulate(blocks, [&](int at) { return threads * (at % grid.x + at / grid.x * 1000 + threads); }));
    }
    const DeviceArray<unsigned> counts(blocks, 5);
    addByColumn<<<grid, 1>>>(counts);
    EXPECT_EQ(counts.read(), tabulate(blocks, [&](int at) { return 5 + at / grid.y + at % grid.y * 1000; }));
  }
}

__global__ void takeTickets(unsigned* counter, unsigned* rows) { rows[atomicAdd(counter, 1)] = blockIdx.y; }

__global__ void takeTicketsByColumn(unsigned* counter, unsigned* columns) {
  columns[atomicAdd(counter, 1)] = blockIdx.x;
}

TEST(GridShapes, ABlockOfOneThreadRunsOnce) {
  for (const auto kernel : {takeTickets, takeTicketsByColumn}) {
    const DeviceArray<unsigned> counter(1);
    const DeviceArray<unsigned> tickets(size_t{32} * 21 * 21);
    kernel<<<dim3(21, 21), 1>>>(counter, tickets);
    EXPECT_THAT(counter.read(), testing::ElementsAre(21 * 21));
  }
}

__global__ void markPaddedRows(int* out, int padding, int count) {
  const int index = blockIdx.x * 256 + threadIdx.x;
  if (const int place = index + (index >> 5) * padding; place < count) out[place] = 1;
}

TEST(GridShapes, AnIndexMayJumpBetweenWarps) {
  const DeviceArray<int> out(1200);
  markPaddedRows<<<4, 256>>>(out, 168, 900);
  EXPECT_EQ(out.read(), tabulate(1200, [](int place) { return place < 900 && place % 200 < 32 ? 1 : 0; }));
}

__global__ void numberInBlocksOfTwelve(unsigned* out) {
  const unsigned index = (blockIdx.y * gridDim.x + blockIdx.x) * 12 + threadIdx.x;
  out[index] = index;
}

__global__ void numberInBlocksOfSeven(unsigned* out) {
  out[blockIdx.x * 7 + threadIdx.x] = blockIdx.x * 7 + threadIdx.x;
}

__global__ void numberInRowsOfBlocks(unsigned* out) {
  const unsigned index = (blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x;
  out[index] = index;
}

TEST(GridShapes, ABlockNeedNotBeAsWideAsItsKernelAssumes) {
  const auto expectNumbers = [](void (*kernel)(unsigned*), dim3 grid, unsigned width, unsigned threads) {
    const int count = grid.x * grid.y * width;
    const DeviceArray<unsigned> out(count);
    kernel<<<grid, threads>>>(out);
    EXPECT_EQ(out.read(), tabulate(count, [&](unsigned at) { return at % width < threads ? at : 0; })) << threads;
  };
  for (const unsigned threads : {7, 5}) expectNumbers(numberInBlocksOfSeven, 200, 7, threads);
  for (const unsigned threads : {12, 5}) expectNumbers(numberInBlocksOfTwelve, {50, 3}, 12, threads);
  expectNumbers(numberInRowsOfBlocks, {50, 3}, 5, 5);
}

__global__ void sumAlongStride(unsigned* out, int count) {
  unsigned sum = 0;
  for (int index = threadInGrid(); index < count; index += gridDim.x * blockDim.x) out[index] = sum += index;
}

TEST(GridShapes, EachThreadOfALoopOverTheGridKeepsItsOwnSum) {
  for (const auto& [blocks, threads] : {std::pair{3000, 7}, {40, 256}, {900, 1}}) {
    const int stride = blocks * threads;
    const int count = 9 * stride + 37;
    std::vector<unsigned> expected(count);
    for (int index = 0; index < count; ++index)
      expected[index] = index + (index < stride ? 0 : expected[index - stride]);
    const DeviceArray<unsigned> out(count);
    sumAlongStride<<<blocks, threads>>>(out, count);
    EXPECT_TRUE(out.read() == expected) << blocks << " blocks of " << threads;
  }
}

__host__ __device__ unsigned foldIndex(int index, int period) {
  const int clamped = index < 3 ? 3 : index > 200 ? 200 : index;
  const unsigned edges = 5U * clamped + 7U * (index - 1 == period ? 0 : index);
  if (period == 0) return edges;
  return edges + index % period + 11U * (index / period) + 13 * (unsigned(index) % unsigned(period));
}

__global__ void foldIndices(int start, int period, unsigned* out) {
  out[threadInGrid()] = foldIndex(start + int(threadInGrid()), period);
}

TEST(GridShapes, AnIndexMayBeClampedOrDividedByAnyNumber) {
  for (const int start : {0, -150, INT32_MAX - 299}) {
    for (const int period : {100, 16, 15, 1, 0, -1, -70, INT32_MAX}) {
      const DeviceArray<unsigned> out(300);
      foldIndices<<<3, 100>>>(start, period, out);
      EXPECT_EQ(out.read(), tabulate(300, [&](int at) { return foldIndex(start + at, period); }))
          << start << ", " << period;
    }
  }
}

}  // namespace
