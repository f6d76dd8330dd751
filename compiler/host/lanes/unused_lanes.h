#pragma once

#include "compiler/host/kernel/kernel_code.h"

namespace vernier::compiler {

/// The pass `drop-unused-lanes`. A tree of shuffles computes all lanes at each level, though its result is mostly taken
/// from one.
/// Expects: optimised code.
/// Leaves: poison in each lane of a shuffle that nothing depends on, so that the code generator drops whole registers.
void dropUnusedLanes(const VectorVariant& variant);

}  // namespace vernier::compiler
