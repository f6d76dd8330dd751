#pragma once

#include <cstdint>

namespace vernier {

constexpr uint64_t divideRoundingUp(uint64_t value, uint64_t divisor) {
  return value / divisor + (value % divisor != 0 ? 1 : 0);
}

constexpr uint64_t roundUp(uint64_t value, uint64_t multiple) { return divideRoundingUp(value, multiple) * multiple; }

/// Whether [offset, offset + length) lies inside [0, limit), with no overflow on the way.
constexpr bool fitsWithin(uint64_t offset, uint64_t length, uint64_t limit) {
  return offset <= limit && length <= limit - offset;
}

}  // namespace vernier
