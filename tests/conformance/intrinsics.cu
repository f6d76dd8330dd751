// Integer and conversion intrinsics, and arithmetic with a stated rounding.

#include <bit>
#include <cfenv>
#include <climits>
#include <cmath>
#include <cstring>

#include "support.h"

namespace {

using testing::ElementsAre;
using Int64 = long long;
using UInt64 = unsigned long long;

DEVICE_FUNCTION(Clz, int, int, __clz(x));
DEVICE_FUNCTION(Clzll, Int64, int, __clzll(x));
DEVICE_FUNCTION(Ffs, int, int, __ffs(x));
DEVICE_FUNCTION(Ffsll, Int64, int, __ffsll(x));
DEVICE_FUNCTION(Popcll, UInt64, int, __popcll(x));
DEVICE_FUNCTION(Brev, unsigned, unsigned, __brev(x));
DEVICE_FUNCTION(BytePerm, unsigned, unsigned, __byte_perm(0x33221100, 0x77665544, x));
DEVICE_FUNCTION(FunnelLeft, unsigned, unsigned, __funnelshift_l(0x80000001, 2, x));
DEVICE_FUNCTION(FunnelRightClamped, unsigned, unsigned, __funnelshift_rc(4, 3, x));

TEST(Intrinsics, BitsAreCountedAndMoved) {
  EXPECT_THAT(Clz::of({0, 1, -1, 0x8000}), ElementsAre(32, 31, 0, 16));
  EXPECT_THAT(Clzll::of({0, 1, 1LL << 40}), ElementsAre(64, 63, 23));
  EXPECT_THAT(Ffs::of({0, 1, 12, INT_MIN}), ElementsAre(0, 1, 3, 32));
  EXPECT_THAT(Ffsll::of({0, 1LL << 40}), ElementsAre(0, 41));
  EXPECT_THAT(Popcll::of({0, ~0ULL, 0x100000003}), ElementsAre(0, 64, 3));
  EXPECT_THAT(Brev::of({1, 0xf0}), ElementsAre(0x80000000, 0x0f000000));
  EXPECT_THAT(BytePerm::of({0x3210, 0x0527}), ElementsAre(0x33221100, 0x00552277));
  EXPECT_THAT(FunnelLeft::of({0, 1, 33}), ElementsAre(2, 5, 5));
  EXPECT_THAT(FunnelRightClamped::of({0, 1, 40}), ElementsAre(4, 0x80000002, 3));
}

DEVICE_FUNCTION(Mul24, int, int, __mul24(x, 3));
DEVICE_FUNCTION(Umul24, unsigned, unsigned, __umul24(x, 0x1000002));
DEVICE_FUNCTION(MulHi, int, int, __mulhi(x, 1 << 30));
DEVICE_FUNCTION(Umul64Hi, UInt64, UInt64, __umul64hi(x, x));
DEVICE_FUNCTION(Mul64Hi, Int64, Int64, __mul64hi(x, 4));
DEVICE_FUNCTION(HalfAdd, int, int, __hadd(x, INT_MAX));
DEVICE_FUNCTION(RoundedHalfAdd, unsigned, unsigned, __urhadd(x, UINT_MAX));
DEVICE_FUNCTION(Sad, int, unsigned, __sad(x, 10, 1));
DEVICE_FUNCTION(Dot, int, int, __dp4a(x, 0x01ff0203, 100));
DEVICE_FUNCTION(MixedMin, int, unsigned, min(x, 5U));

TEST(Intrinsics, IntegerArithmeticKeepsTheRightBits) {
  EXPECT_THAT(Mul24::of({5, 0x1ffffff, 0x800000}), ElementsAre(15, -3, -0x1800000));
  EXPECT_THAT(Umul24::of({0xff000007}), ElementsAre(14));
  EXPECT_THAT(MulHi::of({8, -8, -1}), ElementsAre(2, -2, -1));
  EXPECT_THAT(Umul64Hi::of({~0ULL, 1ULL << 32}), ElementsAre(~0ULL - 1, 1));
  EXPECT_THAT(Mul64Hi::of({LLONG_MIN, 5}), ElementsAre(-2, 0));
  EXPECT_THAT(HalfAdd::of({INT_MAX, INT_MIN, 2}), ElementsAre(INT_MAX, -1, 1 << 30));
  EXPECT_THAT(RoundedHalfAdd::of({UINT_MAX, 0}), ElementsAre(UINT_MAX, 0x80000000));
  EXPECT_THAT(Sad::of({3, 20, INT_MIN}), ElementsAre(8, 11, 0x8000000b));
  EXPECT_THAT(Dot::of({0x04030201}), ElementsAre(100 + 4 - 3 + 4 + 3));
  EXPECT_THAT(MixedMin::of({-1, 2}), ElementsAre(5, 2));
}

DEVICE_FUNCTION(ShiftLeft, unsigned, unsigned, 3U << x);
DEVICE_FUNCTION(ShiftRight, int, int, INT_MIN >> x);
DEVICE_FUNCTION(DivideLowest, int, int, INT_MIN / x);

TEST(Intrinsics, WideShiftsEmptyTheValueAndDivisionNeverTraps) {
  EXPECT_THAT(ShiftLeft::of({31, 32, 33}), ElementsAre(0x80000000, 0, 0));
  EXPECT_THAT(ShiftRight::of({30, 32, 40}), ElementsAre(-2, -1, -1));
  EXPECT_THAT(DivideLowest::of({2, 0, -1}), ElementsAre(INT_MIN / 2, testing::_, testing::_));
}

DEVICE_FUNCTION(CastToInt, float, int, static_cast<int>(x));
DEVICE_FUNCTION(CastToUnsigned, float, unsigned, static_cast<unsigned>(x));
DEVICE_FUNCTION(CastToByte, float, unsigned char, static_cast<unsigned char>(x));
DEVICE_FUNCTION(CastDoubleToInt, double, int, static_cast<int>(x));
DEVICE_FUNCTION(CastToInt64, float, Int64, static_cast<Int64>(x));
DEVICE_FUNCTION(CastToUInt64, double, UInt64, static_cast<UInt64>(x));
DEVICE_FUNCTION(Nearest, float, int, __float2int_rn(x));
DEVICE_FUNCTION(Down, float, int, __float2int_rd(x));
DEVICE_FUNCTION(UpToUnsigned, double, unsigned, __double2uint_ru(x));
DEVICE_FUNCTION(Saturate, float, float, __saturatef(x));

TEST(Intrinsics, ConversionsToIntegersSaturate) {
  EXPECT_THAT(CastToInt::of({-2.9F, 3e9F, 0x1p31F, -3e9F, INFINITY, NAN}),
              ElementsAre(-2, INT_MAX, INT_MAX, INT_MIN, INT_MAX, 0));
  EXPECT_THAT(CastToUnsigned::of({-0.5F, -7, 3e9F, 5e9F, NAN}), ElementsAre(0, 0, 3000000000U, UINT_MAX, 0));
  EXPECT_THAT(CastToByte::of({-3, 200.7F, 300}), ElementsAre(0, 200, 44));
  EXPECT_THAT(CastDoubleToInt::of({2147483646.5, -2147483648.9, 1e300, NAN}),
              ElementsAre(INT_MAX - 1, INT_MIN, INT_MAX, INT_MIN));
  EXPECT_THAT(CastToInt64::of({1e30F, -1e30F, 0x1p40F, NAN}), ElementsAre(LLONG_MAX, LLONG_MIN, 1LL << 40, LLONG_MIN));
  EXPECT_THAT(CastToUInt64::of({-1, 0x1p63, 1e30}), ElementsAre(0, 1ULL << 63, ULLONG_MAX));
  EXPECT_THAT(Nearest::of({0.5F, 1.5F, 2.5F, -1e20F}), ElementsAre(0, 2, 2, INT_MIN));
  EXPECT_THAT(Down::of({-0.1F, 0.9F, 1e20F}), ElementsAre(-1, 0, INT_MAX));
  EXPECT_THAT(UpToUnsigned::of({-5, 0.1, 4294967294.5, 1e20}), ElementsAre(0, 1, UINT_MAX, UINT_MAX));
  EXPECT_THAT(Saturate::of({-1, 0.25F, 7, NAN}), ElementsAre(0, 0.25F, 1, 0));
}

template <typename Real>
struct Operands {
  Real a, b, c;
  Int64 integer;
};

constexpr int kRoundedOperations = 9;

#define ROUNDED_RESULTS(MODE)                                                                                          \
  __device__ void MODE(Operands<float> x, float* out) {                                                                \
    const float results[kRoundedOperations] = {                                                                        \
        __fadd_##MODE(x.a, x.b),       __fsub_##MODE(x.a, x.b),      __fmul_##MODE(x.a, x.b),                          \
        __fdiv_##MODE(x.a, x.b),       __fsqrt_##MODE(x.a),          __ll2float_##MODE(x.integer),                     \
        __ull2float_##MODE(x.integer), __fmaf_##MODE(x.a, x.b, x.c), __int2float_##MODE(static_cast<int>(x.integer))}; \
    memcpy(out, results, sizeof results);                                                                              \
  }                                                                                                                    \
  __device__ void MODE(Operands<double> x, double* out) {                                                              \
    const double results[kRoundedOperations] = {                                                                       \
        __dadd_##MODE(x.a, x.b),        __dsub_##MODE(x.a, x.b), __dmul_##MODE(x.a, x.b),                              \
        __ddiv_##MODE(x.a, x.b),        __dsqrt_##MODE(x.a),     __ll2double_##MODE(x.integer),                        \
        __ull2double_##MODE(x.integer), __drcp_##MODE(x.a),      __double2float_##MODE(x.a)};                          \
    memcpy(out, results, sizeof results);                                                                              \
  }
ROUNDED_RESULTS(rn)
ROUNDED_RESULTS(rd)
ROUNDED_RESULTS(ru)
ROUNDED_RESULTS(rz)

template <typename Real>
__global__ void roundEveryWay(const Operands<Real>* inputs, Real* out) {
  const Operands<Real> x = inputs[threadInGrid()];
  out += 4 * kRoundedOperations * threadInGrid();
  rn(x, out);
  rd(x, out + kRoundedOperations);
  ru(x, out + 2 * kRoundedOperations);
  rz(x, out + 3 * kRoundedOperations);
}

/// The CPU's own rounding modes are the reference. Volatile keeps each operation between the two changes of mode.
template <typename Real>
std::vector<Real> roundOnHost(const Operands<Real>& x, int mode) {
  const volatile Real a = x.a;
  const volatile Real b = x.b;
  const volatile Int64 integer = x.integer;
  constexpr bool kSingle = sizeof(Real) == sizeof(float);
  std::fesetround(mode);
  const volatile Real results[kRoundedOperations] = {
      a + b,
      a - b,
      a * b,
      a / b,
      std::sqrt(a),
      static_cast<Real>(integer),
      integer >= 0 ? static_cast<Real>(integer) : static_cast<Real>(integer + 0x1p64L),
      kSingle ? std::fma(a, b, x.c) : 1 / a,
      kSingle ? static_cast<float>(static_cast<int>(integer)) : static_cast<float>(a)};
  std::fesetround(FE_TONEAREST);
  return {results, results + kRoundedOperations};
}

template <typename Real>
void expectRounding() {
  using Limits = std::numeric_limits<Real>;
  const std::vector<Real> special{0,
                                  -Real{0},
                                  1,
                                  -1,
                                  3,
                                  Real{1} / 3,
                                  Limits::max(),
                                  Limits::lowest(),
                                  Limits::min(),
                                  Limits::denorm_min(),
                                  -Limits::denorm_min(),
                                  Limits::infinity()};
  const auto real = [&](unsigned seed) {
    const unsigned bits = scramble(seed);
    if (bits % 3 == 0) return special[bits / 3 % special.size()];
    const int spread = bits % 3 == 1 ? 8 : 2 * Limits::max_exponent;
    return std::ldexp(static_cast<Real>(static_cast<int>(scramble(bits))) / Real{1999999232},
                      static_cast<int>(bits / 3 % spread) - spread / 2);
  };
  const auto inputs = tabulate(2048, [&](int i) {
    const Int64 integer =
        i < 3 ? LLONG_MAX - i : static_cast<Int64>(UInt64{scramble(i)} << 32 | scramble(~i)) >> i % 64;
    return Operands<Real>{real(3 * i), real(3 * i + 1), real(3 * i + 2), integer};
  });
  const DeviceArray<Operands<Real>> in(inputs);
  const DeviceArray<Real> out(inputs.size() * 4 * kRoundedOperations);
  roundEveryWay<Real><<<32, 64>>>(in, out);
  const std::vector<Real> results = out.read();
  const Real* actual = results.data();
  for (const Operands<Real>& x : inputs) {
    for (const int mode : {FE_TONEAREST, FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO}) {
      for (const Real expected : roundOnHost(x, mode)) {
        ASSERT_TRUE(std::isnan(expected) ? std::isnan(*actual)
                                         : *actual == expected && std::signbit(*actual) == std::signbit(expected))
            << "operation " << (actual - results.data()) % kRoundedOperations << ", mode " << mode << ": " << x.a
            << ", " << x.b << ", " << x.c << ", " << x.integer << " gave " << *actual << ", not " << expected;
        ++actual;
      }
    }
  }
}

TEST(Intrinsics, FloatsRoundAsStated) { expectRounding<float>(); }
TEST(Intrinsics, DoublesRoundAsStated) { expectRounding<double>(); }

DEVICE_FUNCTION(SquareLessOne, float, float, __fmul_rn(x, x) - 1);

TEST(Intrinsics, ARoundedProductIsNeverFused) { EXPECT_THAT(SquareLessOne::of({1 + 0x1p-13F}), ElementsAre(0x1p-12F)); }

DEVICE_FUNCTION(DirectedFma, double3, double3,
                make_double3(__fma_rd(x.x, x.y, x.z), __fma_ru(x.x, x.y, x.z), __fma_rz(x.x, x.y, x.z)));

TEST(Intrinsics, AFusedMultiplyAddOfDoublesRoundsInEachMode) {
  const auto number = [](unsigned seed, int spread) {
    return std::ldexp(
        static_cast<int>(scramble(seed)) * 0x1p-31 + scramble(seed + 1) % 3 * scramble(seed + 2) * 0x1p-52,
        static_cast<int>(scramble(~seed)) % spread);
  };
  const std::vector<double3> inputs = tabulate(3000, [&](int index) {
    const int spread = index % 2 == 0 ? 30 : 1020;
    const double a = number(9 * index, spread);
    const double b = number(9 * index + 3, spread);
    return make_double3(
        a, b, index % 5 == 0 && std::isfinite(a * b) ? -a * b : (index % 7 == 0 ? 0 : number(9 * index + 6, spread)));
  });
  const std::vector<double3> results = DirectedFma::of(inputs);
  double (*volatile const fused)(double, double, double) = std::fma;
  for (size_t index = 0; index < inputs.size(); ++index) {
    for (const auto [mode, result] :
         {std::pair(FE_DOWNWARD, results[index].x), {FE_UPWARD, results[index].y}, {FE_TOWARDZERO, results[index].z}}) {
      std::fesetround(mode);
      const double expected = fused(inputs[index].x, inputs[index].y, inputs[index].z);
      std::fesetround(FE_TONEAREST);
      ASSERT_EQ(std::bit_cast<uint64_t>(result), std::bit_cast<uint64_t>(expected)) << index << " in mode " << mode;
    }
  }
}

}  // namespace
