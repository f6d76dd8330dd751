// Code that is right, though it looks like the bugs beside it. No tool may report any of it.

#include <cooperative_groups.h>

#include "tests/compute_sanitizer/support.h"

namespace {

namespace cg = cooperative_groups;

void expect(const int* cell, int wanted) {
  int found = 0;
  if (cudaMemcpy(&found, cell, sizeof found, cudaMemcpyDeviceToHost) == cudaSuccess && found == wanted) return;
  std::printf("found %d, and not %d\n", found, wanted);
  std::exit(1);
}

__global__ void addUnderLock(int* lock, int* total) {
  while (atomicCAS(lock, 0, 1) != 0) continue;
  __threadfence();
  ++*total;
  __threadfence();
  atomicExch(lock, 0);
}
CASE(lock) {
  int* total = zeros(1);
  addUnderLock<<<4, 40>>>(zeros(1), total);
  expect(total, 160);
}

__global__ void sumInLastBlock(int* parts, unsigned* finished, int* total) {
  __shared__ bool isLast;
  parts[threadInGrid()] = 1;
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    isLast = atomicInc(finished, gridDim.x) == gridDim.x - 1;
  }
  __syncthreads();
  if (!isLast) return;
  for (unsigned index = threadIdx.x; index < gridDim.x * blockDim.x; index += blockDim.x)
    atomicAdd(total, parts[index]);
  if (threadIdx.x == 0) *finished = 0;
}
CASE(lastBlock) {
  int* total = zeros(1);
  sumInLastBlock<<<9, 64>>>(unwritten(576), zeros<unsigned>(1), total);
  expect(total, 576);
}

__global__ void lookBack(int* sums, volatile int* isReady) {
  while (blockIdx.x != 0 && isReady[blockIdx.x - 1] == 0) continue;
  sums[blockIdx.x] = 1 + (blockIdx.x != 0 ? sums[blockIdx.x - 1] : 0) + (blockIdx.x > 1 ? sums[0] : 0);
  __threadfence();
  isReady[blockIdx.x] = 1;
}
CASE(chain) {
  int* sums = unwritten(20);
  lookBack<<<20, 1>>>(sums, zeros(20));
  expect(sums + 19, 38);
}

__global__ void exchangeOverGrid(int* cells, int* out) {
  cells[threadInGrid()] = static_cast<int>(threadInGrid());
  cg::this_grid().sync();
  const int other = cells[gridDim.x * blockDim.x - 1 - threadInGrid()];
  cg::this_grid().sync();
  cells[threadInGrid()] = out[threadInGrid()] = other;
}
CASE(gridSync) {
  int* cells = unwritten(128);
  int* out = unwritten(128);
  void* arguments[]{static_cast<void*>(&cells), static_cast<void*>(&out)};
  cudaLaunchCooperativeKernel(exchangeOverGrid, 2, 64, arguments);
  expect(out, 127);
}

__global__ void sumInWarps(int* out, unsigned active) {
  __shared__ int sums[64];
  if (threadIdx.x >= active) return;
  const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
  sums[threadIdx.x] = 1;
  for (unsigned distance = 1; distance < 32; distance *= 2) {
    distance < 8 ? tile.sync() : __syncwarp();
    const int other = sums[threadIdx.x ^ distance];
    distance < 8 ? tile.sync() : __syncwarp();
    sums[threadIdx.x] += other;
  }
  __syncthreads();
  volatile int* racing = sums;
  if (threadIdx.x < 16) racing[threadIdx.x] = racing[threadIdx.x] + racing[threadIdx.x + 16];
  __syncthreads();
  out[threadIdx.x] = sums[0];
}
CASE(warpSyncsAndEarlyExit) {
  int* out = unwritten(64);
  sumInWarps<<<1, 96>>>(out, 64);
  expect(out, 64);
}

__global__ void meetInTwoPlaces(int* out) {
  __shared__ int slot;
  if (threadIdx.x < 32) {
    if (threadIdx.x == 0) slot = 7;
    asm volatile("barrier.sync 0;" ::: "memory");
    out[1 + threadIdx.x] = 1;
  } else {
    out[1 + threadIdx.x] = 2;
    asm volatile("barrier.sync 0;" ::: "memory");
    if (threadIdx.x == 32) *out = slot;
  }
}
CASE(unalignedBarriers) {
  int* out = unwritten(65);
  meetInTwoPlaces<<<1, 64>>>(out);
  expect(out, 7);
}

struct Padded {
  char tag;
  double value;
};

__global__ void idioms(int* flag, int* largest, char* bytes, Padded* pairs, int* out, int chosen) {
  __shared__ int inShared[64];
  int inLocal[2]{1, 1};
  *flag = 1;
  out[64] = chosen;
  bytes[threadIdx.x] = static_cast<char>(threadIdx.x);
  for (int seen = *largest, before = -1; seen != before;)
    seen = atomicCAS(largest, before = seen, max(seen, static_cast<int>(threadIdx.x)));
  pairs[threadIdx.x].tag = 1;
  pairs[threadIdx.x].value = 2;
  __threadfence_block();
  pairs[64 + threadIdx.x] = pairs[threadIdx.x];
  inShared[threadIdx.x] = 1;
  __shared__ int sameInShared[32];
  sameInShared[threadIdx.x % 32] = chosen;
  __syncthreads();
  inLocal[0] = sameInShared[0];
  int* const places[]{&inShared[threadIdx.x], &inLocal[chosen], flag + 1};
  out[threadIdx.x] = *places[threadIdx.x % 3] + ("abc"[threadIdx.x % 3] != 0 ? 1 : 0);
  auto* block = static_cast<int*>(malloc(2 * sizeof(int)));
  block[chosen] = 1;
  out[threadIdx.x] += *static_cast<volatile int*>(block + 1);
  free(block);
}
CASE(commonIdioms) {
  int* out = unwritten(65);
  idioms<<<1, 64>>>(zeros(2), zeros(1), unwritten<char>(64), unwritten<Padded>(128), out, 1);
  expect(out + 1, 3);
}

__global__ void increment(int* cells, unsigned count) {
  if (threadInGrid() < count) ++cells[threadInGrid()];
}

CASE(orderedStreams) {
  constexpr unsigned kCount = 1001;
  int* cells = zeros(kCount);
  const auto launch = [&](cudaStream_t stream) { increment<<<11, 100, 0, stream>>>(cells, kCount); };
  cudaStream_t one = newStream();
  cudaStream_t other = newStream();
  cudaStream_t blocking = newStream(cudaStreamDefault);
  cudaEvent_t done = nullptr;
  cudaEventCreate(&done);
  launch(one);
  cudaEventRecord(done, one);
  cudaStreamWaitEvent(other, done);
  launch(other);
  while (cudaStreamQuery(other) == cudaErrorNotReady) continue;
  launch(one);
  cudaEventRecord(done, one);
  while (cudaEventQuery(done) == cudaErrorNotReady) continue;
  launch(blocking);
  launch(nullptr);
  launch(blocking);
  cudaStreamSynchronize(blocking);
  launch(one);
  cudaStreamSynchronize(one);
  expect(cells + kCount - 1, 7);
}

__global__ void awaitHost(const volatile int* flag) {
  while (*flag == 0) continue;
}

CASE(orderedByHostFlag) {
  int* cells = zeros(1);
  int* flag = nullptr;
  cudaMallocHost(&flag, sizeof(int));
  *flag = 0;
  increment<<<1, 1>>>(cells, 1);
  cudaDeviceSynchronize();
  cudaStream_t held = newStream();
  awaitHost<<<1, 1, 0, held>>>(flag);
  increment<<<1, 1, 0, held>>>(cells, 1);
  increment<<<1, 1>>>(cells, 1);
  cudaStreamSynchronize(nullptr);
  *static_cast<volatile int*>(flag) = 1;
  cudaStreamSynchronize(held);
  expect(cells, 3);
}

CASE(orderedFree) {
  cudaStream_t stream = newStream();
  for (int round = 0; round < 20; ++round) {
    int* cells = nullptr;
    cudaMallocAsync(&cells, 400, stream);
    cudaMemsetAsync(cells, 0, 400, stream);
    increment<<<1, 128, 0, stream>>>(cells, 100);
    cudaFreeAsync(cells, stream);
  }
}

}  // namespace

int main(int argc, char** argv) { return runCases(argc, argv); }
