#include <utility>

#include "../common/check.h"
#include "simulation.h"

namespace {

struct Field {
  __device__ int cell(int x, int y) const { return y * width + x; }
  /// The outermost cells never change, so every cell that does has all its neighbours.
  __device__ bool isInterior(int x, int y) const { return x > 0 && y > 0 && x < width - 1 && y < height - 1; }

  float* u;
  float* v;
  int width;
  int height;
};

Field fieldOf(float* planes, int width, int height) {
  return {planes, planes + size_t{1} * width * height, width, height};
}

constexpr dim3 kBlock(64, 4);

dim3 gridFor(int width, int height) { return {(width + kBlock.x - 1) / kBlock.x, (height + kBlock.y - 1) / kBlock.y}; }

__device__ int2 position() {
  return make_int2(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y);
}

__device__ float noise(int x, int y) {
  unsigned bits = (x * 0x9e3779b1U) ^ (y * 0x85ebca77U);
  bits = (bits ^ bits >> 15) * 0x2c1b3c6dU;
  bits = (bits ^ bits >> 13) * 0x297a2d39U;
  return static_cast<float>(bits >> 8) * 0x1p-24F;
}

__global__ void seed(Field field) {
  const auto [x, y] = position();
  if (x >= field.width || y >= field.height) return;
  const bool seeded = field.isInterior(x, y) && noise(x / 7, y / 7) < 0.035F;
  field.u[field.cell(x, y)] = seeded ? 0.5F : 1;
  field.v[field.cell(x, y)] = seeded ? 0.3F + 0.2F * noise(x, y) : 0;
}

__global__ void addDrop(Field field, float centreX, float centreY) {
  const auto [x, y] = position();
  if (field.isInterior(x, y) && hypotf(x - centreX, y - centreY) < 12) field.v[field.cell(x, y)] = 0.5F;
}

__device__ float laplacian(const float* centre, int width) {
  const float sides = centre[-1] + centre[1] + centre[-width] + centre[width];
  const float corners = centre[-width - 1] + centre[-width + 1] + centre[width - 1] + centre[width + 1];
  return 0.2F * sides + 0.05F * corners - *centre;
}

__global__ void react(Field from, Field to) {
  const auto [x, y] = position();
  if (!from.isInterior(x, y)) return;
  // The rates change outwards from the middle, and the pattern with them: from holes through mazes to spots.
  const float across = (x - 0.5F * from.width) / from.width;
  const float down = (y - 0.5F * from.height) / from.height;
  const float distance = 1.4F * sqrtf(across * across + down * down);
  const float feed = 0.040F - 0.008F * distance;
  const float kill = 0.0578F + 0.0068F * distance;

  const int cell = from.cell(x, y);
  const float u = from.u[cell];
  const float v = from.v[cell];
  const float reaction = u * v * v;
  const float nextU = u + laplacian(from.u + cell, from.width) - reaction + feed * (1 - u);
  const float nextV = v + 0.5F * laplacian(from.v + cell, from.width) + reaction - (feed + kill) * v;
  to.u[cell] = nextU;
  // A trace that dwindles into the subnormal range would be slow to compute with.
  to.v[cell] = nextV > 1e-10F ? nextV : 0;
}

__device__ unsigned char toByte(float value) { return static_cast<unsigned char>(255 * __saturatef(value)); }

/// Lights the second chemical as if it were a glossy relief.
__global__ void shade(Field field, cudaSurfaceObject_t picture) {
  const auto [x, y] = position();
  if (x >= field.width || y >= field.height) return;
  const float* v = field.v + field.cell(x, y);
  const bool interior = field.isInterior(x, y);
  const float slopeX = interior ? 9 * (v[1] - v[-1]) : 0;
  const float slopeY = interior ? 9 * (v[field.width] - v[-field.width]) : 0;
  const float facing =
      __saturatef((0.45F * slopeX - 0.45F * slopeY + 0.77F) * rsqrtf(slopeX * slopeX + slopeY * slopeY + 1));
  float gloss = facing;
  for (int i = 0; i < 5; ++i) gloss *= gloss;

  const float height = __saturatef((*v - 0.08F) * 5);
  const float body = height * height * (3 - 2 * height) * (0.25F + 0.9F * facing);
  const float warmth = (x + 0.6F * y) / (field.width + 0.6F * field.height);
  const float shine = 0.45F * gloss * height;
  const uchar4 colour =
      make_uchar4(toByte(0.02F + body * (1.5F * warmth - 0.15F) + shine),
                  toByte(0.03F + body * (0.78F - 1.5F * warmth * (1 - warmth) - 0.1F * warmth) + shine),
                  toByte(0.09F + body * (0.95F - 0.85F * warmth * warmth) + shine), 255);
  surf2Dwrite(colour, picture, x * sizeof(uchar4), y);
}

}  // namespace

Simulation::Simulation(int width, int height) : width_(width), height_(height) {
  for (float** planes : {&current_, &next_}) {
    check(cudaMalloc(planes, 2 * sizeof(float) * width * height));
    seed<<<gridFor(width, height), kBlock>>>(fieldOf(*planes, width, height));
  }
  check(cudaGetLastError());
}

Simulation::~Simulation() {
  cudaFree(current_);
  cudaFree(next_);
}

void Simulation::advance(int steps) {
  for (int step = 0; step < steps; ++step) {
    react<<<gridFor(width_, height_), kBlock>>>(fieldOf(current_, width_, height_), fieldOf(next_, width_, height_));
    std::swap(current_, next_);
  }
  check(cudaGetLastError());
}

void Simulation::drop(float x, float y) {
  addDrop<<<gridFor(width_, height_), kBlock>>>(fieldOf(current_, width_, height_), x, y);
  check(cudaGetLastError());
}

void Simulation::draw(cudaSurfaceObject_t picture) const {
  shade<<<gridFor(width_, height_), kBlock>>>(fieldOf(current_, width_, height_), picture);
  check(cudaGetLastError());
}
