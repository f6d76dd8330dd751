#pragma once

#include <functional>

#include "tests/random_kernels/program.h"

namespace vernier::random_kernels {

/// Leaves out each launch, piece and unused variable without which the kernel still fails. An idiom goes whole or not
/// at all, since one that lacked a barrier or a fence could fail on any GPU.
Kernel reduce(Kernel kernel, const std::function<bool(const Kernel&)>& fails);

}  // namespace vernier::random_kernels
