// CUDA's integer intrinsics, under the names that clang's headers call.

#include "compiler/devicelib/primitives.h"

namespace {

int32_t low24(int32_t value) { return static_cast<int32_t>(static_cast<uint32_t>(value) << 8) >> 8; }

template <typename T>
uint32_t distance(T a, T b) {
  return a > b ? static_cast<uint32_t>(a) - static_cast<uint32_t>(b)
               : static_cast<uint32_t>(b) - static_cast<uint32_t>(a);
}

}  // namespace

#define MIN_MAX(PREFIX, T)                                                          \
  EXPORT T __nv_##PREFIX##min(T a, T b) { return __builtin_elementwise_min(a, b); } \
  EXPORT T __nv_##PREFIX##max(T a, T b) { return __builtin_elementwise_max(a, b); }
MIN_MAX(, int32_t)
MIN_MAX(u, uint32_t)
MIN_MAX(ll, int64_t)
MIN_MAX(ull, uint64_t)

EXPORT int32_t __nv_abs(int32_t x) { return __builtin_elementwise_abs(x); }
EXPORT int64_t __nv_llabs(int64_t x) { return __builtin_elementwise_abs(x); }

EXPORT uint32_t __nv_brev(uint32_t x) { return __builtin_bitreverse32(x); }
EXPORT uint64_t __nv_brevll(uint64_t x) { return __builtin_bitreverse64(x); }
EXPORT int32_t __nv_clz(uint32_t x) { return __builtin_clzg(x, 32); }
EXPORT int32_t __nv_clzll(uint64_t x) { return __builtin_clzg(x, 64); }
EXPORT int32_t __nv_ffs(uint32_t x) { return __builtin_ctzg(x, -1) + 1; }
EXPORT int32_t __nv_ffsll(uint64_t x) { return __builtin_ctzg(x, -1) + 1; }
EXPORT int32_t __nv_popc(uint32_t x) { return __builtin_popcountg(x); }
EXPORT int32_t __nv_popcll(uint64_t x) { return __builtin_popcountg(x); }

EXPORT uint32_t __nv_byte_perm(uint32_t low, uint32_t high, uint32_t selectors) {
  const uint64_t bytes = uint64_t{high} << 32 | low;
  const auto pick = [=](int place) {
    return static_cast<uint32_t>(bytes >> (selectors >> 4 * place & 7) * 8 & 0xff) << 8 * place;
  };
  return pick(0) | pick(1) | pick(2) | pick(3);
}

EXPORT uint32_t __nv_mul24(int32_t a, int32_t b) {
  return static_cast<uint32_t>(low24(a)) * static_cast<uint32_t>(low24(b));
}
EXPORT uint32_t __nv_umul24(uint32_t a, uint32_t b) { return (a & 0xffffff) * (b & 0xffffff); }
EXPORT int32_t __nv_mulhi(int32_t a, int32_t b) { return static_cast<int32_t>(int64_t{a} * b >> 32); }
EXPORT uint32_t __nv_umulhi(uint32_t a, uint32_t b) { return static_cast<uint32_t>(uint64_t{a} * b >> 32); }
EXPORT int64_t __nv_mul64hi(int64_t a, int64_t b) { return static_cast<int64_t>(__int128_t{a} * b >> 64); }
EXPORT uint64_t __nv_umul64hi(uint64_t a, uint64_t b) { return static_cast<uint64_t>(__uint128_t{a} * b >> 64); }

EXPORT int32_t __nv_hadd(int32_t a, int32_t b) { return (a & b) + ((a ^ b) >> 1); }
EXPORT int32_t __nv_rhadd(int32_t a, int32_t b) { return (a | b) - ((a ^ b) >> 1); }
EXPORT uint32_t __nv_uhadd(uint32_t a, uint32_t b) { return (a & b) + ((a ^ b) >> 1); }
EXPORT uint32_t __nv_urhadd(uint32_t a, uint32_t b) { return (a | b) - ((a ^ b) >> 1); }
EXPORT uint32_t __nv_sad(int32_t a, int32_t b, uint32_t sum) { return sum + distance(a, b); }
EXPORT uint32_t __nv_usad(uint32_t a, uint32_t b, uint32_t sum) { return sum + distance(a, b); }

/// PTX's fns: the place of the set bit that is `offset` away, counting from `base`, or -1.
EXPORT uint32_t __vernier_find_nth_set(uint32_t mask, uint32_t base, int32_t offset) {
  if (offset == 0) return (mask >> base & 1) != 0 ? base : ~0U;
  uint32_t ahead = offset > 0 ? mask & ~0U << base : __builtin_bitreverse32(mask) & ~0U << (31 - base);
  uint32_t skipped = __builtin_elementwise_abs(offset) - 1;
  if (skipped >= static_cast<uint32_t>(__builtin_popcount(ahead))) return ~0U;
  uint32_t place = 0;
#pragma unroll
  for (uint32_t width = 16; width > 0; width /= 2) {
    const uint32_t below = __builtin_popcount(ahead & ((1U << width) - 1));
    const uint32_t step = skipped >= below ? width : 0;
    skipped -= step != 0 ? below : 0;
    ahead >>= step;
    place += step;
  }
  return offset > 0 ? place : 31 - place;
}
