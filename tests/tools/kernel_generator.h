#pragma once

#include <string>

namespace vernier::tests {

/// A CUDA program of random kernels with nested divergent control flow, barriers and warp operations. It has no race
/// and nothing undefined, and prints a checksum for each launch, so every path must print the same.
std::string generateProgram(unsigned seed, int kernels);

}  // namespace vernier::tests
