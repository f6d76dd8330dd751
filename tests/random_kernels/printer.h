#pragma once

#include <span>
#include <string>

#include "tests/random_kernels/program.h"

namespace vernier::random_kernels {

/// A CUDA file with the kernels, their helpers and no host code.
std::string printCuda(std::span<const Kernel> kernels);

}  // namespace vernier::random_kernels
