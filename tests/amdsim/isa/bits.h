// Bit operations that the scalar and the vector unit share.
#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

namespace vernier::amdsim {

template <typename T>
inline constexpr unsigned kBitsOf = sizeof(T) * 8;

/// The counts below are -1 where there is no such bit.
template <typename T>
int32_t leadingZeros(T value) {
  return value != 0 ? std::countl_zero(value) : -1;
}

template <typename T>
int32_t trailingZeros(T value) {
  return value != 0 ? std::countr_zero(value) : -1;
}

template <typename T>
int32_t leadingSignBits(T value) {
  return leadingZeros<std::make_unsigned_t<T>>(value < 0 ? ~value : value);
}

template <typename T>
T reversedBits(T value) {
  T result = 0;
  for (unsigned bit = 0; bit < kBitsOf<T>; ++bit) result = result << 1 | (value >> bit & 1);
  return result;
}

/// Sign-extended if T is signed.
template <typename T>
T bitField(T value, unsigned first, unsigned count) {
  if (count == 0) return 0;
  const T shifted = value >> first;
  const unsigned unused = count < kBitsOf<T> ? kBitsOf<T> - count : 0;
  return static_cast<T>(shifted << unused) >> unused;
}

template <typename T>
T bitFieldMask(uint32_t count, uint32_t first) {
  return ((T{1} << count % kBitsOf<T>)-1) << first % kBitsOf<T>;
}

template <typename T>
T highProduct(T left, T right) {
  using Wide = std::conditional_t<std::is_signed_v<T>, int64_t, uint64_t>;
  return static_cast<T>(Wide{left} * right >> 32);
}

}  // namespace vernier::amdsim
