// How every generated kernel is called: `kernel<<<kBlocks, shape>>>(in, out, kParameter)`, with `out` all zeros.
#pragma once

#include <cstdint>
#include <vector>

namespace vernier::random_kernels {

struct Shape {
  unsigned x = 1;
  unsigned y = 1;
  unsigned z = 1;

  unsigned threads() const { return x * y * z; }
};

using Words = std::vector<uint32_t>;

constexpr unsigned kWarp = 32;
constexpr unsigned kBlocks = 3;
constexpr unsigned kLargestBlock = 128;
constexpr unsigned kParameter = 5;
constexpr unsigned kInputWords = 4096;

// `out` holds four words for each thread, then some that all threads add to, then the kernel's arrays.
constexpr unsigned kTotalsStart = 4 * kBlocks * kLargestBlock;
constexpr unsigned kTotals = 8;
constexpr unsigned kArraysStart = kTotalsStart + kTotals;

/// No word is all ones, which a kernel may rely on and a compiler cannot know. standalone.cpp prints the same formula.
inline Words inputWords() {
  Words words(kInputWords);
  for (unsigned i = 0; i < kInputWords; ++i) words[i] = (i * 2654435761U) >> 7;
  return words;
}

}  // namespace vernier::random_kernels
