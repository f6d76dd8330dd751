// The benchmark's kernels: one text for CUDA, HIP and OpenCL. Each has the parameters (a, b, out, size).

#ifdef __OPENCL_VERSION__
#define KERNEL(NAME, A, OUT) kernel void NAME(global const A* a, global const float* b, global OUT* out, int size)
#define SHARED local
#define BARRIER barrier(CLK_LOCAL_MEM_FENCE)
#define LOCAL_X get_local_id(0)
#define LOCAL_Y get_local_id(1)
#define GROUP_X get_group_id(0)
#define GLOBAL_X get_global_id(0)
#define GLOBAL_Y get_global_id(1)
#define atomicAdd atomic_add
#define expf exp
#define fabsf fabs
#define logf log
#define rsqrtf rsqrt
#define sqrtf sqrt
#else
#define KERNEL(NAME, A, OUT) extern "C" __global__ void NAME(const A* a, [[maybe_unused]] const float* b, OUT* out, [[maybe_unused]] int size)
#define SHARED __shared__
#define BARRIER __syncthreads()
#define LOCAL_X threadIdx.x
#define LOCAL_Y threadIdx.y
#define GROUP_X blockIdx.x
#define GLOBAL_X (blockIdx.x * blockDim.x + threadIdx.x)
#define GLOBAL_Y (blockIdx.y * blockDim.y + threadIdx.y)
#endif

#ifdef __HIP__
#define SHUFFLE_DOWN(value, distance) __shfl_down(value, distance, 32)
#define TEXTURE hipTextureObject_t
#else
#define SHUFFLE_DOWN(value, distance) __shfl_down_sync(~0u, value, distance)
#define TEXTURE cudaTextureObject_t
#endif

KERNEL(empty, float, float) {
  (void)a;
  (void)out;
}

KERNEL(saxpy, float, float) {
  const int i = GLOBAL_X;
  if (i < size) out[i] = 2.0f * a[i] + b[i];
}

KERNEL(matrix_product, float, float) {
  SHARED float left[16][16];
  SHARED float right[16][16];
  const int x = LOCAL_X;
  const int y = LOCAL_Y;
  const int column = GLOBAL_X;
  const int row = GLOBAL_Y;
  float sum = 0.0f;
  for (int start = 0; start < size; start += 16) {
    left[y][x] = a[row * size + start + x];
    right[y][x] = b[(start + y) * size + column];
    BARRIER;
    for (int k = 0; k < 16; ++k) sum += left[y][k] * right[k][x];
    BARRIER;
  }
  out[row * size + column] = sum;
}

KERNEL(n_body, float4, float4) {
  SHARED float4 tile[256];
  const int i = GLOBAL_X;
  const float4 body = a[i];
  float4 force = {0.0f, 0.0f, 0.0f, 0.0f};
  for (int start = 0; start < size; start += 256) {
    tile[LOCAL_X] = a[start + LOCAL_X];
    BARRIER;
    for (int j = 0; j < 256; ++j) {  // NOLINT(modernize-loop-convert): OpenCL C has no other loop
      const float x = tile[j].x - body.x;
      const float y = tile[j].y - body.y;
      const float z = tile[j].z - body.z;
      const float inverse = rsqrtf(x * x + y * y + z * z + 1.0f);
      const float pull = tile[j].w * inverse * inverse * inverse;
      force.x += x * pull;
      force.y += y * pull;
      force.z += z * pull;
    }
    BARRIER;
  }
  out[i] = force;
}

KERNEL(mandelbrot, float, float) {
  const int column = GLOBAL_X;
  const int row = GLOBAL_Y;
  const float real = a[column];
  const float imaginary = b[row];
  float x = 0.0f;
  float y = 0.0f;
  int steps = 0;
  while (steps < 256 && x * x + y * y <= 4.0f) {
    const float next = x * x - y * y + real;
    y = 2.0f * x * y + imaginary;
    x = next;
    ++steps;
  }
  out[row * size + column] = (float)steps;
}

KERNEL(convolution, float, float) {
  const int column = GLOBAL_X;
  const int row = GLOBAL_Y;
  float sum = 0.0f;
  for (int y = -3; y <= 3; ++y) {
    for (int x = -3; x <= 3; ++x)
      sum += b[(y + 3) * 7 + x + 3] * a[min(max(row + y, 0), size - 1) * size + min(max(column + x, 0), size - 1)];
  }
  out[row * size + column] = sum;
}

// Each block sums 1024 values.
KERNEL(reduction, float, float) {
  const int t = LOCAL_X;
  float sum = 0.0f;
  for (int i = 0; i < 4; ++i) sum += a[GROUP_X * 1024 + i * 256 + t];
#ifdef __OPENCL_VERSION__
  // Debian's PoCL has no shuffles.
  SHARED float sums[256];
  sums[t] = sum;
  BARRIER;
  if (t < 32) {
    for (int i = 32; i < 256; i += 32) sum += sums[t + i];
    sums[t] = sum;
  }
  BARRIER;
  if (t == 0) {
    for (int i = 1; i < 32; ++i) sum += sums[i];
    out[GROUP_X] = sum;
  }
#else
  SHARED float sums[8];
  for (int distance = 16; distance > 0; distance /= 2) sum += SHUFFLE_DOWN(sum, distance);
  if (t % 32 == 0) sums[t / 32] = sum;
  BARRIER;
  if (t < 32) {
    sum = t < 8 ? sums[t] : 0.0f;
    for (int distance = 4; distance > 0; distance /= 2) sum += SHUFFLE_DOWN(sum, distance);
    if (t == 0) out[GROUP_X] = sum;
  }
#endif
}

// Hillis and Steele's, within each block.
KERNEL(scan, float, float) {
  SHARED float sums[2][256];
  const int t = LOCAL_X;
  int current = 0;
  sums[0][t] = a[GLOBAL_X];
  for (int distance = 1; distance < 256; distance *= 2) {
    BARRIER;
    float sum = sums[current][t];
    if (t >= distance) sum += sums[current][t - distance];
    current = 1 - current;
    sums[current][t] = sum;
  }
  out[GLOBAL_X] = sums[current][t];
}

// Each block counts 16384 values.
KERNEL(histogram, float, int) {
  SHARED int counts[256];
  const int t = LOCAL_X;
  counts[t] = 0;
  BARRIER;
  for (int i = t; i < 16384; i += 256) atomicAdd(&counts[(int)a[GROUP_X * 16384 + i]], 1);
  BARRIER;
  atomicAdd(&out[t], counts[t]);
}

#ifndef __OPENCL_VERSION__
__device__
#endif
static float normal(float d) {
  const float k = 1.0f / (1.0f + 0.2316419f * fabsf(d));
  const float tail = 0.39894228f * expf(-0.5f * d * d) * k *
      (0.31938153f + k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f))));
  return d > 0.0f ? 1.0f - tail : tail;
}

// The price of a call at 10, from the stock's price and the years left.
KERNEL(black_scholes, float, float) {
  const int i = GLOBAL_X;
  if (i >= size) return;
  const float spread = 0.3f * sqrtf(b[i]);
  const float d = (logf(a[i] * 0.1f) + 0.065f * b[i]) / spread;
  out[i] = a[i] * normal(d) - 10.0f * expf(-0.02f * b[i]) * normal(d - spread);
}

#ifdef __OPENCL_VERSION__
// PoCL's own sampler is several times as slow as this.
KERNEL(texture_warp, float, float) {
  const int column = GLOBAL_X;
  const int row = GLOBAL_Y;
  const float x = 0.875f * column + 0.125f * row - 0.5f;
  const float y = 0.875f * row - 0.125f * column - 0.5f;
  const int left = clamp((int)floor(x), 0, size - 1), right = clamp((int)floor(x) + 1, 0, size - 1);
  const int top = clamp((int)floor(y), 0, size - 1) * size, bottom = clamp((int)floor(y) + 1, 0, size - 1) * size;
  out[row * size + column] = mix(mix(a[top + left], a[top + right], x - floor(x)),
                                 mix(a[bottom + left], a[bottom + right], x - floor(x)), y - floor(y));
}
#elif !defined(WITHOUT_TEXTURES)
extern "C" __global__ void texture_warp(TEXTURE a, const float*, float* out, int size) {
  const int column = GLOBAL_X;
  const int row = GLOBAL_Y;
  out[row * size + column] = tex2D<float>(a, 0.875f * column + 0.125f * row, 0.875f * row - 0.125f * column);
}
#endif
