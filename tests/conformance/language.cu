// C++ in kernels, and variables that live on the device.

#include "support.h"

namespace {

using testing::ElementsAre;

struct Mixed {
  char letter;
  double real;
  short values[5];
  float4 vector;
  bool flag;
};

__device__ __noinline__ double consume(Mixed copy, int index) {
  copy.values[index] += 100;
  return copy.letter + copy.real + copy.values[index] + copy.values[4] + copy.vector.w + (copy.flag ? 1000 : 0);
}

__global__ void takeByValue(char first, Mixed mixed, bool flag, short last, double* out) {
  mixed.values[4] = static_cast<short>(threadIdx.x);
  const double once = consume(mixed, threadIdx.x);
  out[threadIdx.x] = once + consume(mixed, threadIdx.x) + first + last + (flag ? 0.5 : 0);
}

TEST(Language, EachThreadAndEachCallGetsItsOwnCopyOfAStruct) {
  const DeviceArray<double> out(4);
  takeByValue<<<1, 4>>>(1, {2, 0.25, {10, 20, 30, 40, 50}, {0, 0, 0, 3}, true}, true, -7, out);
  EXPECT_EQ(out.read(), tabulate(4, [](int i) { return 2 * (1105.25 + 10 * (i + 1) + i) - 5.5; }));
}

struct Padded {
  char first;
  __int128 wide;
  char last;
};

__device__ Padded paddedVariable = {1, 2, 3};

__global__ void addPadded(char bump, Padded argument, Padded* array) {
  Padded& own = array[threadIdx.x];
  own.wide = own.wide * argument.wide + paddedVariable.wide;
  own.last = static_cast<char>(own.last + argument.last + paddedVariable.last + bump);
}

TEST(Language, AStructWithA128BitMemberHasTheHostsLayout) {
  const DeviceArray<Padded> array(3, {0, __int128{1} << 70, 10});
  addPadded<<<1, 3>>>(1, {0, 4, 20}, array);
  for (const Padded& each : array.read()) {
    EXPECT_TRUE(each.wide == (__int128{1} << 72) + 2);
    EXPECT_EQ(each.last, 34);
  }
}

template <int kTimes, typename T, typename Function>
__global__ void repeat(T* values, Function function) {
  const auto twice = [&](T value) { return function(function(value)); };
  for (int i = 0; i < kTimes; ++i) values[threadIdx.x] = twice(values[threadIdx.x]);
}

std::vector<int> repeatLambda(int step) {
  const DeviceArray<int> values(std::vector<int>{1, 2});
  repeat<3><<<1, 2>>>(values.data(), [=] __device__(int value) { return value + step; });
  return values.read();
}

TEST(Language, TemplatesTakeLambdasWithTheirCaptures) { EXPECT_THAT(repeatLambda(10), ElementsAre(61, 62)); }

__host__ __device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

struct Trail {
  int marks[6];
};

/// Recursion keeps this from being inlined, so the struct really is passed.
__host__ __device__ int walk(Trail trail, int depth) {
  trail.marks[depth % 6] += depth;
  return depth == 0 ? trail.marks[1] : walk(trail, depth - 1) * 3 + trail.marks[(depth + 1) % 6];
}

DEVICE_FUNCTION(Fibonacci, int, int, fibonacci(x));
DEVICE_FUNCTION(Walk, int, int, walk({{1, 2, 3, 4, 5, 6}}, x));

TEST(Language, FunctionsRecurse) {
  ASSERT_CUDA(cudaDeviceSetLimit(cudaLimitStackSize, 8192));
  EXPECT_THAT(Fibonacci::of({0, 1, 10, 15}), ElementsAre(0, 1, 55, 610));
  EXPECT_EQ(Walk::of({0, 3, 8}), tabulate(3, [](int i) { return walk({{1, 2, 3, 4, 5, 6}}, i * (i + 2)); }));
}

__device__ unsigned positionAtDepth(int depth) {
  __shared__ unsigned visits[64];
  if (depth == 0) return threadInGrid() + 1000 * visits[threadIdx.x];
  visits[threadIdx.x] = depth == 3 ? 1 : visits[threadIdx.x] + 1;
  return positionAtDepth(depth - 1) + (depth == 9 ? positionAtDepth(0) : 0);
}
DEVICE_FUNCTION(PositionAtDepth, int, unsigned, positionAtDepth(x));

TEST(Language, ARecursiveFunctionSeesItsThreadAndItsBlocksMemory) {
  EXPECT_EQ(PositionAtDepth::of(std::vector<int>(200, 3)), tabulate(200, [](int i) { return 3000U + i; }));
}

using Operation = int (*)(int);

template <int kFactor>
__device__ int times(int value) {
  return value * kFactor;
}

template <int... kFactors>
__device__ int callOneOf(int choice) {
  const Operation table[] = {times<kFactors>...};
  return table[choice](choice + 1);
}

__device__ float negate(float value) { return -value; }
__device__ float square(float value) { return value * value; }
__device__ float (*exportedOperations[2])(float) = {negate, square};

__global__ void callGiven(float (*operation)(float), float* values) {
  values[threadIdx.x] = operation(values[threadIdx.x]);
}

DEVICE_FUNCTION(CallFromTable, int, int, callOneOf<2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19>(x));

TEST(Language, EachThreadCallsThroughItsOwnPointer) {
  EXPECT_EQ(CallFromTable::of(tabulate(18, [](int i) { return i; })),
            tabulate(18, [](int i) { return (i + 1) * (i + 2); }));
}

TEST(Language, AFunctionPointerCanTravelThroughTheHost) {
  float (*operations[2])(float) = {};
  ASSERT_CUDA(cudaMemcpyFromSymbol(operations, exportedOperations, sizeof operations));
  const DeviceArray<float> values(std::vector<float>{2, 3});
  callGiven<<<1, 2>>>(operations[1], values);
  callGiven<<<1, 2>>>(operations[0], values);
  EXPECT_THAT(values.read(), ElementsAre(-4, -9));
}

struct Shape {
  __device__ virtual long area() const = 0;
};

struct Square final : Shape {
  __device__ explicit Square(long length) : side(length) {}
  __device__ long area() const override { return side * side; }
  long side;
};

struct Point final : Shape {
  __device__ long area() const override { return 0; }
};

__device__ long areaOf(int side) {
  const Square square(side);
  const Point point;
  return (side % 2 == 0 ? static_cast<const Shape&>(square) : point).area();
}
DEVICE_FUNCTION(Area, int, long, areaOf(x));

TEST(Language, VirtualCallsFindTheirOverride) { EXPECT_THAT(Area::of({2, 3, 4}), ElementsAre(4, 0, 16)); }

__constant__ int weights[4] = {1, 2, 3, 4};
__device__ int launches = 100;
__device__ const int* weightsInUse = weights;

__global__ void useVariables(int* out) {
  out[threadIdx.x] = weights[threadIdx.x] * 10 + weightsInUse[3];
  if (threadIdx.x == 0) ++launches;
}

TEST(Variables, TheyStartInitialisedAndKeepWhatEitherSideWrites) {
  const DeviceArray<int> out(4);
  useVariables<<<1, 4>>>(out);
  EXPECT_THAT(out.read(), ElementsAre(14, 24, 34, 44));

  const int replacements[] = {7, 8};
  ASSERT_CUDA(cudaMemcpyToSymbol(weights, replacements, sizeof replacements, 2 * sizeof(int)));
  useVariables<<<1, 4>>>(out);
  EXPECT_THAT(out.read(), ElementsAre(18, 28, 78, 88));

  void* address = nullptr;
  int count = 0;
  ASSERT_CUDA(cudaGetSymbolAddress(&address, launches));
  ASSERT_CUDA(cudaMemcpy(&count, address, sizeof count, cudaMemcpyDeviceToHost));
  EXPECT_EQ(count, 102);
}

TEST(Variables, BadCopiesAreRefused) {
  size_t bytes = 0;
  ASSERT_CUDA(cudaGetSymbolSize(&bytes, weights));
  EXPECT_EQ(bytes, 16U);
  int values[5] = {};
  EXPECT_FAILS(cudaMemcpyToSymbol(weights, values, sizeof values), cudaErrorInvalidValue);
  EXPECT_FAILS(cudaMemcpyToSymbol(values, values, 4), cudaErrorInvalidSymbol);
  EXPECT_FAILS(cudaMemcpyToSymbol(weights, values, 4, 0, cudaMemcpyDeviceToHost), cudaErrorInvalidMemcpyDirection);
}

}  // namespace
