// What a kernel gives on an NVIDIA GPU, worked out from its tree with none of the compiler's code.
//
// Of the lanes of a warp that can go on, those that are furthest behind in the text take the next step, together. So
// lanes meet again where a branch or a loop ends. A lane that goes round a waiting loop stands back until no other can
// move. A barrier opens when all threads that have not exited are at one.
#pragma once

#include "tests/random_kernels/program.h"

namespace vernier::random_kernels {

/// The contents of `out` after a launch. Throws std::logic_error if the kernel is undefined, does not end, or gives
/// different results in two orders that a GPU could choose for its warps.
Words runReference(const Kernel& kernel, Shape shape);

}  // namespace vernier::random_kernels
