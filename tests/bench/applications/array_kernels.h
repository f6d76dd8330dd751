// Kernels over arrays of numbers and of records.
#pragma once

#include <cmath>

#include "tests/bench/applications/shape.h"

namespace vernier::bench {

struct BlocksOfOne : Kernel<float> {
  static constexpr Shape kShape{"blocks_of_one", Indexing::BlockEach, {1 << 20}, {1}, 2};
  static KERNEL_CODE void run(const In* in, const int* /*table*/, Out* out, int size, int i) {
    out[i] = in[i] * in[size + i] + 1;
  }
};

struct GridStride : Kernel<float> {
  static constexpr Shape kShape{"grid_stride", Indexing::GridStride, {3'000'000}, {256}};
  static KERNEL_CODE void run(const In* in, const int* /*table*/, Out* out, int /*size*/, int i) {
    const float centred = in[i] - 0.5F;
    out[i] = centred > 0 ? centred : 0.01F * centred;
  }
};

struct RowForEachThread : Kernel<float> {
  static constexpr Shape kShape{"row_for_each_thread", Indexing::Line, {1500}, {128}, 1501};
  static KERNEL_CODE void run(const In* in, const int* /*table*/, Out* out, int size, int i) {
    const float* vector = in + size * size;
    out[i] = 0;
    for (int j = 0; j < size; ++j) out[i] += in[i * size + j] * vector[j];
  }
};

struct ArrayOfStructs : Kernel<float> {
  struct Particle {
    float x, y, z, speedX, speedY, speedZ, mass;
  };
  static constexpr Shape kShape{"array_of_structs", Indexing::Line, {300'000}, {100}, 7, 7};
  static KERNEL_CODE void run(const In* in, const int* /*table*/, Out* out, int /*size*/, int i) {
    Particle particle = reinterpret_cast<const Particle*>(in)[i];
    const float squared = particle.x * particle.x + particle.y * particle.y + particle.z * particle.z + 0.1F;
    const float pull = 0.01F * particle.mass / (squared * sqrtf(squared));
    particle.x += 0.1F * (particle.speedX -= pull * particle.x);
    particle.y += 0.1F * (particle.speedY -= pull * particle.y);
    particle.z += 0.1F * (particle.speedZ -= pull * particle.z);
    reinterpret_cast<Particle*>(out)[i] = particle;
  }
};

struct NearestCentre : Kernel<float> {
  static constexpr int kFeatures = 8, kCentres = 16;
  static constexpr Shape kShape{"nearest_centre", Indexing::Line, {100'000}, {256}, kFeatures};
  static std::vector<int> table() { return {kFeatures, kCentres}; }
  static KERNEL_CODE void run(const In* in, const int* table, Out* out, int /*size*/, int i) {
    const int features = table[0], centres = table[1];
    float nearest = 1e9F;
    for (int centre = 0; centre < centres; ++centre) {
      float distance = 0;
      for (int k = 0; k < features; ++k) {
        const float apart = in[i * features + k] - in[centre * features + k];
        distance += apart * apart;
      }
      if (distance < nearest) nearest = distance;
    }
    out[i] = nearest;
  }
};

struct DoubleMath : Kernel<double> {
  static constexpr Shape kShape{"double_math", Indexing::Line, {200'000}, {128}};
  static KERNEL_CODE void run(const In* in, const int* /*table*/, Out* out, int /*size*/, int i) {
    out[i] = exp(-in[i]) * sin(6 * in[i]) + log(1 + in[i]) * sqrt(in[i]);
  }
};

struct Hashing : Kernel<uint64_t> {
  static constexpr Shape kShape{"hashing", Indexing::Line, {300'000}, {256}};
  static KERNEL_CODE void run(const In* in, const int* /*table*/, Out* out, int /*size*/, int i) {
    uint64_t hash = in[i];
    for (int round = 0; round < 16; ++round) {
      hash = (hash ^ hash >> 31) * 0x9e3779b97f4a7c15U + round;
      hash = hash << 23 | hash >> 41;
    }
    out[i] = hash;
  }
};

/// The table has the starts of a sparse matrix's rows, and then its columns. The input has its values, and then a
/// vector.
struct RaggedGather : Kernel<float> {
  static constexpr int kLongestRow = 23;
  static constexpr Shape kShape{"ragged_gather", Indexing::Line, {100'000}, {128}, kLongestRow + 1};
  static std::vector<int> table() {
    std::minstd_rand random(2);
    std::vector<int> table{0};
    for (int row = 0; row < kShape.items.x; ++row) table.push_back(table.back() + 1 + random() % kLongestRow);
    for (int left = table.back(); left > 0; --left) table.push_back(random() % kShape.items.x);
    return table;
  }
  static KERNEL_CODE void run(const In* in, const int* table, Out* out, int size, int i) {
    const int* columns = table + size + 1;
    const float* vector = in + size * kLongestRow;
    float sum = 0;
    for (int entry = table[i]; entry < table[i + 1]; ++entry) sum += in[entry] * vector[columns[entry]];
    out[i] = sum;
  }
};

}  // namespace vernier::bench
