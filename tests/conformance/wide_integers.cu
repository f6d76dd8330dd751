// What needs a library call on the host has to work without one in a kernel.

#include <cmath>

#include "support.h"

namespace {

using Signed = __int128;
using Unsigned = unsigned __int128;

template <typename To, typename From>
struct Convert {
  __device__ static To apply(From value) { return static_cast<To>(value); }
};

template <typename To, typename From>
void expectHostsConversions(const std::vector<From>& values) {
  const std::vector<To> converted = mapOnDevice<Convert<To, From>, To>(values);
  for (size_t index = 0; index < values.size(); ++index)
    EXPECT_TRUE(converted[index] == static_cast<To>(values[index])) << index;
}

template <typename Real>
void expectConversionsBothWays() {
  expectHostsConversions<Signed, Real>({0, 0.5, -0.5, 3.75, -12345.5, 0x1p63, 0x1p64, 1e25, -1e30, -0x1p127});
  expectHostsConversions<Unsigned, Real>({0, 0.5, -0.5, 3.75, 0x1p63, 0x1p64, 1e25, 0x1p127, 0x1.fffffep127});
  // Among them are ties, and values just past one.
  std::vector<Signed> integers{0, 1, -1};
  for (const int shift : {0, 30, 64, 72}) {
    for (const Signed odd : {Signed{0x1000001}, Signed{0x1000003}, Signed{0x20000000000001}, Signed{0x20000000000003}})
      integers.insert(integers.end(), {odd << shift, (odd << shift) + 1, -(odd << shift)});
  }
  expectHostsConversions<Real, Signed>(integers);
  expectHostsConversions<Real, Unsigned>({integers.begin(), integers.end()});
}

TEST(WideIntegers, FloatsConvertToAndFromThem) { expectConversionsBothWays<float>(); }
TEST(WideIntegers, DoublesConvertToAndFromThem) { expectConversionsBothWays<double>(); }

struct Quotients {
  __host__ __device__ static Signed apply(Signed value) {
    const Signed divisor = (value >> 70) * 3 + 7;
    const auto bits = static_cast<Unsigned>(value);
    return value / divisor ^ value % divisor ^ bits / static_cast<Unsigned>(divisor) ^ bits % 1000000007 ^ bits * bits;
  }
};

TEST(WideIntegers, TheyMultiplyAndDivide) {
  const std::vector<Signed> values = tabulate(16, [](int index) -> Signed {
    return Unsigned{scramble(index)} * scramble(index + 50) << 64 | scramble(index + 99);
  });
  EXPECT_TRUE((mapOnDevice<Quotients, Signed>(values)) ==
              tabulate(16, [&](int index) { return Quotients::apply(values[index]); }));
}

__global__ void subtractOneUnderOwnHighWord(const unsigned long long* highs, unsigned long long low,
                                            unsigned long long* out) {
  const unsigned __int128 value = static_cast<unsigned __int128>(highs[threadIdx.x]) << 64 | low;
  out[threadIdx.x] = static_cast<unsigned long long>((value - 1) >> 64) ^ static_cast<unsigned long long>(value - 1);
}

TEST(WideIntegers, ACarryPassesFromWordsThatAllThreadsShareToTheirOwn) {
  const auto values = tabulate(64, [](int i) { return 5ULL * i + 1; });
  const DeviceArray<unsigned long long> highs(values);
  const DeviceArray<unsigned long long> out(64);
  for (const unsigned long long low : {0ULL, 2ULL}) {
    subtractOneUnderOwnHighWord<<<1, 64>>>(highs, low, out);
    EXPECT_EQ(out.read(), tabulate(64, [&](int i) { return (values[i] - (low == 0 ? 1 : 0)) ^ (low - 1); }));
  }
}

}  // namespace
