// Kernels over images and grids.
#pragma once

#include <cmath>

#include "tests/bench/applications/shape.h"

namespace vernier::bench {

struct WrappedDoubles : Kernel<double> {
  static constexpr Shape kShape{"wrapped_doubles", Indexing::Plane, {1000, 1000}, {8, 8}};
  static KERNEL_CODE void run(const In* in, const int* /*table*/, Out* out, int size, int x, int y) {
    const int left = (x + size - 1) % size, right = (x + 1) % size, up = (y + size - 1) % size, down = (y + 1) % size;
    const double here = in[y * size + x];
    const double around = in[y * size + left] + in[y * size + right] + in[up * size + x] + in[down * size + x];
    out[y * size + x] = here + 0.1 * (around - 4 * here) + 0.01 * here * (1 - here * here);
  }
};

struct ThreeBytePixels : Kernel<uint8_t> {
  static constexpr Shape kShape{"three_byte_pixels", Indexing::Plane, {1920, 1080}, {16, 16}, 3, 3};
  static KERNEL_CODE uint8_t limit(int value) { return value > 255 ? 255 : value; }
  static KERNEL_CODE void run(const In* in, const int* /*table*/, Out* out, int size, int x, int y) {
    const int at = (y * size + x) * 3;
    const int red = in[at], green = in[at + 1], blue = in[at + 2];
    out[at] = limit((101 * red + 197 * green + 48 * blue) >> 8);
    out[at + 1] = limit((89 * red + 176 * green + 43 * blue) >> 8);
    out[at + 2] = limit((70 * red + 137 * green + 34 * blue) >> 8);
  }
};

struct ColumnMajor : Kernel<float> {
  static constexpr Shape kShape{"column_major", Indexing::Columns, {1200, 1200}, {16, 16}};
  static KERNEL_CODE void run(const In* in, const int* /*table*/, Out* out, int size, int x, int y) {
    if (x == 0 || y == 0 || x == size - 1 || y == size - 1) return;
    const int at = x * size + y;
    out[at] = 0.25F * (in[at - 1] + in[at + 1] + in[at - size] + in[at + size]);
  }
};

struct Transpose : Kernel<float> {
  static constexpr Shape kShape{"transpose", Indexing::Plane, {1200, 1200}, {32, 8}};
  static KERNEL_CODE void run(const In* in, const int* /*table*/, Out* out, int size, int x, int y) {
    out[x * size + y] = in[y * size + x];
  }
};

struct ClampedVolume : Kernel<float> {
  static constexpr Shape kShape{"clamped_volume", Indexing::Volume, {120, 120, 120}, {4, 4, 4}};
  static KERNEL_CODE int clamp(int index, int size) { return index < 0 ? 0 : index >= size ? size - 1 : index; }
  static KERNEL_CODE void run(const In* in, const int* /*table*/, Out* out, int size, int x, int y, int z) {
    const auto at = [=](int i, int j, int k) {
      return (clamp(k, size) * size + clamp(j, size)) * size + clamp(i, size);
    };
    out[at(x, y, z)] =
        0.4F * in[at(x, y, z)] + 0.1F * (in[at(x - 1, y, z)] + in[at(x + 1, y, z)] + in[at(x, y - 1, z)] +
                                         in[at(x, y + 1, z)] + in[at(x, y, z - 1)] + in[at(x, y, z + 1)]);
  }
};

struct MedianOfBytes : Kernel<uint8_t> {
  static constexpr Shape kShape{"median_of_bytes", Indexing::Plane, {400, 400}, {16, 16}};
  static KERNEL_CODE void run(const In* in, const int* /*table*/, Out* out, int size, int x, int y) {
    if (x == 0 || y == 0 || x == size - 1 || y == size - 1) return;
    uint8_t window[9];
    for (int count = 0; count < 9; ++count) {
      const uint8_t next = in[(y + count / 3 - 1) * size + x + count % 3 - 1];
      int place = count;
      for (; place > 0 && window[place - 1] > next; --place) window[place] = window[place - 1];
      window[place] = next;
    }
    out[y * size + x] = window[4];
  }
};

struct LatticeBoltzmann : Kernel<float> {
  static constexpr Shape kShape{"lattice_boltzmann", Indexing::Plane, {500, 500}, {64, 2}, 9, 9};
  static KERNEL_CODE void run(const In* in, const int* /*table*/, Out* out, int size, int x, int y) {
    float share[9], density = 0, flowX = 0, flowY = 0;
    for (int way = 0; way < 9; ++way) {
      const int stepX = way % 3 - 1, stepY = way / 3 - 1;
      const int fromX = x - stepX < 0 ? size - 1 : x - stepX == size ? 0 : x - stepX;
      const int fromY = y - stepY < 0 ? size - 1 : y - stepY == size ? 0 : y - stepY;
      share[way] = in[(way * size + fromY) * size + fromX];
      density += share[way];
      flowX += stepX * share[way];
      flowY += stepY * share[way];
    }
    flowX /= density;
    flowY /= density;
    for (int way = 0; way < 9; ++way) {
      const int stepX = way % 3 - 1, stepY = way / 3 - 1;
      const float weight = way == 4       ? 4.F / 9
                           : way % 2 == 1 ? 1.F / 9
                                          : 1.F / 36,
                  along = stepX * flowX + stepY * flowY;
      const float rest =
          weight * density * (1 + 3 * along + 4.5F * along * along - 1.5F * (flowX * flowX + flowY * flowY));
      out[(way * size + y) * size + x] = share[way] + 0.6F * (rest - share[way]);
    }
  }
};

struct PlainProduct : Kernel<float> {
  static constexpr Shape kShape{"plain_product", Indexing::Plane, {200, 200}, {16, 16}, 2};
  static KERNEL_CODE void run(const In* in, const int* /*table*/, Out* out, int size, int x, int y) {
    const float* right = in + size * size;
    out[y * size + x] = 0;
    for (int k = 0; k < size; ++k) out[y * size + x] += in[y * size + k] * right[k * size + x];
  }
};

}  // namespace vernier::bench
