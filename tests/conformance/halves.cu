// Half and bfloat16, against the definition of rounding.

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cmath>

#include "support.h"

namespace {

struct Format {
  int digits;
  int lowestExponent;
  double largest;

  double round(double exact, double (*toWhole)(double) = std::nearbyint) const {
    if (!std::isfinite(exact) || exact == 0) return exact;
    const int unit = std::max(std::ilogb(exact), lowestExponent) - (digits - 1);
    const double rounded = std::ldexp(toWhole(std::ldexp(exact, -unit)), unit);
    if (std::fabs(rounded) <= largest) return rounded;
    return std::copysign(std::fabs(toWhole(std::copysign(0.75, exact))) == 1 ? INFINITY : largest, exact);
  }
};

constexpr Format kHalf{11, -14, 65504};
constexpr Format kBfloat{8, -126, 0x1.fep127};

/// Of every size, with many just on and beside a tie.
std::vector<float> floatsFor(const Format& format) {
  return tabulate(3000, [&](int index) {
    const unsigned bits = scramble(index);
    const double near =
        std::ldexp(bits % (2 << format.digits),
                   static_cast<int>(scramble(bits) % (30 - 2 * format.lowestExponent)) + format.lowestExponent - 30);
    const auto value = static_cast<float>(bits >> 31 != 0 ? -near : near);
    return index % 3 == 0 ? value : std::nextafter(value, index % 3 == 1 ? INFINITY : -INFINITY);
  });
}

DEVICE_FUNCTION(ToHalves, float, float4,
                make_float4(__float2half_rn(x), __float2half_rz(x), __float2half_ru(x), __float2half_rd(x)));
DEVICE_FUNCTION(ToBfloats, float, float4,
                make_float4(__float2bfloat16_rn(x), __float2bfloat16_rz(x), __float2bfloat16_ru(x),
                            __float2bfloat16_rd(x)));

void expectRoundings(const Format& format, const std::vector<float>& inputs, const std::vector<float4>& results) {
  for (size_t index = 0; index < inputs.size(); ++index) {
    const double x = inputs[index];
    const auto [nearest, inward, up, down] = results[index];
    ASSERT_THAT((std::vector<double>{nearest, inward, up, down}),
                testing::ElementsAre(format.round(x), format.round(x, std::trunc), format.round(x, std::ceil),
                                     format.round(x, std::floor)))
        << std::hexfloat << x;
  }
}

TEST(Halves, ConversionsRoundInEachMode) {
  expectRoundings(kHalf, floatsFor(kHalf), ToHalves::of(floatsFor(kHalf)));
  expectRoundings(kBfloat, floatsFor(kBfloat), ToBfloats::of(floatsFor(kBfloat)));
}

TEST(Halves, TheHostConvertsToo) {
  for (unsigned bits = 0; bits < 0x10000; ++bits) {
    const __half half = __ushort_as_half(bits);
    ASSERT_EQ(__half_as_ushort(__float2half(__half2float(half))), (bits & 0x7fff) > 0x7c00 ? 0x7fff : bits);
  }
  EXPECT_EQ(__half2float(__double2half(1 + 0x1p-11 + 0x1p-40)), 1 + 0x1p-10F);
  EXPECT_EQ(__bfloat162float(__ll2bfloat16_rn((257LL << 54) + 1)), 258 * 0x1p54F);
  EXPECT_EQ(__half2int_rd(__half(-2.5F)), -3);
  EXPECT_EQ(__half2short_rz(__half(60000)), 32767);
  EXPECT_EQ(__half2uint_rn(__half(-4)), 0U);
}

template <typename T>
struct Arithmetic {
  __device__ static float4 apply(float3 x) {
    const T a = x.x;
    const T b = x.y;
    return make_float4(a + b, a * b, __hfma(a, b, T(x.z)), __hmax(a, b));
  }
};

template <typename T>
void expectArithmetic(const Format& format) {
  const auto number = [&](unsigned seed) -> float {
    return format.round(std::ldexp(static_cast<int>(scramble(seed)), -static_cast<int>(24 + scramble(~seed) % 20)));
  };
  const std::vector<float3> inputs = tabulate(
      2000, [&](int index) { return make_float3(number(3 * index), number(3 * index + 1), number(3 * index + 2)); });
  const std::vector<float4> results = mapOnDevice<Arithmetic<T>, float4>(inputs);
  for (size_t index = 0; index < inputs.size(); ++index) {
    const double a = inputs[index].x;
    const double b = inputs[index].y;
    const auto [sum, product, fused, larger] = results[index];
    ASSERT_THAT((std::vector<double>{sum, product, fused, larger}),
                testing::ElementsAre(format.round(a + b), format.round(a * b), format.round(a * b + inputs[index].z),
                                     std::max(a, b)));
  }
}

TEST(Halves, ArithmeticRoundsOnce) {
  expectArithmetic<__half>(kHalf);
  expectArithmetic<__nv_bfloat16>(kBfloat);
}

__global__ void sumPairs(__half* singles, __half2* pair) {
  const __half2 other = __shfl_xor_sync(kAllLanes, __floats2half2_rn(threadIdx.x % 2, 2), 1);
  atomicAdd(pair, __hmul2(other, __float2half2_rn(3)));
  atomicAdd(&singles[threadIdx.x % 2], __low2half(other) + __half(1));
}

TEST(Halves, PairsShuffleAndAddAtomically) {
  const DeviceArray<__half> singles(2, __half(0));
  const DeviceArray<__half2> pair(1, __float2half2_rn(0));
  sumPairs<<<2, 32>>>(singles, pair);
  EXPECT_EQ(__half2float(singles.read()[0]), 64);
  EXPECT_EQ(__half2float(singles.read()[1]), 32);
  EXPECT_EQ(__low2float(pair.read()[0]), 96);
  EXPECT_EQ(__high2float(pair.read()[0]), 384);
}

}  // namespace
