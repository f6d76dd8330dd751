// A comment `CASE: TEXT` marks a line that the one report of that case has to name, and gives a part of that report.

#include <scale.h>

#include <vector>

#include "tests/compute_sanitizer/support.h"

namespace {

__global__ void fill(int* out, int shift) {
  // writePastEnd: Invalid __global__ write of size 4 bytes * thread (4,0,0) in block (3,0,0)
  // writePastEnd: 0 bytes after 'cells' (400 bytes) * from cudaMalloc
  // writeBeforeStart: thread (0,0,0) * 4 bytes before
  // writeAfterFree: is in freed memory * freed by cudaFree
  // writeAfterLargeFree: is in freed memory
  // writeAfterOrderedFree: freed by cudaFreeAsync
  // hostHeapPointer: is host memory
  // hostStackPointer: is host memory
  // nullPointer: null pointer
  // pastManaged: 0 bytes after managed memory
  // inGraph: out of bounds
  out[static_cast<int>(threadInGrid()) + shift] = 1;
}

CASE(writePastEnd) {
  int* cells = unwritten(100);
  scaleSetAllocationLabel(cells, "cells");
  fill<<<4, 32>>>(cells, 0);
}
CASE(writeBeforeStart) { fill<<<1, 32>>>(unwritten(32), -1); }

void fillFreed(size_t count) {
  int* memory = unwritten(count);
  cudaFree(memory);
  fill<<<1, 32>>>(memory, 0);
}
CASE(writeAfterFree) { fillFreed(32); }
CASE(writeAfterLargeFree) { fillFreed(1 << 22); }
CASE(writeAfterOrderedFree) {
  int* memory = nullptr;
  cudaMallocAsync(&memory, 128, nullptr);
  cudaFreeAsync(memory, nullptr);
  fill<<<1, 32>>>(memory, 0);
}
CASE(hostHeapPointer) {
  std::vector<int> onHost(32);
  fill<<<1, 32>>>(onHost.data(), 0);
  cudaDeviceSynchronize();
}
CASE(hostStackPointer) {
  int onStack[32];
  fill<<<1, 32>>>(onStack, 0);
  cudaDeviceSynchronize();
}
CASE(nullPointer) { fill<<<1, 32>>>(nullptr, 0); }
CASE(pastManaged) {
  int* memory = nullptr;
  cudaMallocManaged(&memory, 31 * sizeof(int));
  fill<<<1, 32>>>(memory, 0);
}
CASE(inGraph) {
  int* memory = unwritten(31);
  cudaStream_t stream = newStream();
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  fill<<<1, 32, 0, stream>>>(memory, 0);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&executable, graph);
  cudaGraphLaunch(executable, stream);
}

__global__ void sumBelow(const int* in, int* out, int width) {
  const unsigned index = threadIdx.y * width + threadIdx.x;
  // readOfRowBelow: Invalid __global__ read * thread (0,6,0) * REPEATS: 9 more of report 1
  const int below = in[index + width];
  out[index] = in[index] + below;
}
CASE(readOfRowBelow) { sumBelow<<<1, dim3(10, 7)>>>(zeros(70), zeros(70), 10); }

__global__ void count(const int* bins, int* counts) {
  // scatteredAtomic: Invalid __global__ atomic * thread (17,0,0)
  atomicAdd(&counts[bins[threadIdx.x]], 1);
}
CASE(scatteredAtomic) {
  int* bins = zeros(32);
  cudaMemset(bins + 17, 8, 1);
  count<<<1, 32>>>(bins, zeros(8));
}

__global__ void readWord(const char* bytes, int* out) {
  // misalignedWord: read of size 4 bytes * is misaligned
  *out = *reinterpret_cast<const int*>(bytes + 2);
}
CASE(misalignedWord) { readWord<<<1, 1>>>(zeros<char>(16), zeros(1)); }

__global__ void storeVector(float* out, float value) {
  // misalignedVector: write of size 16 bytes * is misaligned
  reinterpret_cast<float4*>(out)[threadIdx.x] = make_float4(value, 1, 2, 3);
}
CASE(misalignedVector) { storeVector<<<1, 4>>>(zeros<float>(32) + 1, 0); }

__global__ void copyBytes(char* to, const char* from, size_t bytes) {
  // longCopy: read of size 41 bytes
  memcpy(to, from, bytes);
}
CASE(longCopy) { copyBytes<<<1, 1>>>(zeros<char>(64), zeros<char>(40), 41); }

__global__ void stage(int* out) {
  __shared__ int tile[64];
  // pastSharedArray: Invalid __shared__ write * thread (64,0,0) * 0 bytes after * tile
  tile[threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] = tile[63 - threadIdx.x % 64];
}
CASE(pastSharedArray) { stage<<<1, 65>>>(zeros(65)); }

__global__ void readDynamic(int* out) {
  extern __shared__ int words[];
  // pastDynamicShared: Invalid __shared__ read * thread (8,0,0) * the dynamic shared memory (32 bytes)
  out[threadIdx.x] = words[threadIdx.x];
}
CASE(pastDynamicShared) { readDynamic<<<1, 32, 32>>>(zeros(32)); }

__global__ void lookUp(int* out) {
  int table[8];
  for (int index = 0; index < 8; ++index) table[index] = out[index];
  // pastLocalArray: Invalid __local__ read * thread (8,0,0) * a local variable (32 bytes)
  const int found = table[threadIdx.x];
  out[8 + threadIdx.x] = found;
}
CASE(pastLocalArray) { lookUp<<<1, 9>>>(zeros(32)); }

__constant__ int weights[5];
__global__ void weigh(int* out) {
  // pastVariable: thread (5,0,0) * weights' (20 bytes)
  out[threadIdx.x] = weights[threadIdx.x];
}
CASE(pastVariable) {
  const int first = 1;
  cudaMemcpyToSymbol(weights, &first, sizeof first);
  weigh<<<1, 6>>>(zeros(6));
}

__device__ int sumDown(const int* values, int index) {
  if (index < -1) return 0;
  // inRecursion: 4 bytes before
  const int value = values[index];
  return value ^ (3 * sumDown(values, index - 1) / 2);
}
__global__ void recurse(int* values, int last) { *values = sumDown(values, last); }
CASE(inRecursion) { recurse<<<1, 1>>>(zeros(4), 3); }

__global__ void useHeap(int** slot, int count, int index, int frees) {
  // heapLeak: Leaked 16 bytes * the device's heap
  int* block = *slot = static_cast<int*>(malloc(count * sizeof(int)));
  // doubleFreeInKernel: Double free
  for (int each = 0; each < frees; ++each) free(block);
  // pastHeapBlock: 0 bytes after a block of the device's heap (16 bytes)
  // heapUseAfterFree: is in freed memory
  block[index] = 1;
}
void runOnHeap(int index, int frees) {
  int** slot = zeros<int*>(1);
  useHeap<<<1, 1>>>(slot, 4, index, frees);
  cudaFree(static_cast<void*>(slot));
}
CASE(heapLeak) { runOnHeap(0, 0); }
CASE(pastHeapBlock) { runOnHeap(4, 0); }
CASE(heapUseAfterFree) { runOnHeap(0, 1); }
CASE(doubleFreeInKernel) { runOnHeap(0, 2); }

CASE(copyPastEndFails) {
  int onHost[9]{};
  int* memory = unwritten(8);
  // copyPastEndFails: Program hit cudaErrorInvalidValue (error 1) on CUDA API call to cudaMemcpy. * past the end
  cudaMemcpy(memory, onHost, sizeof onHost, cudaMemcpyHostToDevice);
}

CASE(plainLeak) {
  void* memory = nullptr;
  // plainLeak: Leaked 100 bytes * LEAK SUMMARY: 100 bytes leaked in 1 allocation
  cudaMalloc(&memory, 100);
}

CASE(resetLeak) {
  void* memory = nullptr;
  // resetLeak: Leaked 64 bytes * pinned host memory
  cudaMallocHost(&memory, 64);
  cudaDeviceReset();
}

}  // namespace

int main(int argc, char** argv) { return runCases(argc, argv); }
