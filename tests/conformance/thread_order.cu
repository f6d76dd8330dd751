// A device may run the threads of a grid in any order that suits its memory, and each still does all its work once.

#include <numeric>

#include "support.h"

namespace {

__global__ void addOwnPlace(unsigned* cells, unsigned width, unsigned height) {
  const unsigned x = threadInGrid();
  const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
  const unsigned place = (threadIdx.z * height + y) * width + x;
  if (x < width && y < height) cells[place] += place;
}

TEST(ThreadOrder, EachCellOfAPlaneIsVisitedOnce) {
  constexpr unsigned kWidth = 150;
  constexpr unsigned kHeight = 13;
  for (const dim3 block : {dim3(16, 16), dim3(32, 3), dim3(7, 5, 2), dim3(80, 1, 3)}) {
    const int count = kWidth * kHeight * block.z;
    const DeviceArray<unsigned> cells(count, 1);
    addOwnPlace<<<dim3(kWidth / block.x + 1, kHeight / block.y + 1), block>>>(cells, kWidth, kHeight);
    EXPECT_EQ(cells.read(), tabulate(count, [](unsigned place) { return place + 1; })) << block.x << " by " << block.y;
  }
}

__host__ __device__ int blur(const int* in, int x, int start, int end) {
  const int place = int(unsigned(x) + unsigned(start));
  const auto at = [&](int distance) { return in[min(max(x + distance, 0), end - 1)]; };
  return x == 200 ? -1 : at(-3) + 2 * at(5) + (place < 0 ? 1000 : 0) + (x > 127 ? 5000 : 0);
}

__global__ void blurRows(const int* in, int* out, int start, int end) {
  const int x = threadInGrid();
  if (x < end) out[(blockIdx.y * blockDim.y + threadIdx.y) * end + x] = blur(in, x, start, end);
}

TEST(ThreadOrder, AnEdgeIsSeenWhereverItLiesInALongRow) {
  constexpr int kRows = 6;
  const std::vector<int> values = tabulate(520, [](int index) { return int(scramble(index) % 100); });
  const DeviceArray<int> in(values);
  for (const int end : {320, 383, 384, 385, 389, 500}) {
    const int start = INT32_MAX - end + 60;
    const DeviceArray<int> out(kRows * end);
    blurRows<<<dim3(11, 2), dim3(48, kRows / 2)>>>(in, out, start, end);
    EXPECT_EQ(out.read(), tabulate(kRows * end, [&](int cell) { return blur(values.data(), cell % end, start, end); }))
        << end;
  }
}

constexpr unsigned kStop = 0;

/// Two loops over the grid, which threads leave in different rounds, before a barrier and a third after it.
__global__ void sumAndShift(unsigned* values, unsigned count, unsigned* sums) {
  __shared__ unsigned total;
  if (threadIdx.x == 0) total = 0;
  __syncthreads();
  const unsigned step = blockDim.x * gridDim.x;
  unsigned sum = 0;
  for (unsigned i = threadInGrid(); i < count && values[i] != kStop; i += step) sum += values[i];
  for (unsigned i = threadInGrid(); i < count / 2; i += step) sum += 3 * values[i];
  atomicAdd(&total, sum);
  __syncthreads();
  for (unsigned i = threadInGrid(); i < count; i += step) values[i] += total;
  if (threadIdx.x == blockDim.x - 1) sums[blockIdx.x] = total;
}

TEST(ThreadOrder, LoopsOverTheGridEndBeforeTheNextBarrier) {
  constexpr unsigned kBlocks = 2;
  for (const auto [threads, count] : {std::pair{64U, 100U}, {64U, 512U}, {64U, 1700U}, {41U, 777U}, {1U, 19U}}) {
    std::vector<unsigned> expected = tabulate(count, [](unsigned index) { return scramble(index + 1) % 23; });
    const DeviceArray<unsigned> values(expected);
    const DeviceArray<unsigned> sums(kBlocks);
    sumAndShift<<<kBlocks, threads>>>(values, count, sums);

    std::vector<unsigned> totals(kBlocks);
    std::vector<bool> hasStopped(kBlocks * threads);
    for (unsigned i = 0; i < count; ++i) {
      const unsigned thread = i % (kBlocks * threads);
      hasStopped[thread] = hasStopped[thread] || expected[i] == kStop;
      totals[thread / threads] += expected[i] * ((hasStopped[thread] ? 0 : 1) + (i < count / 2 ? 3 : 0));
    }
    for (unsigned i = 0; i < count; ++i) expected[i] += totals[i / threads % kBlocks];
    EXPECT_EQ(sums.read(), totals) << threads << " threads, " << count;
    EXPECT_EQ(values.read(), expected) << threads << " threads, " << count;
  }
}

__global__ void actInSingleLanes(const unsigned* in, unsigned* out) {
  const unsigned t = threadIdx.x;
  unsigned* own = out + 4 * threadInBlock();
  unsigned sum = in[threadInBlock()];
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_xor_sync(kAllLanes, sum, distance);
  if (t % 32 == 31) own[0] = sum;
  if (t == 37) {
    for (unsigned i = 0; i < in[t] % 4 + 1; ++i) own[1] += in[in[t] + i];
  }
  if (t == 0 && threadIdx.y == 0) own[2] = atomicAdd(&own[3], sum) + 1;
  if (t == 2 || t == 35) own[3] = in[t];
}

TEST(ThreadOrder, ABranchForOneLaneSeesThatLanesValues) {
  const std::vector<unsigned> values = tabulate(128, [](unsigned index) { return scramble(index) % 100; });
  const DeviceArray<unsigned> in(values);
  const DeviceArray<unsigned> out(4 * values.size());
  actInSingleLanes<<<1, dim3(64, 2)>>>(in, out);

  const auto sumOf = [&](unsigned first, unsigned count) {
    return std::accumulate(values.begin() + first, values.begin() + first + count, 0U);
  };
  std::vector<unsigned> expected(4 * values.size());
  for (const size_t thread : {31, 63, 95, 127}) expected[4 * thread] = sumOf(thread - 31, 32);
  for (const size_t thread : {37, 101}) expected[4 * thread + 1] = sumOf(values[37], values[37] % 4 + 1);
  expected[2] = 1;
  expected[3] = sumOf(0, 32);
  for (const size_t thread : {2, 35, 66, 99}) expected[4 * thread + 3] = values[thread % 64];
  EXPECT_EQ(out.read(), expected);
}

}  // namespace
