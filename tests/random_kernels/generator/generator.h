// Random kernels whose result on an NVIDIA GPU is determined in practice, if not always by CUDA's manual.
#pragma once

#include "tests/random_kernels/program.h"

namespace vernier::random_kernels {

std::vector<std::string> idiomNames();

/// The same seed and idioms give the same kernel. It has random control flow around a few of those idioms.
Kernel generateKernel(unsigned seed, const std::vector<std::string>& idioms = idiomNames());

}  // namespace vernier::random_kernels
