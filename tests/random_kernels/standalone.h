#pragma once

#include <span>
#include <string>

#include "tests/random_kernels/program.h"

namespace vernier::random_kernels {

/// A plain CUDA program that launches the kernels, and exits with 0 only if it gets the reference's results. If
/// `module` names a file, the program takes the kernels from there, and has to be linked with -lcuda.
std::string printProgram(std::span<const Kernel> kernels, const std::string& module = "");

}  // namespace vernier::random_kernels
