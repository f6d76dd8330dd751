// The comments are as in memcheck.cu. Each race has one for either side.

#include <chrono>
#include <thread>

#include "tests/compute_sanitizer/support.h"

namespace {

__global__ void reverse(int* out) {
  __shared__ int tile[64];
  // readAfterWrite: Write access * shared memory * tile
  // withinOneWarp: Write access
  tile[threadIdx.x] = out[threadIdx.x];
  // readAfterWrite: Read access
  // withinOneWarp: Read access
  const int other = tile[blockDim.x - 1 - threadIdx.x];
  out[threadIdx.x] = other;
}
CASE(readAfterWrite) { reverse<<<1, 64>>>(zeros(64)); }
CASE(withinOneWarp) { reverse<<<1, 2>>>(zeros(64)); }

__global__ void reuseTile(int* out, int rounds) {
  __shared__ int tile[64];
  int sum = 0;
  for (int round = 0; round < rounds; ++round) {
    // writeAfterRead: Write access
    tile[threadIdx.x] = sum + round;
    __syncthreads();
    // writeAfterRead: Read access
    sum += tile[(threadIdx.x + 32) % 64];
  }
  out[threadIdx.x] = sum;
}
CASE(writeAfterRead) { reuseTile<<<1, 64>>>(zeros(64), 2); }

__global__ void elect(int* out) {
  __shared__ unsigned winner;
  // twoWrites: Write access * and Write access
  winner = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = static_cast<int>(winner);
}
CASE(twoWrites) { elect<<<1, 32>>>(zeros(32)); }

__global__ void readByAllThenWrite(int* out) {
  __shared__ int value;
  if (threadIdx.x == 0) value = out[0];
  __syncthreads();
  // lastReaderWrites: by several threads
  const int seen = value;
  // lastReaderWrites: Write access * thread (95,0,0)
  if (threadIdx.x == 95) value = seen + 1;
  __syncthreads();
  out[threadIdx.x] = seen + value;
}
CASE(lastReaderWrites) { readByAllThenWrite<<<1, 96>>>(zeros(96)); }

__global__ void clearAndCount(int* out) {
  __shared__ int total;
  // atomicBesidePlain: Write access
  if (threadIdx.x == 0) total = 0;
  // atomicBesidePlain: Write access
  atomicAdd(&total, 1);
  __syncthreads();
  out[threadIdx.x] = total;
}
CASE(atomicBesidePlain) { clearAndCount<<<1, 64>>>(zeros(64)); }

__global__ void syncByGroups(int* out, unsigned width, unsigned distance) {
  __shared__ int tile[64];
  // syncOfOtherWarp: Write access
  // syncOfHalfWarp: Write access
  tile[threadIdx.x] = out[threadIdx.x];
  __syncwarp(~0U >> (32 - width) << threadIdx.x % 32 / width * width);
  // syncOfOtherWarp: Read access
  // syncOfHalfWarp: Read access
  const int other = tile[threadIdx.x ^ distance];
  out[threadIdx.x] = other;
}
CASE(syncOfOtherWarp) { syncByGroups<<<1, 64>>>(zeros(64), 32, 32); }
CASE(syncOfHalfWarp) { syncByGroups<<<1, 32>>>(zeros(64), 16, 16); }

__global__ void overlapBytes(char* bytes) {
  // byteInWord: Write access * thread (0,0,0)
  if (threadIdx.x == 0) *reinterpret_cast<int*>(bytes) = 0x01010101;
  // byteInWord: Write access * thread (33,0,0) * 3 bytes into
  if (threadIdx.x == 33) bytes[3] = 2;
}
CASE(byteInWord) { overlapBytes<<<1, 64>>>(zeros<char>(4)); }

__global__ void shiftAcrossBlocks(int* cells) {
  // betweenBlocks: Read access * device memory
  const int next = cells[threadInGrid() + 1];
  __syncthreads();
  // betweenBlocks: Write access * thread (0,0,0) in block (1,0,0)
  cells[threadInGrid()] = next;
}
CASE(betweenBlocks) { shiftAcrossBlocks<<<2, 64>>>(zeros(129)); }

__global__ void signal(int* data, int* flag, int* out, bool fencesBlock) {
  if (blockIdx.x == 0) {
    // flagWithoutFence: Write access * block (0,0,0)
    // fenceTooNarrow: Write access
    *data = 1;
    if (fencesBlock) __threadfence_block();
    atomicExch(flag, 1);
  } else {
    while (atomicAdd(flag, 0) == 0) continue;
    // flagWithoutFence: Read access * block (1,0,0)
    // fenceTooNarrow: Read access
    *out = *data;
  }
}
CASE(flagWithoutFence) { signal<<<2, 1>>>(zeros(1), zeros(1), zeros(1), false); }
CASE(fenceTooNarrow) { signal<<<2, 1>>>(zeros(1), zeros(1), zeros(1), true); }

__global__ void produce(int* out) {
  // twoStreams: Write access * in stream
  // afterFirstHasFinished: Write access
  // waitForEarlierEvent: Write access
  // syncOfOtherStream: Write access
  // copyBesideKernel: Write access
  // branchesOfGraph: Write access
  out[threadIdx.x] = 1;
}

__global__ void consume(const int* in, int* out) {
  // twoStreams: Read access
  // afterFirstHasFinished: Read access
  // waitForEarlierEvent: Read access
  // syncOfOtherStream: Read access
  // branchesOfGraph: Read access
  out[threadIdx.x] = in[threadIdx.x];
}

/// `between` gets the two streams.
void produceAndConsume(auto between) {
  int* data = zeros(32);
  int* out = zeros(32);
  cudaStream_t first = newStream();
  cudaStream_t second = newStream();
  cudaEvent_t early = nullptr;
  cudaEventCreate(&early);
  cudaEventRecord(early, first);
  produce<<<1, 32, 0, first>>>(data);
  between(second, early);
  consume<<<1, 32, 0, second>>>(data, out);
}
CASE(twoStreams) {
  produceAndConsume([](cudaStream_t, cudaEvent_t) {});
}
CASE(afterFirstHasFinished) {
  produceAndConsume([](cudaStream_t, cudaEvent_t) { std::this_thread::sleep_for(std::chrono::milliseconds(100)); });
}
CASE(waitForEarlierEvent) {
  produceAndConsume([](cudaStream_t second, cudaEvent_t early) { cudaStreamWaitEvent(second, early); });
}
CASE(syncOfOtherStream) {
  produceAndConsume([](cudaStream_t second, cudaEvent_t) {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    cudaStreamSynchronize(second);
  });
}

CASE(copyBesideKernel) {
  int onHost[32];
  int* data = zeros(32);
  produce<<<1, 32, 0, newStream()>>>(data);
  // copyBesideKernel: Read access at cudaMemcpy * in the default stream
  cudaMemcpy(onHost, data, sizeof onHost, cudaMemcpyDeviceToHost);
}

CASE(branchesOfGraph) {
  int* data = zeros(32);
  int* out = zeros(32);
  void* arguments[]{static_cast<void*>(&data), static_cast<void*>(&out)};
  cudaGraph_t graph = nullptr;
  cudaGraphCreate(&graph, 0);
  for (void* kernel : {reinterpret_cast<void*>(produce), reinterpret_cast<void*>(consume)}) {
    cudaGraphNode_t node = nullptr;
    const cudaKernelNodeParams launch{kernel, 1, 32, 0, arguments, nullptr};
    cudaGraphAddKernelNode(&node, graph, nullptr, 0, &launch);
  }
  cudaGraphExec_t executable = nullptr;
  cudaGraphInstantiate(&executable, graph);
  cudaGraphLaunch(executable, nullptr);
}

}  // namespace

int main(int argc, char** argv) { return runCases(argc, argv); }
