// Beside this file is its device code of kernel ABI 3, for the CPU. It calls the scheduler in all the ways that later
// code does not.

#include <cstdio>

__managed__ int lock, count;

extern "C" __global__ void countOddLanesUnderLock() {
  int together = 0;
  if (threadIdx.x % 2 != 0) together = __popc(__activemask());
  while (atomicCAS(&lock, 0, 1) != 0) __nanosleep(8);
  __threadfence();
  count += together;
  __threadfence();
  atomicExch(&lock, 0);
  __syncthreads();
}

int main() {
  countOddLanesUnderLock<<<3, 64>>>();
  const cudaError_t error = cudaDeviceSynchronize();
  printf("%d\n", count);
  return error;
}
