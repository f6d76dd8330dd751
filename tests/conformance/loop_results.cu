// A value that all threads of a loop share is each thread's own after it, if they leave in different rounds.

#include "support.h"

namespace {

constexpr int kCells = 8;

struct SwappedArrays {
  __host__ __device__ static int of(int seed, int steps) {
    int first[kCells];
    int second[kCells];
    int* from = first;
    int* to = second;
    for (int cell = 0; cell < kCells; ++cell) {
      first[cell] = seed + cell * cell;
      second[cell] = 0;
    }
    for (int step = 0; step < steps + seed % 3; ++step) {
      for (int cell = 0; cell < kCells; ++cell) to[cell] = from[cell] + from[(cell + 1) % kCells] + step;
      int* const old = from;
      from = to;
      to = old;
    }
    return from[seed % kCells];
  }
};

/// The loop also uses the shared value beside each thread's own, which puts a copy of it in a vector register.
template <typename T>
struct SharedSequence {
  __host__ __device__ static int of(int seed, int steps) {
    volatile T history[kCells] = {};
    T value = static_cast<T>(steps);
    T previous = 1;
    for (int step = 0; step < steps + seed % 5; ++step) {
      history[(seed + step) % kCells] = value;
      const T next = static_cast<T>(value + previous * 2);
      previous = value;
      value = next;
    }
    return static_cast<int>(previous) * 3 + static_cast<int>(history[seed % kCells]);
  }
};

template <typename Loop>
__global__ void runLoop(int* out, int steps) {
  out[threadIdx.x] = Loop::of(threadIdx.x, steps);
}

template <typename Loop>
void expectEachThreadsOwnResult() {
  const DeviceArray<int> out(64);
  runLoop<Loop><<<1, 64>>>(out, 3);
  EXPECT_EQ(out.read(), tabulate(64, [](int thread) { return Loop::of(thread, 3); }));
}

TEST(LoopResults, PointersToLocalArraysThatChangeRoles) { expectEachThreadsOwnResult<SwappedArrays>(); }

TEST(LoopResults, NumbersOfEachWidth) {
  expectEachThreadsOwnResult<SharedSequence<unsigned char>>();
  expectEachThreadsOwnResult<SharedSequence<short>>();
  expectEachThreadsOwnResult<SharedSequence<int>>();
  expectEachThreadsOwnResult<SharedSequence<long long>>();
  expectEachThreadsOwnResult<SharedSequence<double>>();
}

}  // namespace
