// Where a direction meets a cube map.
#pragma once

#include <array>
#include <cmath>

namespace vernier::amdsim {

/// `across` and `down` run from minus to plus the size of `major`.
template <typename T>
struct OnCube {
  unsigned face;
  T across;
  T down;
  T major;
};

/// Among equal components z wins, and then y.
template <typename T>
OnCube<T> projectOnCube(T x, T y, T z) {
  if (std::abs(z) >= std::abs(x) && std::abs(z) >= std::abs(y)) return {z < 0 ? 5U : 4U, z < 0 ? -x : x, -y, z};
  if (std::abs(y) >= std::abs(x)) return {y < 0 ? 3U : 2U, x, y < 0 ? -z : z, y};
  return {x < 0 ? 1U : 0U, x < 0 ? z : -z, -y, x};
}

/// The reverse, for a `major` that is positive.
template <typename T>
std::array<T, 3> directionOf(const OnCube<T>& place) {
  const auto [face, across, down, major] = place;
  switch (face) {
    case 0: return {major, -down, -across};
    case 1: return {-major, -down, across};
    case 2: return {across, major, down};
    case 3: return {across, -major, -down};
    case 4: return {across, -down, major};
    default: return {-across, -down, -major};
  }
}

}  // namespace vernier::amdsim
