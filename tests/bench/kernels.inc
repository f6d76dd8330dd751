// One text for both compilers. The includer defines KERNELS and the capitalised words.
KERNELS(
KERNEL void saxpy(GLOBAL const float* a, GLOBAL const float* b, GLOBAL float* out, int size) {
  const int i = GLOBAL_X;
  if (i < size) out[i] = 2.0f * a[i] + b[i];
}

KERNEL void mandelbrot(GLOBAL const float* a, GLOBAL const float* b, GLOBAL float* out, int size) {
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

KERNEL void matrix_product(GLOBAL const float* a, GLOBAL const float* b, GLOBAL float* out, int size) {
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
)
