// Long series of early exits. An AMD GPU's code gathers the lanes that take them, a few exits at a time.

#include "tests/conformance/support.h"

namespace {

#define SIX(STEP, TENS) STEP(TENS##0) STEP(TENS##1) STEP(TENS##2) STEP(TENS##3) STEP(TENS##4) STEP(TENS##5)
#define THIRTY(STEP) SIX(STEP, 1) SIX(STEP, 2) SIX(STEP, 3) SIX(STEP, 4) SIX(STEP, 5)

/// Some lanes take each exit, in different rounds, and some none. `early` is needed across all the groups.
__host__ __device__ unsigned search(const unsigned* table, unsigned x) {
  for (unsigned round = 0; round < table[0]; ++round) {
    if (x % 64 == 1) return x / 4;
    const unsigned early = x * table[1];
#define STEP(NUMBER)                  \
  x = x * 1664525U + table[(NUMBER)]; \
  if (x >> 26U == (NUMBER)) return x / (NUMBER) + round;
    THIRTY(STEP)
#undef STEP
    x ^= early;
  }
  return x;
}

/// No loop is around these exits, so they may have effects.
__host__ __device__ unsigned classify(unsigned* table, unsigned x) {
#define STEP(NUMBER)               \
  x = x * 1664525U + (NUMBER);     \
  if (x >> 26U == (NUMBER)) {      \
    if ((NUMBER) % 2) *table = ~x; \
    return x / (NUMBER);           \
  }
  THIRTY(STEP)
#undef STEP
  return 0;
}

__global__ void searchAndPair(const unsigned* table, unsigned* out) {
  const unsigned found = search(table, scramble(threadIdx.x));
  out[threadIdx.x] = found + 3 * __shfl_xor_sync(kAllLanes, found, 1);
}

__global__ void classifyAll(unsigned* marks, unsigned* out) {
  out[threadIdx.x] = classify(marks + threadIdx.x, scramble(threadIdx.x));
}

constexpr unsigned kThreads = 512;

TEST(EarlyExits, EachLaneBringsItsOwnResultOutOfALoop) {
  const std::vector<unsigned> table = tabulate(64, [](unsigned index) { return index == 0 ? 3 : scramble(index); });
  const DeviceArray<unsigned> out(kThreads);
  searchAndPair<<<1, kThreads>>>(DeviceArray<unsigned>(table), out);
  EXPECT_EQ(out.read(), tabulate(kThreads, [&](unsigned thread) {
              return search(table.data(), scramble(thread)) + 3 * search(table.data(), scramble(thread ^ 1U));
            }));
}

TEST(EarlyExits, ALaneThatHasLeftRunsNoLaterStep) {
  const DeviceArray<unsigned> marks(kThreads);
  const DeviceArray<unsigned> out(kThreads);
  classifyAll<<<1, kThreads>>>(marks, out);
  std::vector<unsigned> expected(kThreads);
  EXPECT_EQ(out.read(),
            tabulate(kThreads, [&](unsigned thread) { return classify(&expected[thread], scramble(thread)); }));
  EXPECT_EQ(marks.read(), expected);
}

}  // namespace
