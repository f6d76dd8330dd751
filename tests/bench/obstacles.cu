// obstacles [KERNEL...] times kernels that cannot simply run in lockstep, and checks their results. One whose name ends
// in _twin does the same work with no obstacle.

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <string>
#include <string_view>
#include <vector>

namespace {

constexpr int kCount = 1 << 20, kBlock = 256;

__managed__ float in[kCount], out[kCount];
__managed__ unsigned words[kCount], counter, total;

__host__ __device__ bool isHit(unsigned key) {
  key = (key ^ key >> 15) * 0x2c1b3c6dU;
  key = (key ^ key >> 12) * 0x297a2d39U;
  return key >> 18 == 0;
}

template <bool StopsWhenFull>
__global__ void appendHits(unsigned tries) {
  const unsigned start = (blockIdx.x * blockDim.x + threadIdx.x) * tries;
  for (unsigned i = 0; i < tries; ++i) {
    if (!isHit(start + i)) continue;
    const unsigned slot = atomicAdd(&counter, 1);
    if (slot < kCount) {
      words[slot] = start + i;
    } else if (StopsWhenFull) {
      break;
    }
  }
}

__device__ float sumOfPair(int i, int n) {
  __shared__ float tile[kBlock];
  if (i >= n) return 0;
  tile[threadIdx.x] = in[i];
  __syncthreads();
  return tile[threadIdx.x] + tile[threadIdx.x ^ 1];
}

__global__ void addPairsReturning(int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = sumOfPair(i, n);
}

__global__ void addPairsGuarded(int n) {
  __shared__ float tile[kBlock];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) tile[threadIdx.x] = in[i];
  __syncthreads();
  out[i] = i < n ? tile[threadIdx.x] + tile[threadIdx.x ^ 1] : 0;
}

template <bool FromOwnIndex>
__global__ void sumDistances(int n) {
  __shared__ float tile[kBlock];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const float mine = in[i];
  float sum = 0;
  for (int j = FromOwnIndex ? threadIdx.x : 0; j < n; j += kBlock) {
    tile[threadIdx.x] = in[FromOwnIndex ? j : j + threadIdx.x];
    __syncthreads();
    for (const float other : tile) sum += fabsf(other - mine);
    __syncthreads();
  }
  out[i] = sum;
}

/// A histogram with a lock for each bin, which the lanes of a warp now and then share.
__global__ void countUnderLocks() {
  const unsigned bin = (blockIdx.x * blockDim.x + threadIdx.x) * 0x9e3779b1U >> 8 & 1023;
  while (atomicCAS(&words[bin], 0, 1) != 0) {
  }
  __threadfence();
  out[bin] += 1;
  __threadfence();
  atomicExch(&words[bin], 0);
}

/// A scan in one pass. Each thread looks back through the tiles before its own for one column's sum, as a radix sort
/// does for a digit.
__global__ void lookBack() {
  constexpr unsigned kOwnSum = 1U << 30, kWholeSum = 1U << 31;
  __shared__ int shared;
  if (threadIdx.x == 0) shared = atomicAdd(&counter, 1);
  __syncthreads();
  const int tile = shared;
  volatile unsigned* sums = words + threadIdx.x;
  const auto own = static_cast<unsigned>(in[tile * kBlock + threadIdx.x]);
  sums[tile * kBlock] = own | kOwnSum;
  unsigned before = 0;
  for (int earlier = tile - 1; earlier >= 0; --earlier) {
    unsigned word = 0;
    while ((word = sums[earlier * kBlock]) == 0) {
    }
    before += word % kOwnSum;
    if (word >= kWholeSum) break;
  }
  sums[tile * kBlock] = (before + own) | kWholeSum;
  out[tile * kBlock + threadIdx.x] = before;
}

/// Threads take items from a queue until it is empty.
__global__ void drainQueue(unsigned items) {
  unsigned hits = 0;
  for (unsigned item = atomicAdd(&counter, 1); item < items; item = atomicAdd(&counter, 1)) {
    for (unsigned key = 0; key < 64; ++key) hits += isHit(64 * item + key) ? 1 : 0;
  }
  atomicAdd(&total, hits);
}

unsigned hitsBelow(unsigned keys) {
  unsigned hits = 0;
  for (unsigned key = 0; key < keys; ++key) hits += isHit(key) ? 1 : 0;
  return hits;
}

template <typename Expected>
bool outputIs(int count, Expected expected) {
  for (int index = 0; index < count; ++index) {
    if (out[index] != expected(index)) return false;
  }
  return true;
}

struct Case {
  std::string_view name;
  void (*launch)();
  bool (*isRight)();
};

bool hasAllHits() { return counter == hitsBelow(32 * kBlock * 256) && std::all_of(words, words + counter, isHit); }
bool hasPairs() {
  return outputIs(kCount, [](int index) { return index < kCount - 6 ? 1.0F : 0.0F; });
}
bool hasDistances() {
  return outputIs(4096, [](int) { return 2048.0F; });
}
bool hasCounts() {
  std::vector<float> counts(1024);
  for (unsigned thread = 0; thread < 256 * kBlock; ++thread) ++counts[thread * 0x9e3779b1U >> 8 & 1023];
  return outputIs(1024, [&](int bin) { return counts[bin]; });
}

const Case kCases[] = {
    {"bounded_append", [] { appendHits<true><<<32, kBlock>>>(256); }, hasAllHits},
    {"bounded_append_twin", [] { appendHits<false><<<32, kBlock>>>(256); }, hasAllHits},
    {"return_before_barrier", [] { addPairsReturning<<<kCount / kBlock, kBlock>>>(kCount - 6); }, hasPairs},
    {"return_before_barrier_twin", [] { addPairsGuarded<<<kCount / kBlock, kBlock>>>(kCount - 6); }, hasPairs},
    {"tile_loop", [] { sumDistances<true><<<4096 / kBlock, kBlock>>>(4096); }, hasDistances},
    {"tile_loop_twin", [] { sumDistances<false><<<4096 / kBlock, kBlock>>>(4096); }, hasDistances},
    {"locks", [] { countUnderLocks<<<256, kBlock>>>(); }, hasCounts},
    {"look_back", [] { lookBack<<<1024, kBlock>>>(); },
     [] { return outputIs(1024 * kBlock, [](int index) { return index % 2 == 0 ? 0 : index / kBlock; }); }},
    {"queue", [] { drainQueue<<<16, kBlock>>>(1 << 16); }, [] { return total == hitsBelow(64 << 16); }},
};

/// Prints the name, and the shortest run in milliseconds: on the wall, and of the processor.
void printBestTime(const Case& kernel) {
  double onWall = 1e9, ofProcessor = 1e9;
  for (int round = 0; round < 5; ++round) {
    counter = total = 0;
    std::fill_n(words, kCount, 0);
    std::fill_n(out, kCount, 0);
    const std::clock_t ticks = std::clock();
    const auto start = std::chrono::steady_clock::now();
    kernel.launch();
    if (const cudaError_t error = cudaDeviceSynchronize()) {
      std::fprintf(stderr, "obstacles: %s\n", cudaGetErrorString(error));
      std::exit(1);
    }
    onWall = std::min(onWall, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    ofProcessor = std::min(ofProcessor, static_cast<double>(std::clock() - ticks) / CLOCKS_PER_SEC);
  }
  std::printf("%s %g %g\n", std::string(kernel.name).c_str(), 1000 * onWall, 1000 * ofProcessor);
}

}  // namespace

int main(int argc, char** argv) {
  for (int index = 0; index < kCount; ++index) in[index] = index % 2;
  int wrong = 0;
  for (const Case& kernel : kCases) {
    if (argc > 1 && std::find(argv + 1, argv + argc, kernel.name) == argv + argc) continue;
    printBestTime(kernel);
    if (kernel.isRight()) continue;
    std::fprintf(stderr, "%s: the result is wrong\n", std::string(kernel.name).c_str());
    ++wrong;
  }
  return wrong;
}
