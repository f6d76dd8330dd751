// Kernels whose local arrays are indexed at run time, for CUDA and HIP. Only their code is compared.

template <int Count>
__device__ __forceinline__ void sortNeighbours(const float* a, float* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float window[Count];
#pragma unroll 1
  for (int taken = 0; taken < Count; ++taken) {
    int place = taken;
#pragma unroll 1
    for (; place > 0 && window[place - 1] > a[i + taken]; --place) window[place] = window[place - 1];
    window[place] = a[i + taken];
  }
  out[i] = window[Count / 2];
}

// The first fits in registers, the second would fit in LDS, and the third fits neither.
extern "C" __global__ void median_of_9(const float* a, float* out) { sortNeighbours<9>(a, out); }
extern "C" __global__ void __launch_bounds__(256) median_of_47(const float* a, float* out) { sortNeighbours<47>(a, out); }
extern "C" __global__ void median_of_225(const float* a, float* out) { sortNeighbours<225>(a, out); }
