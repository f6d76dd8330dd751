// printf, and the faults that end a launch.

#undef NDEBUG
#include <cassert>
#include <cstdio>

#include "support.h"

namespace {

template <typename... Arguments>
std::string printedBy(void (*kernel)(Arguments...), int threads, Arguments... arguments) {
  testing::internal::CaptureStdout();
  kernel<<<1, threads>>>(arguments...);
  EXPECT_CUDA(cudaDeviceSynchronize());
  return testing::internal::GetCapturedStdout();
}

__global__ void printEveryKind(int number, double real) {
  char local[] = "stack";
  local[0] = static_cast<char>('S' + number - 42);
  printf("%d %5u|%-4x|%c %lld %.2f %e %s %.3s 100%% %hd\n", -number, 7U, 255, 'z', 1LL << 40, 1.5F, real, local,
         "literal", static_cast<short>(-2));
  printf("plain\n");
}

TEST(Printf, FormatsAsCDoes) {
  EXPECT_EQ(printedBy(printEveryKind, 1, 42, 1234.5),
            "-42     7|ff  |z 1099511627776 1.50 1.234500e+03 Stack lit 100% -2\nplain\n");
}

__global__ void printFromSome(int* counts) {
  if (threadIdx.x % 20 == 3)
    counts[threadIdx.x / 20] = printf("<%d:%s>", threadIdx.x, threadIdx.x < 30 ? "low" : "high");
}

TEST(Printf, EachThreadPrintsItsOwnAndLearnsItsArgumentCount) {
  const DeviceArray<int> counts(3);
  const std::string text = printedBy(printFromSome, 60, counts.data());
  EXPECT_THAT(text, testing::AllOf(testing::HasSubstr("<3:low>"), testing::HasSubstr("<23:low>"),
                                   testing::HasSubstr("<43:high>"), testing::SizeIs(24)));
  EXPECT_THAT(counts.read(), testing::Each(2));
}

__global__ void assertNot(unsigned block, unsigned thread) { assert(blockIdx.x != block || threadIdx.x != thread); }

__global__ void trapBeforeBarrier() {
  if (threadIdx.x == 5) __trap();
  __syncthreads();
}

/// A fault spoils the context, so each of these runs in a process of its own.
[[noreturn]] void exitWithVerdict(cudaError_t expected) {
  void* memory = nullptr;
  const bool sticky = cudaDeviceSynchronize() == expected && cudaGetLastError() == expected &&
                      cudaMalloc(&memory, 4) == expected && cudaDeviceSynchronize() == expected;
  std::exit(sticky ? 0 : 1);
}

void failAssertion() {
  assertNot<<<4, 64>>>(2, 37);
  exitWithVerdict(cudaErrorAssert);
}

void trap() {
  trapBeforeBarrier<<<1, 64>>>();
  exitWithVerdict(cudaErrorLaunchFailure);
}

__global__ void poke(int* place) { *place = 1; }

void useWildPointer() {
  poke<<<1, 1>>>(reinterpret_cast<int*>(0x10000));
  exitWithVerdict(cudaErrorIllegalAddress);
}

TEST(Faults, AWildPointerIsSticky) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(useWildPointer(), testing::ExitedWithCode(0), "");
}

TEST(Faults, AnAssertionThatHoldsCostsNothing) {
  assertNot<<<4, 64>>>(9, 9);
  EXPECT_CUDA(cudaDeviceSynchronize());
}

TEST(Faults, AFailedAssertionSaysWhereAndIsSticky) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(
      failAssertion(), testing::ExitedWithCode(0),
      "reports.cu:[0-9]+: .*assertNot.*block: \\[2,0,0\\], thread: \\[37,0,0\\] Assertion `blockIdx.x != block");
}

TEST(Faults, ATrapIsSticky) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(trap(), testing::ExitedWithCode(0), "");
}

}  // namespace
