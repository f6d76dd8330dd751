// Adds two arrays of a million floats in managed memory, and prints the largest error.
//
//   nvcc hello.cu -o hello && ./hello

#include <cmath>
#include <cstdio>
#include <cstdlib>

namespace {

__global__ void add(int count, const float* x, float* y) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count) y[index] += x[index];
}

void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  std::fprintf(stderr, "hello: %s\n", cudaGetErrorString(error));
  std::exit(1);
}

}  // namespace

int main() {
  constexpr int kCount = 1 << 20;
  constexpr int kBlockSize = 256;

  float* x = nullptr;
  float* y = nullptr;
  check(cudaMallocManaged(&x, kCount * sizeof(float)));
  check(cudaMallocManaged(&y, kCount * sizeof(float)));
  for (int i = 0; i < kCount; ++i) {
    x[i] = 1;
    y[i] = 2;
  }

  add<<<(kCount + kBlockSize - 1) / kBlockSize, kBlockSize>>>(kCount, x, y);
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());

  float maxError = 0;
  for (int i = 0; i < kCount; ++i) maxError = std::fmax(maxError, std::fabs(y[i] - 3));
  std::printf("Max error: %g\n", maxError);

  check(cudaFree(x));
  check(cudaFree(y));
  return maxError == 0 ? 0 : 1;
}
