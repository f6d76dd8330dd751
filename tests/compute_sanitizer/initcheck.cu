// The comments are as in memcheck.cu.

#include "tests/compute_sanitizer/support.h"

namespace {

__global__ void increment(int* cells) {
  // neverWritten: Uninitialized __global__ memory read of size 4 bytes * REPEATS: 31 more
  // shortFill: thread (8,0,0) * 32 bytes into device memory (128 bytes)
  // copiedFromUnwritten: thread (20,0,0)
  // gapsOfPitchedFill: thread (3,0,0)
  const int before = cells[threadIdx.x];
  cells[threadIdx.x] = before + 1;
}
CASE(neverWritten) { increment<<<1, 32>>>(unwritten(32)); }
CASE(shortFill) {
  int* cells = unwritten(32);
  cudaMemset(cells, 0, 32);
  increment<<<1, 32>>>(cells);
}
CASE(copiedFromUnwritten) {
  int* source = unwritten(32);
  int* cells = zeros(32);
  cudaMemset(source, 0, 20 * sizeof(int));
  cudaMemcpy(cells, source, 32 * sizeof(int), cudaMemcpyDeviceToDevice);
  increment<<<1, 32>>>(cells);
}
CASE(gapsOfPitchedFill) {
  int* cells = unwritten(32);
  cudaMemset2D(cells, 16, 0, 12, 8);
  increment<<<1, 32>>>(cells);
}

__global__ void count(int* total) {
  // unclearedCounter: Uninitialized __global__
  atomicAdd(total, 1);
}
CASE(unclearedCounter) { count<<<2, 32>>>(unwritten(1)); }

__global__ void stageSome(int* out) {
  __shared__ int tile[64];
  if (blockIdx.x == 0 || threadIdx.x < 60) tile[threadIdx.x] = out[threadIdx.x];
  __syncthreads();
  // sharedOfEarlierBlock: Uninitialized __shared__ memory read * thread (0,0,0) in block (1,0,0) * tile
  const int other = tile[63 - threadIdx.x];
  out[64 + threadInGrid()] = other;
}
CASE(sharedOfEarlierBlock) { stageSome<<<2, 64>>>(zeros(192)); }

__global__ void writeEven(int* out) { out[2 * threadIdx.x] = 1; }
CASE(copyOfUnwritten) {
  int onHost[64];
  int* cells = unwritten(64);
  writeEven<<<1, 32>>>(cells);
  // copyOfUnwritten: at cudaMemcpy * 4 bytes into
  cudaMemcpy(onHost, cells, sizeof onHost, cudaMemcpyDeviceToHost);
}

}  // namespace

int main(int argc, char** argv) { return runCases(argc, argv); }
