#include "tests/bench/workloads.h"

#include <random>

namespace vernier::bench {
namespace {

/// Small whole numbers, so that sums are exact in any order.
std::vector<float> randomValues(size_t count, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<float> values(count);
  for (float& value : values) value = static_cast<float>(random() % 16);
  return values;
}

std::vector<float> evenSteps(int count, float from, float to) {
  std::vector<float> values(count);
  for (int i = 0; i < count; ++i) values[i] = from + (to - from) * static_cast<float>(i) / static_cast<float>(count);
  return values;
}

float saxpy(const Workload& work, size_t index) { return 2 * work.a[index] + work.b[index]; }

float mandelbrot(const Workload& work, size_t index) {
  float x = 0;
  float y = 0;
  int steps = 0;
  for (; steps < 256 && x * x + y * y <= 4; ++steps) {
    const float next = x * x - y * y + work.a[index % work.size];
    y = 2 * x * y + work.b[index / work.size];
    x = next;
  }
  return static_cast<float>(steps);
}

float matrixProduct(const Workload& work, size_t index) {
  const size_t size = work.size;
  float sum = 0;
  for (size_t k = 0; k < size; ++k) sum += work.a[index / size * size + k] * work.b[k * size + index % size];
  return sum;
}

}  // namespace

std::vector<Workload> workloads() {
  constexpr int kLong = 1 << 24;
  constexpr int kSide = 1024;
  constexpr size_t kSquare = size_t{kSide} * kSide;
  return {
      {"saxpy", kLong, {kLong, 1}, {256, 1}, randomValues(kLong, 1), randomValues(kLong, 2), kLong, saxpy},
      {"mandelbrot",
       kSide,
       {kSide, kSide},
       {16, 16},
       evenSteps(kSide, -2, 1),
       evenSteps(kSide, -1.5F, 1.5F),
       kSquare,
       mandelbrot,
       0.005},
      {"matrix_product",
       kSide,
       {kSide, kSide},
       {16, 16},
       randomValues(kSquare, 3),
       randomValues(kSquare, 4),
       kSquare,
       matrixProduct},
  };
}

}  // namespace vernier::bench
