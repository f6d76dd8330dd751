#pragma once

#include "compiler/support/ir.h"

namespace vernier::compiler {

/// The portable IR counts the votes of __syncthreads_count and its like in a shared word of its own, but a kernel may
/// need all of LDS. So this counts them in the first word of LDS, and puts back what was there while all threads wait.
void borrowWordForVotes(Module& module);

}  // namespace vernier::compiler
