// Calls that are not inlined. Each function here runs on the host too, which gives the right answer.

#include <utility>

#include "support.h"

namespace {

/// The inputs make the threads of a warp agree at first, then differ a little, and then freely. The last warp is short.
template <typename Function>
void expectSameAsHost() {
  const std::vector<unsigned> inputs = tabulate(211, [](int index) {
    return scramble(index < 32 ? 5 : index < 96 ? index / 5 : index);
  });
  EXPECT_EQ((mapOnDevice<Function, unsigned>(inputs)),
            tabulate(inputs.size(), [&](int index) { return Function::apply(inputs[index]); }));
}

/// No input is 1, but the compiler cannot know that, and so cannot unfold a recursion of this depth.
__host__ __device__ int withoutBound(unsigned depth, unsigned input) {
  return input == 1 ? 99 : static_cast<int>(depth);
}

struct Branching {
  __host__ __device__ static unsigned descend(unsigned x, int depth) {
    if (depth == 0 || x % 5 == 0) return x;
    if (x % 3 == 0) return descend(scramble(x), depth - 1);
    if (x % 3 == 1) return 3 * descend(x / 2, depth - 1);
    unsigned total = 0;
    for (unsigned child = 0; child < x % 4; ++child) total = total * 7 ^ sideways(x + child, depth - 1);
    return total;
  }
  __host__ __device__ static unsigned sideways(unsigned x, int depth) {
    return x % 2 == 0 ? descend(x + 1, depth) - descend(x + 3, depth / 2) : x;
  }
  __host__ __device__ static unsigned apply(unsigned x) { return descend(x, 5); }
};

TEST(Calls, ThreadsRecurseEachInTheirOwnWay) { expectSameAsHost<Branching>(); }

struct Shallow {
  __host__ __device__ static unsigned fold(unsigned x, unsigned depth) {
    return depth == 0 ? x : fold(3 * x + 1, depth - 1) ^ fold(x / 2, depth - 1) >> 1;
  }
  __host__ __device__ static unsigned apply(unsigned x) { return fold(x, 2) + fold(x, x & 3); }
};

TEST(Calls, ARecursionMayHaveABoundThatTheCompilerSees) { expectSameAsHost<Shallow>(); }

struct Record {
  double sum;
  unsigned count;
  bool flag;
  unsigned char tag;
};

struct ByReference {
  __host__ __device__ static void visit(Record byValue, const Record& before, Record& after, int depth) {
    byValue.count = scramble(byValue.count + before.tag);
    if (byValue.count % 3 == 0) after = before;
    if (byValue.count % 2 == 0) after.flag = !after.flag;
    after.sum += byValue.count % 100;
    if (depth == 0 || byValue.count % 7 == 0) return;
    Record own{before.sum / 2, byValue.count, after.flag, static_cast<unsigned char>(byValue.count)};
    visit(byValue, after, own, depth - 1);
    visit(byValue, own, after, depth - 1);
    after.count += own.count + byValue.count;
  }
  __host__ __device__ static unsigned apply(unsigned x) {
    Record records[2] = {{1, x, false, 2}, {64, x / 3, true, 9}};
    visit(records[0], records[0], records[1], withoutBound(3, x));
    return records[1].count + records[1].flag + records[1].tag + static_cast<unsigned>(records[1].sum * 8);
  }
};

TEST(Calls, ACalleeReadsAndWritesItsCallersStructs) { expectSameAsHost<ByReference>(); }

struct Aliased {
  __host__ __device__ static unsigned same(unsigned& one, const unsigned& other, int depth) {
    one += 5;
    return depth == 0 ? other : other * 3 + same(one, other, depth - 1) / 2;
  }
  __host__ __device__ static unsigned kept(unsigned& one, unsigned* const* other, int depth) {
    one += 7;
    return depth == 0 ? **other : **other * 3 + kept(one, other, depth - 1) / 2;
  }
  __host__ __device__ static unsigned along(unsigned* array, int count) {
    return count == 0 ? 1 : (*array ^= along(array + 1, count - 1));
  }
  __host__ __device__ static unsigned apply(unsigned x) {
    unsigned first = x;
    unsigned second = x / 2;
    unsigned* const address = &second;
    unsigned array[4] = {x, x / 3, x / 5, x / 7};
    along(array, withoutBound(x % 5, x));
    return same(first, first, withoutBound(x % 3, x)) + kept(second, &address, withoutBound(x % 4, x)) +
           array[x / 8 % 4];
  }
};

TEST(Calls, TwoParametersMayLeadToOneVariable) { expectSameAsHost<Aliased>(); }

template <unsigned kNumber>
__host__ __device__ unsigned long long operation(unsigned x, unsigned& state) {
  state += kNumber;
  return x * (2ULL * kNumber + 1) << kNumber % 7;
}

struct ManyTargets {
  template <unsigned... kNumbers>
  __host__ __device__ static unsigned run(unsigned x, std::integer_sequence<unsigned, kNumbers...> /*numbers*/) {
    unsigned long long (*const operations[])(unsigned, unsigned&) = {operation<kNumbers>...};
    unsigned state = 0;
    for (int step = 0; step < 3; ++step) x = operations[x % sizeof...(kNumbers)](x, state) >> 3;
    return x + state;
  }
  __host__ __device__ static unsigned apply(unsigned x) { return run(x, std::make_integer_sequence<unsigned, 19>()); }
};

TEST(Calls, APointerMayNameOneOfManyFunctions) { expectSameAsHost<ManyTargets>(); }

__device__ unsigned placeOfThread(int depth) {
  if (depth == 0) return threadIdx.x + 16 * threadIdx.y + 256 * threadIdx.z + 1024 * blockIdx.x;
  return placeOfThread(depth - 1) ^ placeOfThread(depth / 2) ^ placeOfThread(0);
}

__global__ void writePlaces(unsigned* places) {
  places[blockIdx.x * 30 + threadInBlock()] = placeOfThread(static_cast<int>(threadInBlock() % 7 / 2));
}

TEST(Calls, ACalleeKnowsItsThreadInABlockOfAnyShape) {
  const DeviceArray<unsigned> places(60);
  writePlaces<<<2, dim3(5, 3, 2)>>>(places);
  EXPECT_EQ(places.read(), tabulate(60, [](unsigned index) {
              return index % 5 + 16 * (index / 5 % 3) + 256 * (index / 15 % 2) + 1024 * (index / 30);
            }));
}

__device__ unsigned laneOfThread(int depth) {
  if (depth > 0) return min(laneOfThread(depth - 1), laneOfThread(depth / 2));
  unsigned lane = 0;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
}

__global__ void writeLanes(unsigned* lanes, int depth) { lanes[threadIdx.x] = laneOfThread(depth); }

TEST(Calls, ACalleeKnowsItsLane) {
  const DeviceArray<unsigned> lanes(70);
  writeLanes<<<1, 70>>>(lanes, 3);
  EXPECT_EQ(lanes.read(), tabulate(70, [](unsigned thread) { return thread % 32; }));
}

__device__ float power(float base, int depth) {
  return depth == 0 ? powf(base, 2.7F) + tanf(base) : fmaxf(power(base, depth - 1), power(base, depth / 4));
}

__global__ void takePowers(float* results) {
  results[threadInGrid()] =
      power(1 + 0.013F * static_cast<float>(blockIdx.x) + results[threadInGrid()], threadIdx.x == 0 ? 2 : 0);
}

TEST(Calls, AResultDoesNotDependOnHowManyThreadsMakeTheCall) {
  const DeviceArray<float> results(size_t{64} * 32);
  takePowers<<<64, 32>>>(results);
  const std::vector<float> values = results.read();
  EXPECT_EQ(values, tabulate(values.size(), [&](int index) { return values[index | 1]; }));
}

}  // namespace
