// Inline PTX, and the SIMD intrinsics.

#include <algorithm>
#include <bit>
#include <cmath>

#include "support.h"

namespace {

using Wide = unsigned __int128;

const std::vector<uint3>& operands() {
  constexpr unsigned kEdges[] = {0, 1, 31, 32, 0x7fffffff, 0x80000000, 0xffffffff, 0x80ff7f00};
  const auto pick = [&](unsigned seed) {
    return scramble(~seed) % 3 == 0 ? kEdges[scramble(seed) % 8] : scramble(seed);
  };
  static const auto all =
      tabulate(600, [&](int index) { return make_uint3(pick(3 * index), pick(3 * index + 1), pick(3 * index + 2)); });
  return all;
}

template <typename Function, typename Reference>
void expectSame(const char* name, Reference reference) {
  const std::vector<unsigned> results = mapOnDevice<Function, unsigned>(operands());
  for (size_t index = 0; index < results.size(); ++index) {
    const auto [a, b, c] = operands()[index];
    ASSERT_EQ(results[index], static_cast<unsigned>(reference(a, b, c)))
        << name << std::hex << " of " << a << " " << b << " " << c;
  }
}

/// The device's code and the reference both see the operands as a, b and c.
#define AGREES(NAME, DEVICE_CODE, ...)                                                         \
  struct NAME##Code {                                                                          \
    __device__ static unsigned apply(uint3 x) {                                                \
      [[maybe_unused]] const auto [a, b, c] = x;                                               \
      unsigned d = 0;                                                                          \
      DEVICE_CODE;                                                                             \
      return d;                                                                                \
    }                                                                                          \
  };                                                                                           \
  TEST(Assembly, NAME) {                                                                       \
    expectSame<NAME##Code>(#NAME, []([[maybe_unused]] unsigned a, [[maybe_unused]] unsigned b, \
                                     [[maybe_unused]] unsigned c) { return __VA_ARGS__; });    \
  }
#define PTX(TEXT) asm(TEXT : "=r"(d) : "r"(a), "r"(b), "r"(c))

int64_t wide(unsigned bits) { return static_cast<int>(bits); }
float real(unsigned bits) { return static_cast<float>(wide(bits)); }

unsigned field(unsigned value, unsigned start, unsigned length, bool isSigned) {
  unsigned result = 0;
  for (unsigned bit = 0; bit < 32 && length != 0; ++bit) {
    if (isSigned || (bit < length && start + bit < 32))
      result |= (value >> std::min(start + std::min(bit, length - 1), 31U) & 1) << bit;
  }
  return result;
}

template <typename Lane, typename Operation>
unsigned byLane(unsigned a, unsigned b, Operation operation) {
  constexpr int kBits = 8 * sizeof(Lane);
  unsigned result = 0;
  for (int shift = 0; shift < 32; shift += kBits)
    result |= (operation(static_cast<Lane>(a >> shift), static_cast<Lane>(b >> shift)) & ((1U << kBits) - 1)) << shift;
  return result;
}

AGREES(SaturatingAdd, PTX("add.sat.s32 %0, %1, %2;"), std::clamp<int64_t>(wide(a) + wide(b), INT32_MIN, INT32_MAX))
AGREES(HighProduct, PTX("mad.hi.s32 %0, %1, %2, %3;"), (wide(a) * wide(b) >> 32) + c)
AGREES(NarrowProduct, PTX("mul24.hi.u32 %0, %1, %2;"), uint64_t{a & 0xffffff} * (b & 0xffffff) >> 16)
AGREES(ShiftsClamp, PTX("{ .reg .b32 t; shr.s32 t, %1, %2; shl.b32 %0, %1, %3; xor.b32 %0, %0, t; }"),
       static_cast<unsigned>(wide(a) >> std::min(b, 31U)) ^ (c < 32 ? a << c : 0))
AGREES(FunnelShift, PTX("shf.r.clamp.b32 %0, %1, %2, %3;"), (uint64_t{b} << 32 | a) >> std::min(c, 32U))
AGREES(UnsignedField, asm("bfe.u32 %0, %1, %2, %3;" : "=r"(d) : "r"(a), "r"(b % 40), "r"(c % 40)),
       field(a, b % 40, c % 40, false))
AGREES(SignedField, asm("bfe.s32 %0, %1, %2, %3;" : "=r"(d) : "r"(a), "r"(b % 40), "r"(c % 40)),
       field(a, b % 40, c % 40, true))
AGREES(InsertField, PTX("bfi.b32 %0, %1, %2, 28, 2*4;"), a << 28 | (b & 0xfffffff))
AGREES(HighestBit, PTX("bfind.s32 %0, %1;"), std::bit_width(wide(a) < 0 ? ~a : a) - 1)
AGREES(TruthTable, asm("lop3.b32 %0, %1, %2, %3, %4;" : "=r"(d) : "r"(a), "r"(b), "r"(c), "n"((0xf0 & 0xcc) ^ 0xaa)),
       (a & b) ^ c)
AGREES(PermuteWithSigns, PTX("prmt.b32 %0, %1, %2, 0x8471;"),
       (a >> 8 & 0xff) | b >> 24 << 8 | (b & 0xff) << 16 | ((a & 0x80) != 0 ? 0xff000000 : 0))
AGREES(PackAndUnpack, PTX("{ .reg .b16 lo, hi; mov.b32 {lo, hi}, %1; mov.b32 %0, {hi, lo}; }"), std::rotl(a, 16))
AGREES(Predicates,
       PTX("{ .reg .pred p<2>; setp.lt.s32 p0|p1, %1, %2; @p0 mov.u32 %0, 1; @!p0 selp.u32 %0, %3, 9, p1; }"),
       wide(a) < wide(b) ? 1 : c)
AGREES(ALoop,
       PTX("{ .reg .pred p; .reg .u32 n; and.b32 n, %1, 7; mov.u32 %0, 0;\n again: setp.eq.u32 p, n, 0; @p bra done; "
           "// one round\n"
           "add.u32 %0, %0, %2; sub.u32 n, n, 1; bra again; done: }"),
       (a & 7) * b)
AGREES(SaturatingConversion, PTX("cvt.sat.s8.s32 %0, %1;"), std::clamp<int64_t>(wide(a), -128, 127))
AGREES(RoundingConversions,
       PTX("{ .reg .f32 f; cvt.rn.f32.s32 f, %1; mul.rn.f32 f, f, 0f33800000; cvt.rmi.s32.f32 %0, f; }"),
       static_cast<int>(std::floor(real(a) * 0x1p-24F)))
AGREES(HalfPairs,
       asm("{ .reg .f32 x, y; .reg .f16x2 h; .reg .f16 lo, hi; cvt.rn.f32.u32 x, %1; cvt.rn.f32.u32 y, %2; "
           "cvt.rn.f16x2.f32 h, x, y;"
           "fma.rn.f16x2 h, h, h, h; mov.b32 {lo, hi}, h; cvt.rzi.u32.f16 %0, hi; }" : "=r"(d) : "r"(a % 40),
           "r"(b % 40)),
       a % 40 * (a % 40 + 1))
AGREES(ShiftAndAdd, PTX("vshr.u32.u32.u32.clamp.add %0, %1, %2, %3;"), (b < 32 ? a >> b : 0) + c)
AGREES(SelectedBytes, PTX("vadd.s32.u32.s32 %0, %1.b1, %2.h1;"), (a >> 8 & 0xff) + static_cast<int16_t>(b >> 16))
AGREES(SimdSaturates, d = __vaddss4(a, b),
       byLane<int8_t>(a, b, [](int x, int y) { return std::clamp(x + y, -128, 127); }))
AGREES(SimdStopsAtZero, d = __vsubus2(a, b), byLane<uint16_t>(a, b, [](int x, int y) { return std::max(x - y, 0); }))
AGREES(SimdAverages, d = __vavgs2(a, b), byLane<int16_t>(a, b, [](int x, int y) { return std::lround((x + y) / 2.0); }))
AGREES(SimdHalves, d = __vhaddu4(a, b), byLane<uint8_t>(a, b, [](int x, int y) { return (x + y) / 2; }))
AGREES(SimdCompares, d = __vcmpgts4(a, b), byLane<int8_t>(a, b, [](int x, int y) { return x > y ? -1 : 0; }))
AGREES(SimdSumsDifferences, d = __vsadu2(a, b),
       std::abs(wide(a >> 16) - wide(b >> 16)) + std::abs(wide(a & 0xffff) - wide(b & 0xffff)))
AGREES(DotProduct, d = __dp2a_hi(a, b, c), c + (a & 0xffff) * (b >> 16 & 0xff) + (a >> 16) * (b >> 24))
AGREES(ThreeWayMinimum, d = __vimin3_s16x2_relu(a, b, c),
       byLane<int16_t>(byLane<int16_t>(a, b, [](int x, int y) { return std::min(x, y); }), c,
                       [](int x, int y) { return std::max(0, std::min(x, y)); }))

__device__ __forceinline__ unsigned addFirst(unsigned a, unsigned b) {
  asm volatile("add.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
  return a;
}

__device__ __forceinline__ unsigned addNext(unsigned a, unsigned b) {
  asm volatile("addc.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
  return a;
}

AGREES(ACarryPassesBetweenFunctions, addFirst(a, b); addNext(b, c);
       d = addNext(c, a), ((Wide{c} << 64 | Wide{b} << 32 | a) + (Wide{a} << 64 | Wide{c} << 32 | b)) >> 64)
AGREES(ASubtractionCarriesUnlessItBorrows, PTX("{ .reg .u32 t; sub.cc.u32 t, %1, %2; addc.u32 %0, 0, 0; }"), a >= b)
AGREES(ABorrowPassesOn, PTX("{ .reg .u32 t; sub.cc.u32 t, %1, %2; subc.cc.u32 t, %2, %3; madc.lo.u32 %0, t, 2, 0; }"),
       2 * (b - c - (a < b ? 1 : 0)) + ((uint64_t{b} << 32 | a) >= (uint64_t{c} << 32 | b) ? 1 : 0))
AGREES(NoCarryIsABorrow, PTX("{ .reg .u32 t; mad.lo.cc.u32 t, %1, 3, %2; subc.u32 %0, %3, 0; }"),
       c - 1 + ((uint64_t{3 * a} + b) >> 32))
AGREES(ARegisterLastsBetweenStatements, asm volatile(".reg .pred isOdd;");
       asm volatile("setp.ne.u32 isOdd, %0, 0;" ::"r"(a % 2));
       asm volatile("selp.u32 %0, %1, %2, isOdd;" : "=r"(d) : "r"(b), "r"(c)), a % 2 != 0 ? b : c)

__global__ void throughMemoryAndWarp(const uint2* in, unsigned* out, unsigned* total) {
  __shared__ unsigned staged[64];
  const auto place = static_cast<unsigned>(__cvta_generic_to_shared(&staged[threadIdx.x]));
  if (__isShared(staged) == 0 || __isShared(in) != 0 || threadIdx.x >= 64) asm volatile("exit;");
  uint2 pair;
  unsigned value = 0;
  asm volatile("ld.global.cg.v2.u32 {%0, %1}, [%2+8];" : "=r"(pair.x), "=r"(pair.y) : "l"(in + threadIdx.x));
  asm volatile("st.shared.u32 [%0], %1; bar.sync 0;" ::"r"(place), "r"(pair.x + pair.y) : "memory");
  asm volatile("ld.shared.u32 %0, [%1];"
               : "=r"(value)
               : "r"(place + 4 * ((threadIdx.x ^ 32) - threadIdx.x))
               : "memory");
  asm volatile("{ .reg .pred p; .reg .u32 t; shfl.sync.up.b32 t|p, %0, 1, 0, -1; @p add.u32 %0, %0, t; }"
               : "+r"(value));
  asm volatile("{ .reg .u32 m; mov.u32 m, %%lanemask_lt; popc.b32 m, m; red.global.add.u32 [%0], m; }" ::"l"(total)
               : "memory");
  out[threadIdx.x] = value;
}

TEST(Assembly, ReachesMemoryAndTheWarp) {
  const DeviceArray<uint2> in(tabulate(65, [](int index) { return make_uint2(index, 1000); }));
  const DeviceArray<unsigned> out(96);
  const DeviceArray<unsigned> total(1);
  throughMemoryAndWarp<<<1, 96>>>(in, out, total);
  const auto loaded = [](int thread) -> unsigned { return (thread ^ 32) + 1001; };
  EXPECT_EQ(out.read(), tabulate(96, [&](int thread) {
              return thread >= 64 ? 0 : loaded(thread) + (thread % 32 != 0 ? loaded(thread - 1) : 0);
            }));
  EXPECT_EQ(total.read()[0], 31U * 32);
}

__global__ void copyAsynchronously(const uint2* in, uint2* out) {
  __shared__ uint2 staged[3];
  const auto place = [&](int index) { return static_cast<unsigned>(__cvta_generic_to_shared(&staged[index])); };
  asm volatile("cp.async.ca.shared.global [%0], [%1], 8, 4;" ::"r"(place(0)), "l"(in) : "memory");
  for (int skips = 0; skips < 2; ++skips) {
    asm volatile(
        "{ .reg .pred p; setp.ne.u32 p, %2, 0; cp.async.ca.shared.global [%0], [%1], 8, p; }" ::"r"(place(1 + skips)),
        "l"(in), "r"(skips)
        : "memory");
  }
  asm volatile("cp.async.wait_all;" ::: "memory");
  for (int index = 0; index < 3; ++index) out[index] = staged[index];
}

TEST(Assembly, AnAsynchronousCopyFillsWhatItDoesNotReadWithZeros) {
  const DeviceArray<uint2> in(1, make_uint2(5, 6));
  const DeviceArray<uint2> out(3, make_uint2(9, 9));
  copyAsynchronously<<<1, 1>>>(in, out);
  using testing::FieldsAre;
  EXPECT_THAT(out.read(), testing::ElementsAre(FieldsAre(5, 0), FieldsAre(5, 6), FieldsAre(0, 0)));
}

__device__ uint64_t globalTimer() {
  uint64_t time = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  return time;
}

DEVICE_FUNCTION(Timer, int, uint64_t, globalTimer() + x);

TEST(Assembly, TheGlobalTimerMovesOnBetweenKernels) {
  const uint64_t first = Timer::of({0})[0];
  EXPECT_GT(Timer::of({0})[0], first);
}

}  // namespace
