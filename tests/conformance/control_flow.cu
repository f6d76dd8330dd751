// Each function here runs on the host too, which gives the right answer.

#include "support.h"

namespace {

struct NestedLoops {
  __host__ __device__ static unsigned apply(unsigned x) {
    unsigned total = 0;
    for (unsigned i = 0; i < x % 7; ++i) {
      if ((x >> i & 1) != 0) continue;
      for (unsigned j = i; j < 9; ++j) {
        if (scramble(x + j) % 11 == 0) break;
        if (scramble(total + j) % 53 == 0) return total + 1000;
        total = total * 3 + j;
      }
    }
    return total;
  }
};

/// The counter is the same in all threads inside the loop, and differs after it.
struct CounterAfterLoop {
  __host__ __device__ static unsigned apply(unsigned x) {
    unsigned steps = 0;
    for (x = x % 500 + 1; x != 1; ++steps) x = x % 2 == 0 ? x / 2 : 3 * x + 1;
    return steps;
  }
};

struct Switch {
  __host__ __device__ static unsigned apply(unsigned x) {
    unsigned result = 1;
    switch (x % 9) {
      case 0: result += x / (x % 5 + 1); [[fallthrough]];
      case 3: result *= 7; break;
      case 4: return 99;
      case 7:
        while (x > 10) x /= 3;
        result = x;
        break;
      default: result = x >> 3;
    }
    return result + 2;
  }
};

struct JumpIntoLoop {
  __host__ __device__ static unsigned apply(unsigned x) {
    unsigned rounds = x % 6;
    if ((x & 64) != 0) goto second;
  first:
    x = scramble(x);
  second:
    x += 77;
    if (rounds-- > 0) goto first;
    return x;
  }
};

/// A cycle with two entries, and a branch inside it that leads to both.
struct TwoWaysRound {
  __host__ __device__ static unsigned apply(unsigned x) {
    unsigned total = 1;
    unsigned rounds = x % 9;
    if ((x & 32) != 0) goto divide;
  multiply:
    total = scramble(total * 5 + rounds);
    goto choose;
  divide:
    total = scramble(total / (rounds + 1) + x);
  choose:
    if (rounds-- == 0) return total;
    if (total % 2 == 0) goto multiply;
    goto divide;
  }
};

struct GuardedDivision {
  __host__ __device__ static unsigned apply(unsigned x) {
    const int divisor = static_cast<int>(x % 5) - 2;
    if (divisor == 0) return 0;
    const int dividend = static_cast<int>(x) | 1;
    return dividend / divisor + dividend % divisor + x / (x % 1000 + 1) + x % (x >> 7 | 1) +
           static_cast<unsigned>((uint64_t{x} << 20) / (x % 77 + 1));
  }
};

struct LocalArray {
  __host__ __device__ static unsigned apply(unsigned x) {
    unsigned char sorted[40] = {};
    const unsigned count = x % 40;
    for (unsigned i = 0; i < count; ++i) {
      const auto value = static_cast<unsigned char>(scramble(x + i));
      unsigned place = i;
      for (; place > 0 && sorted[place - 1] > value; --place) sorted[place] = sorted[place - 1];
      sorted[place] = value;
    }
    return sorted[count / 2] + 256 * sorted[x / 40 % 40];
  }
};

#define FOUR_EXITS(EXIT, first) EXIT(first) EXIT((first) + 1) EXIT((first) + 2) EXIT((first) + 3)
#define MANY_EXITS(EXIT) \
  FOUR_EXITS(EXIT, 1) FOUR_EXITS(EXIT, 5) FOUR_EXITS(EXIT, 9) FOUR_EXITS(EXIT, 13) FOUR_EXITS(EXIT, 17)

/// The compiler makes one of these exits.
struct ManyLikeExits {
  __host__ __device__ static unsigned apply(unsigned x) {
#define EXIT(n)           \
  x = x * 1664525U + (n); \
  if (x >> 26 == (n)) return x / (n) + round;
    for (unsigned round = 0; round < x % 5; ++round) {
      MANY_EXITS(EXIT)
    }
#undef EXIT
    return x;
  }
};

/// These branch again, take values of two types with them, and leave one loop or two.
struct ManyUnlikeExits {
  __host__ __device__ static unsigned apply(unsigned x) {
#define EXIT(n)                                                       \
  wide = wide * 1664525U + (n);                                       \
  if (wide % 64 == (n)) {                                             \
    while (x > 100 * (n)) x /= (n) + 1;                               \
    if ((n) % 3 != 0) return x + ((n) % 2 != 0 ? wide >> 32 : round); \
    break;                                                            \
  }
    uint64_t wide = x;
    for (unsigned outer = x % 3; outer != 0; --outer) {
      for (unsigned round = 0; round < x % 4; ++round, wide >>= 3) {
        MANY_EXITS(EXIT)
      }
      x = scramble(x);
    }
#undef EXIT
    return x + wide;
  }
};

template <typename T>
class ControlFlow : public testing::Test {};
using Programs = testing::Types<NestedLoops, CounterAfterLoop, Switch, JumpIntoLoop, TwoWaysRound, GuardedDivision,
                                LocalArray, ManyLikeExits, ManyUnlikeExits>;
TYPED_TEST_SUITE(ControlFlow, Programs);

TYPED_TEST(ControlFlow, DivergentThreadsEachGetTheirOwnResult) {
  const auto inputs = tabulate(3001, [](int i) { return scramble(i); });
  EXPECT_EQ((mapOnDevice<TypeParam, unsigned>(inputs)),
            tabulate(3001, [&](int i) { return TypeParam::apply(inputs[i]); }));
}

__global__ void readOnlyIfPresent(const int* maybe, int* out, unsigned present) {
  out[threadIdx.x] = threadIdx.x < present ? *maybe : -1;
}

TEST(Branches, OneThatNoThreadTakesReadsNothing) {
  const DeviceArray<int> out(40);
  readOnlyIfPresent<<<1, 40>>>(nullptr, out, 0);
  EXPECT_THAT(out.read(), testing::Each(-1));
}

}  // namespace
