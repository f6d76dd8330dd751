// The kernels of kernels.inc, vectorised by hand: the same algorithms, with loops where a block has threads.
// A call does one part of the work: a block of a one-dimensional grid, or a row of blocks.

#define KERNEL(NAME, OUT) export void NAME(uniform const float a[], uniform const float b[], uniform OUT out[], uniform int size, uniform int part)
#define FOR_EACH_ROW for (uniform int row = part * 16; row < part * 16 + 16; ++row)

KERNEL(saxpy, float) {
  foreach (i = part * 256 ... min(size, part * 256 + 256)) out[i] = 2.0f * a[i] + b[i];
}

KERNEL(matrix_product, float) {
  uniform float left[16][16], right[16][16], sums[16][16];
  for (uniform int first = 0; first < size; first += 16) {
    foreach (y = 0 ... 16, x = 0 ... 16) sums[y][x] = 0;
    for (uniform int start = 0; start < size; start += 16) {
      for (uniform int y = 0; y < 16; ++y) {
        foreach (x = 0 ... 16) {
          left[y][x] = a[(part * 16 + y) * size + start + x];
          right[y][x] = b[(start + y) * size + first + x];
        }
      }
      for (uniform int y = 0; y < 16; ++y) {
        foreach (x = 0 ... 16) {
          float sum = sums[y][x];
          for (uniform int k = 0; k < 16; ++k) sum += left[y][k] * right[k][x];
          sums[y][x] = sum;
        }
      }
    }
    for (uniform int y = 0; y < 16; ++y) {
      foreach (x = 0 ... 16) out[(part * 16 + y) * size + first + x] = sums[y][x];
    }
  }
}

KERNEL(n_body, float) {
  for (uniform int i = part * 256; i < part * 256 + 256; i += programCount) {
    float bodyX, bodyY, bodyZ, mass, forceX = 0, forceY = 0, forceZ = 0;
    aos_to_soa4((uniform float* uniform)&a[4 * i], &bodyX, &bodyY, &bodyZ, &mass);
    for (uniform int j = 0; j < size; ++j) {
      const float x = a[4 * j] - bodyX, y = a[4 * j + 1] - bodyY, z = a[4 * j + 2] - bodyZ;
      const float inverse = rsqrt(x * x + y * y + z * z + 1.0f);
      const float pull = a[4 * j + 3] * inverse * inverse * inverse;
      forceX += x * pull;
      forceY += y * pull;
      forceZ += z * pull;
    }
    soa_to_aos4(forceX, forceY, forceZ, 0.0f, &out[4 * i]);
  }
}

KERNEL(mandelbrot, float) {
  FOR_EACH_ROW foreach (column = 0 ... size) {
    const float real = a[column];
    float x = 0, y = 0;
    int steps = 0;
    for (; steps < 256; ++steps) {
      if (x * x + y * y > 4.0f) break;
      // The values of a finished lane do not matter.
      unmasked {
        const float next = x * x - y * y + real;
        y = 2.0f * x * y + b[row];
        x = next;
      }
    }
    out[row * size + column] = steps;
  }
}

KERNEL(convolution, float) {
  FOR_EACH_ROW for (uniform int first = 0; first < size; first += programCount) {
    const uniform bool isInside = first >= 3 && first + programCount + 3 <= size;
    float sum = 0;
    for (uniform int y = -3; y <= 3; ++y) {
      const uniform float* uniform line = a + clamp(row + y, 0, size - 1) * size;
      if (isInside) {
        for (uniform int x = -3; x <= 3; ++x) sum += b[(y + 3) * 7 + x + 3] * line[first + x + programIndex];
      } else {
        for (uniform int x = -3; x <= 3; ++x) sum += b[(y + 3) * 7 + x + 3] * line[clamp(first + x + programIndex, 0, size - 1)];
      }
    }
    out[row * size + first + programIndex] = sum;
  }
}

KERNEL(reduction, float) {
  float sum = 0;
  foreach (i = 0 ... 1024) sum += a[part * 1024 + i];
  out[part] = reduce_add(sum);
}

KERNEL(scan, float) {
  uniform float sums[2][256];
  uniform int current = 0;
  foreach (t = 0 ... 256) sums[0][t] = a[part * 256 + t];
  for (uniform int distance = 1; distance < 256; distance *= 2) {
    foreach (t = 0 ... 256) {
      float sum = sums[current][t];
      if (t >= distance) sum += sums[current][t - distance];
      sums[1 - current][t] = sum;
    }
    current = 1 - current;
  }
  foreach (t = 0 ... 256) out[part * 256 + t] = sums[current][t];
}

KERNEL(histogram, int) {
  uniform int counts[256];
  foreach (t = 0 ... 256) counts[t] = 0;
  for (uniform int i = 0; i < 16384; ++i) ++counts[(uniform int)a[part * 16384 + i]];
  for (uniform int t = 0; t < 256; ++t) atomic_add_global(&out[t], counts[t]);
}

static inline float normal(float d) {
  const float k = 1.0f / (1.0f + 0.2316419f * abs(d));
  const float tail = 0.39894228f * exp(-0.5f * d * d) * k *
      (0.31938153f + k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f))));
  return d > 0.0f ? 1.0f - tail : tail;
}

KERNEL(black_scholes, float) {
  foreach (i = part * 256 ... min(size, part * 256 + 256)) {
    const float spread = 0.3f * sqrt(b[i]);
    const float d = (log(a[i] * 0.1f) + 0.065f * b[i]) / spread;
    out[i] = a[i] * normal(d) - 10.0f * exp(-0.02f * b[i]) * normal(d - spread);
  }
}

static inline float mix(float from, float to, float weight) { return from + (to - from) * weight; }

KERNEL(texture_warp, float) {
  FOR_EACH_ROW foreach (column = 0 ... size) {
    const float x = 0.875f * column + 0.125f * row - 0.5f;
    const float y = 0.875f * row - 0.125f * column - 0.5f;
    const int left = clamp((int)floor(x), 0, size - 1), right = clamp((int)floor(x) + 1, 0, size - 1);
    const int top = clamp((int)floor(y), 0, size - 1) * size, bottom = clamp((int)floor(y) + 1, 0, size - 1) * size;
    out[row * size + column] = mix(mix(a[top + left], a[top + right], x - floor(x)),
                                   mix(a[bottom + left], a[bottom + right], x - floor(x)), y - floor(y));
  }
}
