// The comments are as in memcheck.cu.

#include "tests/compute_sanitizer/support.h"

namespace {

__global__ void syncSome(int* out, unsigned count) {
  // barrierInBranch: Divergent thread(s) in block * thread (16,0,0)
  // barrierOfOneWarp: thread (32,0,0) * REPEATS: 31 more
  if (threadIdx.x < count) __syncthreads();
  out[threadIdx.x] = 1;
}
CASE(barrierInBranch) { syncSome<<<1, 32>>>(zeros(32), 16); }
CASE(barrierOfOneWarp) { syncSome<<<1, 64>>>(zeros(64), 32); }

__global__ void syncInEachBranch(int* out) {
  if (threadIdx.x < 32) {
    out[threadIdx.x] = 1;
    // twoBarriers: Divergent thread(s) in block
    __syncthreads();
  } else {
    // twoBarriers: another barrier
    __syncthreads();
    out[threadIdx.x] = out[threadIdx.x - 32];
  }
}
CASE(twoBarriers) { syncInEachBranch<<<1, 64>>>(zeros(64)); }

__global__ void syncEachRound(int* out, unsigned count) {
  int sum = 0;
  for (unsigned index = threadIdx.x; index < count; index += blockDim.x) {
    sum += out[index];
    // unevenLoop: Divergent thread(s) in block * thread (36,0,0)
    __syncthreads();
  }
  out[threadIdx.x] = sum;
}
CASE(unevenLoop) { syncEachRound<<<1, 64>>>(zeros(100), 100); }

__global__ void shuffleSome(int* out, unsigned count, unsigned mask) {
  int value = out[threadIdx.x];
  // maskTooWide: Divergent thread(s) in warp * thread (20,0,0)
  // maskTooNarrow: Invalid arguments * thread (16,0,0) * 0x0000ffff
  if (threadIdx.x < count) value += __shfl_sync(mask, value, 0);
  out[threadIdx.x] = value;
}
CASE(maskTooWide) { shuffleSome<<<1, 32>>>(zeros(32), 20, ~0U); }
CASE(maskTooNarrow) { shuffleSome<<<1, 17>>>(zeros(32), 32, 0xffff); }

__global__ void syncWarpBeforeBarrier(int* out) {
  // warpAgainstBarrier: Divergent thread(s) in warp
  if (threadIdx.x % 2 == 0) __syncwarp();
  __syncthreads();
  out[threadIdx.x] = 1;
}
CASE(warpAgainstBarrier) { syncWarpBeforeBarrier<<<1, 32>>>(zeros(32)); }

}  // namespace

int main(int argc, char** argv) { return runCases(argc, argv); }
