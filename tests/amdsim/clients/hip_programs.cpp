// Programs for AMD's HIP, built by its own compiler. Each compares what the GPU computed with what the CPU did.

#include <hip/hip_runtime.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <numeric>
#include <random>
#include <vector>

namespace {

constexpr unsigned kBlock = 256;
constexpr unsigned kCount = 16 * kBlock;

void check(hipError_t error) {
  if (error == hipSuccess) return;
  std::fprintf(stderr, "%s\n", hipGetErrorName(error));
  std::exit(1);
}

/// Runs a kernel of the form (inputs, outputs) on a thread for each input.
template <typename In, typename Out>
std::vector<Out> run(void (*kernel)(const In*, Out*), const std::vector<In>& inputs, size_t outputCount) {
  In* in = nullptr;
  Out* out = nullptr;
  hipStream_t stream = nullptr;
  std::vector<Out> outputs(outputCount);
  check(hipStreamCreate(&stream));
  check(hipMalloc(&in, inputs.size() * sizeof(In)));
  check(hipMalloc(&out, outputCount * sizeof(Out)));
  check(hipMemcpy(in, inputs.data(), inputs.size() * sizeof(In), hipMemcpyHostToDevice));
  check(hipMemsetAsync(out, 0, outputCount * sizeof(Out), stream));
  hipLaunchKernelGGL(kernel, inputs.size() / kBlock, kBlock, 0, stream, in, out);
  check(hipStreamSynchronize(stream));
  check(hipMemcpy(outputs.data(), out, outputCount * sizeof(Out), hipMemcpyDeviceToHost));
  check(hipFree(in));
  check(hipFree(out));
  check(hipStreamDestroy(stream));
  return outputs;
}

/// Random bits, so floating-point values of every size, with denormals and NaNs among them.
template <typename T>
std::vector<T> randomValues() {
  std::mt19937_64 random(1);
  std::vector<T> values(kCount);
  for (T& value : values) {
    const uint64_t bits = random();
    std::memcpy(&value, &bits, sizeof value);
  }
  return values;
}

__device__ unsigned self() { return blockIdx.x * blockDim.x + threadIdx.x; }

template <typename T, T (*Function)(T, T)>
__global__ void combineNeighbours(const T* in, T* out) {
  out[self()] = Function(in[self()], in[self() ^ 1]);
}

template <typename T, T (*Function)(T, T)>
bool agrees(double tolerance = 0) {
  const std::vector<T> in = randomValues<T>();
  const std::vector<T> out = run(combineNeighbours<T, Function>, in, kCount);
  for (unsigned index = 0; index < kCount; ++index) {
    const T expected = Function(in[index], in[index ^ 1]);
    if (out[index] != expected && !(std::isnan(expected) && std::isnan(out[index])) &&
        !(std::is_floating_point<T>::value && std::fabs(out[index] - expected) <= tolerance * std::fabs(expected))) {
      return false;
    }
  }
  return true;
}

template <typename T>
__host__ __device__ T quotient(T a, T b) {
  return a / b;
}

__host__ __device__ int64_t integerMix(int64_t a, int64_t b) {
  const auto half = static_cast<int16_t>(a);
  return a / (b >> 20 | 1) ^ static_cast<uint32_t>(a) % static_cast<uint32_t>(b | 1) ^ (a >> (b & 63)) ^
         __builtin_popcountll(a) ^ __builtin_clzll(b | 1) ^ half * static_cast<int8_t>(b);
}

__host__ __device__ double root(double a, double /*b*/) { return sqrt(a); }
__host__ __device__ double sine(double a, double /*b*/) { return sin(a); }
__host__ __device__ float logarithm(float a, float /*b*/) { return logf(a); }

/// Its array is indexed at run time and too large for registers, so it lives in scratch.
__host__ __device__ unsigned walkLocalArray(unsigned a, unsigned b) {
  unsigned local[200];
  for (unsigned index = 0; index < 200; ++index) local[index] = a * index + b;
  for (unsigned step = 0; step < b % 9; ++step) local[(a + step) % 200] += local[(b + step) % 200];
  return local[a % 200] + local[b % 200];
}

__global__ void sumBlocks(const unsigned* in, unsigned* out) {
  __shared__ unsigned partial[kBlock];
  unsigned sum = in[self()];
  for (int distance = warpSize / 2; distance > 0; distance /= 2) sum += __shfl_down(sum, distance);
  partial[threadIdx.x] = sum;
  __syncthreads();
  if (threadIdx.x != 0) return;
  for (unsigned wave = 0; wave < kBlock; wave += warpSize) atomicAdd(out, partial[wave]);
}

bool sumAgrees() {
  const std::vector<unsigned> in = randomValues<unsigned>();
  return run(sumBlocks, in, 1)[0] == std::accumulate(in.begin(), in.end(), 0U);
}

__global__ void countBytes(const unsigned char* in, unsigned* out) {
  __shared__ unsigned counts[kBlock];
  counts[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&counts[in[self()]], 1);
  __syncthreads();
  atomicAdd(&out[threadIdx.x], counts[threadIdx.x]);
}

bool histogramAgrees() {
  const std::vector<unsigned char> in = randomValues<unsigned char>();
  std::vector<unsigned> counts(kBlock);
  for (const unsigned char byte : in) ++counts[byte];
  return run(countBytes, in, kBlock) == counts;
}

}  // namespace

int main() {
  const auto report = [](const char* name, bool right) { std::printf("%s: %s\n", name, right ? "right" : "WRONG"); };
  report("integers", agrees<int64_t, integerMix>());
  report("float division", agrees<float, quotient<float>>());
  report("double division", agrees<double, quotient<double>>());
  report("square root", agrees<double, root>(3e-16));
  report("sine", agrees<double, sine>(5e-16));
  report("logarithm", agrees<float, logarithm>(3e-7));
  report("scratch", agrees<unsigned, walkLocalArray>());
  report("shuffles", sumAgrees());
  report("histogram", histogramAgrees());
}
