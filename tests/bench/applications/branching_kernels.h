// Kernels whose threads search, recurse or call through pointers.
#pragma once

#include <cmath>

#include "tests/bench/applications/shape.h"

namespace vernier::bench {

struct Recursion : Kernel<float> {
  static constexpr Shape kShape{"recursion", Indexing::Line, {100'000}, {128}};
  static KERNEL_CODE float area(float from, float to, int depth) {
    const float middle = (from + to) / 2;
    if (depth == 0) return (to - from) / (1 + middle * middle);
    return area(from, middle, depth - 1) + area(middle, to, depth - 1);
  }
  static KERNEL_CODE void run(const In* in, const int* /*table*/, Out* out, int /*size*/, int i) {
    out[i] = area(0, in[i], in[i] < 0.5F ? 3 : 4);
  }
};

struct PointerCalls : Kernel<float> {
  static constexpr Shape kShape{"pointer_calls", Indexing::Line, {200'000}, {128}};
  static std::vector<int> table() { return {0, 1, 2, 1, 0, 2, 2, 1}; }
  static KERNEL_CODE float soften(float value) { return value / (1 + fabsf(value)); }
  static KERNEL_CODE float bend(float value) { return value * value * (3 - 2 * value); }
  static KERNEL_CODE float mirror(float value) { return 1 - value; }
  static KERNEL_CODE void run(const In* in, const int* table, Out* out, int /*size*/, int i) {
    float (*const steps[])(float) = {soften, bend, mirror};
    float value = in[i];
    for (int step = 0; step < 6; ++step) value = steps[table[step + i / 8 % 3]](value);
    out[i] = value;
  }
};

/// The table is a complete binary tree of ranges. Each thread counts the leaves that touch a range of its own.
struct TreeWalk : Kernel<uint32_t> {
  static constexpr int kLeaves = 4096, kSpacing = 16;
  static constexpr Shape kShape{"tree_walk", Indexing::Line, {40'000}, {64}};
  static std::vector<int> table() {
    std::vector<int> ranges(4 * kLeaves);
    for (int node = 2 * kLeaves - 1; node > 0; --node) {
      ranges[2 * node] = node >= kLeaves ? (node - kLeaves) * kSpacing : ranges[4 * node];
      ranges[2 * node + 1] = node >= kLeaves ? ranges[2 * node] + kSpacing / 2 : ranges[4 * node + 3];
    }
    return ranges;
  }
  static KERNEL_CODE void run(const In* in, const int* table, Out* out, int /*size*/, int i) {
    const int from = in[i] % (kLeaves * kSpacing), to = from + in[i] % 61;
    int stack[32], depth = 0;
    uint32_t found = 0;
    stack[depth++] = 1;
    while (depth > 0) {
      const int node = stack[--depth];
      if (table[2 * node] > to || table[2 * node + 1] < from) continue;
      if (node >= kLeaves) {
        ++found;
      } else {
        stack[depth++] = 2 * node;
        stack[depth++] = 2 * node + 1;
      }
    }
    out[i] = found;
  }
};

struct BinarySearch : Kernel<uint32_t> {
  static constexpr int kKeys = 50'000;
  static constexpr Shape kShape{"binary_search", Indexing::Line, {100'000}, {256}};
  static std::vector<int> table() {
    std::vector<int> keys(kKeys);
    for (int key = 0; key < kKeys; ++key) keys[key] = key * 333 + key % 7;
    return keys;
  }
  static KERNEL_CODE void run(const In* in, const int* table, Out* out, int /*size*/, int i) {
    int low = 0, high = kKeys;
    while (low < high) {
      const int middle = (low + high) / 2;
      if (table[middle] < static_cast<int>(in[i])) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    out[i] = low;
  }
};

struct EditDistance : Kernel<uint8_t, uint32_t> {
  static constexpr int kLetters = 24;
  static constexpr Shape kShape{"edit_distance", Indexing::Line, {10'000}, {64}, kLetters};
  static KERNEL_CODE int least(int left, int right) { return left < right ? left : right; }
  static KERNEL_CODE void run(const In* in, const int* /*table*/, Out* out, int /*size*/, int i) {
    const uint8_t* word = in + i * kLetters;
    const int length = kLetters - word[0] % 8;
    int row[kLetters + 1];
    for (int k = 0; k <= length; ++k) row[k] = k;
    for (int letter = 0; letter < kLetters; ++letter) {
      int diagonal = row[0]++;
      for (int k = 1; k <= length; ++k) {
        const int changed = diagonal + static_cast<int>(word[k - 1] % 4 != in[letter] % 4);
        diagonal = row[k];
        row[k] = least(changed, least(row[k], row[k - 1]) + 1);
      }
    }
    out[i] = row[length];
  }
};

}  // namespace vernier::bench
