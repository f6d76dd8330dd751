// Launches for callgrind and the simulator to count, from one text for nvcc and hipcc.

#include <cstdio>

#ifdef __HIP__
#include <hip/hip_runtime.h>
#define cudaDeviceSynchronize hipDeviceSynchronize
#endif

__global__ void scale(float* values, float factor, int count) {
  if (count > 0) values[threadIdx.x] *= factor;
}

static void launchHundred() {
  for (int launch = 0; launch < 100; ++launch) scale<<<1, 64>>>(nullptr, 2, 0);
}

extern "C" [[gnu::noinline]] void counted() { launchHundred(); }

int main() {
  for (int round = 0; round < 8; ++round) {
    if (round == 3) std::fputs("counting\n", stderr);
    (round < 3 ? launchHundred : counted)();
    if (cudaDeviceSynchronize() != 0) return 1;
  }
}
