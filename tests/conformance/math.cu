// The math functions, against the C library in long double, within the error bounds of CUDA's programming guide.

#include <cmath>
#include <limits>

#include "support.h"

namespace {

using testing::ElementsAre;
using testing::IsNan;
using Wide = long double;

constexpr Wide kPi = 3.14159265358979323846264338327950288L;

template <typename Function, typename Real>
void expectWithin(double ulps, double low, double high, Wide (*reference)(Wide)) {
  const auto inputs =
      tabulate(1000, [&](int i) { return static_cast<Real>(low + (high - low) * (scramble(i + 1) * 0x1p-32)); });
  const std::vector<Real> results = Function::of(inputs);
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Wide exact = reference(inputs[i]);
    const Wide ulp = std::ldexp(Wide{std::numeric_limits<Real>::epsilon()}, std::ilogb(exact));
    // The bounds count from the correctly rounded result.
    ASSERT_LE(std::fabs(results[i] - static_cast<Real>(exact)), ulps * ulp)
        << "at " << inputs[i] << ": " << results[i] << ", not " << exact;
  }
}

/// The inverse of a rising or falling function, by bisection.
Wide solve(Wide (*function)(Wide), Wide value) {
  Wide low = -30;
  Wide high = 30;
  const bool rises = function(high) > function(low);
  for (int step = 0; step < 100; ++step)
    ((function((low + high) / 2) < value) == rises ? low : high) = (low + high) / 2;
  return low;
}

Wide normalDistribution(Wide x) { return erfcl(-x / sqrtl(2)) / 2; }
Wide sinOfHalfTurns(Wide x) { return sinl(kPi * (x - roundl(x))) * (fmodl(roundl(x), 2) == 0 ? 1 : -1); }

#define ACCURACY(NAME, FLOAT_ULPS, DOUBLE_ULPS, LOW, HIGH, SINGLE, DOUBLE, REFERENCE) \
  DEVICE_FUNCTION(NAME##Single, float, float, SINGLE);                                \
  DEVICE_FUNCTION(NAME##Double, double, double, DOUBLE);                              \
  TEST(Accuracy, NAME) {                                                              \
    const auto reference = [](Wide x) -> Wide { return REFERENCE; };                  \
    expectWithin<NAME##Single, float>(FLOAT_ULPS, LOW, HIGH, reference);              \
    expectWithin<NAME##Double, double>(DOUBLE_ULPS, LOW, HIGH, reference);            \
  }
#define STANDARD(NAME, FLOAT_ULPS, DOUBLE_ULPS, LOW, HIGH) \
  ACCURACY(NAME, FLOAT_ULPS, DOUBLE_ULPS, LOW, HIGH, NAME##f(x), NAME(x), NAME##l(x))
#define BINARY(NAME, FLOAT_ULPS, DOUBLE_ULPS, LOW, HIGH) \
  ACCURACY(NAME, FLOAT_ULPS, DOUBLE_ULPS, LOW, HIGH, NAME##f(x, 2.75F), NAME(x, 2.75), NAME##l(x, 2.75))
#define CUDA_ONLY(NAME, FLOAT_ULPS, DOUBLE_ULPS, LOW, HIGH, REFERENCE) \
  ACCURACY(NAME, FLOAT_ULPS, DOUBLE_ULPS, LOW, HIGH, NAME##f(x), NAME(x), REFERENCE)

STANDARD(sqrt, 0, 0, 0, 1e6)
STANDARD(cbrt, 1, 1, -1e6, 1e6)
STANDARD(exp, 2, 1, -80, 80)
STANDARD(exp2, 2, 1, -100, 100)
STANDARD(exp10, 2, 1, -30, 30)
STANDARD(expm1, 1, 1, -2, 2)
STANDARD(log, 1, 1, 0, 100)
STANDARD(log2, 1, 1, 0, 100)
STANDARD(log10, 2, 1, 0, 100)
STANDARD(log1p, 1, 1, -0.9, 9)
STANDARD(sin, 2, 2, -1e5, 1e5)
STANDARD(cos, 2, 2, -1e5, 1e5)
STANDARD(tan, 4, 2, -100, 100)
STANDARD(asin, 2, 2, -1, 1)
STANDARD(acos, 2, 2, -1, 1)
STANDARD(atan, 2, 2, -50, 50)
STANDARD(sinh, 3, 2, -20, 20)
STANDARD(cosh, 2, 1, -20, 20)
STANDARD(tanh, 2, 1, -5, 5)
STANDARD(asinh, 3, 3, -100, 100)
STANDARD(acosh, 4, 3, 1, 100)
STANDARD(atanh, 3, 2, -1, 1)
STANDARD(erf, 2, 2, -3, 3)
STANDARD(erfc, 4, 5, -3, 8)
STANDARD(lgamma, 6, 4, 3, 100)
STANDARD(tgamma, 5, 10, 0.1, 30)
STANDARD(round, 0, 0, 1, 50)
STANDARD(rint, 0, 0, -50, -1)
STANDARD(floor, 0, 0, -50, -1)
STANDARD(logb, 0, 0, 2, 1e9)
BINARY(pow, 4, 2, 0, 1000)
BINARY(atan2, 3, 2, -10, 10)
BINARY(hypot, 3, 2, -10, 10)
BINARY(fmod, 0, 0, -1000, 1000)
BINARY(remainder, 0, 0, -1000, 1000)
CUDA_ONLY(rsqrt, 2, 1, 0, 1e6, 1 / sqrtl(x))
CUDA_ONLY(rcbrt, 1, 1, 0, 1e6, 1 / cbrtl(x))
CUDA_ONLY(sinpi, 1, 2, -20, 20, sinOfHalfTurns(x))
CUDA_ONLY(cospi, 1, 2, -20, 20, sinOfHalfTurns(x + 0.5L))
CUDA_ONLY(erfinv, 2, 5, -1, 1, solve(erfl, x))
CUDA_ONLY(erfcinv, 4, 6, 0, 0.9, solve(erfcl, x))
CUDA_ONLY(erfcx, 4, 4, -3, 30, expl(x* x) * erfcl(x))
CUDA_ONLY(normcdf, 5, 5, -9, 5, normalDistribution(x))
CUDA_ONLY(normcdfinv, 5, 8, 0, 0.45, solve(normalDistribution, x))
CUDA_ONLY(cyl_bessel_i1, 6, 6, 0.1, 20, std::cyl_bessel_il(1, x))
ACCURACY(norm3d, 3, 2, -9, 9, norm3df(x, 2, -3), norm3d(x, 2, -3), sqrtl(x* x + 13))

// Narrow ranges in which a library has been seen to miss.
ACCURACY(expm1PastItsFirstReduction, 1, 1, 0.33, 0.42, expm1f(x), expm1(x), expm1l(x))
ACCURACY(tgammaNearOne, 5, 10, 0.9, 1.1, tgammaf(x), tgamma(x), tgammal(x))
ACCURACY(erfcxWhereItsSeriesStarts, 4, 4, 24, 30, erfcxf(x), erfcx(x), expl(x* x) * erfcl(x))

DEVICE_FUNCTION(BesselJ, double, double, jn(5, x));
DEVICE_FUNCTION(BesselY, double, double, yn(3, x));
DEVICE_FUNCTION(FastSine, float, float, __sinf(x));
DEVICE_FUNCTION(FastPower, float, float, __powf(x, 1.5F));

TEST(Math, FunctionsWithAnAbsoluteBoundMeetIt) {
  for (const double x : {0.5, 2.4048, 4.9, 7.5, 30.0}) {
    EXPECT_NEAR(BesselJ::of({x})[0], jn(5, x), 5e-12);
    EXPECT_NEAR(BesselY::of({x})[0], yn(3, x), 5e-12);
  }
  EXPECT_NEAR(FastSine::of({2})[0], std::sin(2.0), 4e-7);
  EXPECT_NEAR(FastPower::of({4})[0], 8, 1e-5);
}

DEVICE_FUNCTION(Log, float, float, logf(x));
DEVICE_FUNCTION(Exp, float, float, expf(x));
DEVICE_FUNCTION(Cube, float, double, pow(x, 3));
DEVICE_FUNCTION(Minimum, float, float, fminf(x, 1));
DEVICE_FUNCTION(Round, float, float, roundf(x));
DEVICE_FUNCTION(NextUp, float, float, nextafterf(x, INFINITY));
DEVICE_FUNCTION(Exponent, double, int, ilogb(x));
DEVICE_FUNCTION(Halve, float, float, x / 2);
DEVICE_FUNCTION(Classify, float, int, (isnan(x) ? 1 : 0) + (isinf(x) ? 2 : 0) + (signbit(x) ? 4 : 0));

struct Common {
  float values[7];
};
DEVICE_FUNCTION(CommonFunctions, float, Common, {{expf(x), exp2f(x), logf(x), log2f(x), sinf(x), cosf(x), rsqrtf(x)}});

TEST(Math, TheCommonestFunctionsHoldAtEveryExponent) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  auto inputs = tabulate(4000, [](int i) { return __builtin_bit_cast(float, scramble(i)); });
  inputs.insert(inputs.end(),
                {0,   -0.0F,  1,    kInfinity, -kInfinity, NAN,  0x1p-149F, 0x1.fffffep127F, 88.72F, 88.73F,   127.99F,
                 128, -87.4F, -100, -103.9F,   -104.1F,    -140, -149,      -151.5F,         1e5F,   1.0001e5F});
  const std::vector<Common> results = CommonFunctions::of(inputs);
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Wide x = inputs[i];
    const Wide exact[]{expl(x), exp2l(x), logl(x), log2l(x), sinl(x), cosl(x), 1 / sqrtl(x)};
    for (int function = 0; function < 7; ++function) {
      const float got = results[i].values[function];
      const auto right = static_cast<float>(exact[function]);
      const float ulp = std::nextafter(std::fabs(right), kInfinity) - std::fabs(right);
      const bool isClose = got == right || std::fabs(got - right) <= (function / 2 == 1 ? 1 : 2) * ulp;
      ASSERT_TRUE(std::isnan(right) ? std::isnan(got) : isClose && std::signbit(got) == std::signbit(right))
          << "function " << function << " at " << inputs[i] << ": " << got << ", not " << right;
    }
  }
}

TEST(Math, SpecialValuesFollowTheStandard) {
  EXPECT_THAT(Log::of({0, -1, INFINITY, 1}), ElementsAre(-INFINITY, IsNan(), INFINITY, 0));
  EXPECT_THAT(Exp::of({-INFINITY, 1000, 0, NAN}), ElementsAre(0, INFINITY, 1, IsNan()));
  EXPECT_THAT(Cube::of({-2, 0}), ElementsAre(testing::DoubleNear(-8, 1e-5), 0));
  EXPECT_THAT(Minimum::of({NAN, 0.5F}), ElementsAre(1, 0.5F));
  EXPECT_THAT(Round::of({0.5F, -2.5F, 0.49999997F}), ElementsAre(1, -3, 0));
  EXPECT_THAT(NextUp::of({-0.0F, -0x1p-149F, 1}), ElementsAre(0x1p-149F, 0, 1 + 0x1p-23F));
  EXPECT_THAT(Exponent::of({0, 0x1p-1070, 9, INFINITY}), ElementsAre(INT_MIN, -1070, 3, INT_MAX));
  EXPECT_THAT(Halve::of({0x1p-140F}), ElementsAre(0x1p-141F));
  EXPECT_THAT(Classify::of({NAN, -INFINITY, -0.0F, 1}), ElementsAre(1, 6, 4, 0));
}

#define SAME_AS_SUFFIXED(NAME, ...) \
  (NAME(__VA_ARGS__) == NAME##f(__VA_ARGS__) && std::NAME(__VA_ARGS__) == NAME##f(__VA_ARGS__))
#define SAME_UNARY(NAME) SAME_AS_SUFFIXED(NAME, x)

__device__ bool overloadsAgree(float x, int* quotient) {
  return SAME_AS_SUFFIXED(acosh, x + 1) && SAME_UNARY(asinh) && SAME_UNARY(atanh) && SAME_UNARY(cbrt) &&
         SAME_UNARY(erf) && SAME_UNARY(erfc) && SAME_UNARY(exp2) && SAME_UNARY(expm1) && SAME_UNARY(ilogb) &&
         SAME_UNARY(lgamma) && SAME_UNARY(llrint) && SAME_UNARY(llround) && SAME_UNARY(log1p) && SAME_UNARY(log2) &&
         SAME_UNARY(logb) && SAME_UNARY(lrint) && SAME_UNARY(lround) && SAME_UNARY(nearbyint) && SAME_UNARY(rint) &&
         SAME_UNARY(round) && SAME_UNARY(sin) && SAME_UNARY(sqrt) && SAME_UNARY(tgamma) && SAME_UNARY(trunc) &&
         SAME_AS_SUFFIXED(copysign, x, -x) && SAME_AS_SUFFIXED(fdim, 1.0F, x) && SAME_AS_SUFFIXED(fma, x, x, x) &&
         SAME_AS_SUFFIXED(fmax, x, 0.5F) && SAME_AS_SUFFIXED(fmin, x, 0.5F) && SAME_AS_SUFFIXED(hypot, x, x) &&
         SAME_AS_SUFFIXED(nextafter, x, 0.0F) && SAME_AS_SUFFIXED(remainder, 9.0F, x) &&
         SAME_AS_SUFFIXED(remquo, 9.0F, x, quotient) && SAME_AS_SUFFIXED(scalbln, x, 3L) &&
         SAME_AS_SUFFIXED(scalbn, x, 3) && isnan(nanf("")) && isnan(nan(""));
}

__global__ void compareOverloads(const float* in, int* out) { out[0] = overloadsAgree(*in, out + 1) ? 1 : 0; }

TEST(Math, AFloatArgumentPicksTheFloatFunction) {
  const DeviceArray<float> in(1, 0.7F);
  const DeviceArray<int> out(2);
  compareOverloads<<<1, 1>>>(in, out);
  EXPECT_EQ(out.read()[0], 1);
}

struct Parts {
  float sine, cosine, fraction, whole, mantissa, remainder;
  int exponent, quotient;
};

__device__ Parts split(float x) {
  Parts parts{};
  sincosf(x, &parts.sine, &parts.cosine);
  parts.fraction = modff(x, &parts.whole);
  parts.mantissa = frexpf(x, &parts.exponent);
  parts.remainder = remquof(x, 2, &parts.quotient);
  return parts;
}
DEVICE_FUNCTION(Split, float, Parts, split(x));

TEST(Math, SecondResultsComeThroughPointers) {
  const Parts parts = Split::of({-11.25F})[0];
  EXPECT_FLOAT_EQ(parts.sine, std::sin(-11.25F));
  EXPECT_FLOAT_EQ(parts.cosine, std::cos(-11.25F));
  EXPECT_EQ(parts.fraction, -0.25F);
  EXPECT_EQ(parts.whole, -11);
  EXPECT_EQ(parts.mantissa, -11.25F / 16);
  EXPECT_EQ(parts.exponent, 4);
  EXPECT_EQ(parts.remainder, 0.75F);
  EXPECT_EQ(parts.quotient % 8, -6);
}

}  // namespace
