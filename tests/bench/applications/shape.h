// How a kernel is described, so that CUDA and OpenMP can both run its text.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <random>
#include <type_traits>
#include <vector>

#ifdef __CUDACC__
#define KERNEL_CODE __host__ __device__
#else
#define KERNEL_CODE
#endif

namespace vernier::bench {

/// How CUDA's threads find their items. OpenMP has plain loops, with x innermost except for `Columns`.
enum class Indexing : uint8_t { Line, BlockEach, GridStride, Plane, Columns, Volume };

struct Extent {
  int x = 1, y = 1, z = 1;

  constexpr size_t count() const { return size_t{1} * x * y * z; }
};

struct Shape {
  const char* name;
  Indexing indexing;
  Extent items;
  Extent block;
  /// How many elements of input and of output there are for each item.
  int inputsEach = 1, outputsEach = 1;
};

/// A kernel derives from this, and adds `kShape` and `run(in, table, out, size, x[, y[, z]])`. The size is that of x.
template <typename InType, typename OutType = InType>
struct Kernel {
  using In = InType;
  using Out = OutType;

  static std::vector<int> table() { return {0}; }
};

/// Reals are between 0 and 1, and integers take any value.
template <typename K>
std::vector<typename K::In> inputOf() {
  using In = K::In;
  std::vector<In> input(K::kShape.items.count() * K::kShape.inputsEach);
  std::minstd_rand random(1);
  for (In& element : input) {
    const auto bits = static_cast<uint32_t>(random() >> 7);
    element = std::is_floating_point_v<In> ? static_cast<In>(bits / 0x1p24) : static_cast<In>(bits);
  }
  return input;
}

template <typename K>
std::vector<typename K::Out> emptyOutputOf() {
  return std::vector<typename K::Out>(K::kShape.items.count() * K::kShape.outputsEach);
}

/// Read from a volatile, so that no compiler knows the sizes, as none would in a real program.
template <typename K>
Extent itemsOf() {
  const volatile int zero = 0;
  return {K::kShape.items.x + zero, K::kShape.items.y + zero, K::kShape.items.z + zero};
}

}  // namespace vernier::bench
