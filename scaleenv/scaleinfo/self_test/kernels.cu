#include <cassert>

#include "scaleenv/scaleinfo/self_test/kernels.h"

namespace self_test {
namespace {

__device__ size_t threadInGrid() { return size_t{blockIdx.x} * blockDim.x + threadIdx.x; }

__device__ unsigned long long nanoseconds() {
  unsigned long long now = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}

__global__ void step(unsigned* words, size_t count, unsigned addend) {
  if (const size_t index = threadInGrid(); index < count) words[index] = words[index] * kStepFactor + addend;
}

__global__ void stepSurface(cudaSurfaceObject_t surface, unsigned addend) {
  const int byte = threadIdx.x * sizeof(unsigned);
  surf2Dwrite(surf2Dread<unsigned>(surface, byte, blockIdx.x) * kStepFactor + addend, surface, byte, blockIdx.x);
}

__global__ void reverse(unsigned* words, unsigned count) {
  extern __shared__ unsigned shared[];
  words += size_t{blockIdx.x} * count;
  for (unsigned index = threadIdx.x; index < count; index += blockDim.x) shared[count - 1 - index] = words[index];
  __syncthreads();
  for (unsigned index = threadIdx.x; index < count; index += blockDim.x)
    words[index] = __shfl_xor_sync(~0U, shared[index], 1);
}

__device__ __noinline__ unsigned sumTo(unsigned depth, unsigned salt) {
  volatile unsigned frame[4];
  frame[salt % 4] = depth + salt;
  const unsigned below = depth > 1 ? sumTo(depth - 1, salt) : 0;
  return below + frame[salt % 4] - salt;
}

__global__ void recurse(unsigned* words, unsigned depth) { words[threadInGrid()] += sumTo(depth, threadInGrid()); }

__global__ void count(Counters* counters) {
  const unsigned thread = threadInGrid();
  atomicAdd(&counters->added, 1);
  atomicSub(&counters->subtracted, 1);
  atomicMax(&counters->largest, thread);
  atomicInc(&counters->wrapped, kWrapAfter);
  atomicOr(&counters->bits, 1U << thread % 32);
  atomicAdd(&counters->sum, 1.0F);
  atomicAdd(&counters->wide, 1ULL << 31);
}

/// It gives up by itself, so that a machine which cannot run all blocks at once is not left with a GPU that hangs.
__global__ void meet(unsigned* words, unsigned wanted) {
  constexpr unsigned long long kPatience = 15'000'000'000;
  if (threadIdx.x == 0) {
    const unsigned long long start = nanoseconds();
    atomicAdd(words, 1);
    while (atomicAdd(words, 0) < wanted && atomicAdd(words + 1, 0) == 0) {
      if (nanoseconds() - start > kPatience) atomicAdd(words + 1, 1);
      __nanosleep(1000);
    }
  }
  __syncthreads();
}

__global__ void say(unsigned number) {
  printf("number %u\n", number);
  assert(number != 0);
}

__global__ void readClocks(ClockReading* reading) { *reading = {nanoseconds(), clock64()}; }

__global__ void sample(cudaTextureObject_t texture, float3* places) {
  float3& place = places[threadInGrid()];
  place.x = tex2DLod<float>(texture, place.x, place.y, place.z);
}

}  // namespace

const Kernels kKernels{{step}, {stepSurface}, {reverse}, {recurse}, {count}, {meet}, {say}, {readClocks}, {sample}};

}  // namespace self_test
