#pragma once

#include <thread>

#include "tests/random_kernels/generator/generator.h"
#include "tests/random_kernels/sides.h"

namespace vernier::random_kernels {

/// Enough that starting the compilers and the simulators costs little for each kernel.
constexpr unsigned kBatch = 100;

struct Options {
  unsigned count = 200;
  unsigned seed = 1;
  unsigned jobs = std::max(1U, std::thread::hardware_concurrency());
  unsigned secondsToHang = 10;
  /// Each simulated GPU takes one batch in this many, and they take turns.
  unsigned gpuEvery = 1;
  unsigned ptxEvery = 1;
  unsigned mostToReduce = 3;
  std::vector<Side> sides;
  std::vector<std::string> idioms = idiomNames();
  std::filesystem::path toolkit;
  std::filesystem::path failures;
  bool print = false;
  bool help = false;
};

std::string usage();
Result<Options> parseOptions(std::span<char*> words);

}  // namespace vernier::random_kernels
