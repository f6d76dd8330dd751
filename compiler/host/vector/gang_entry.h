#pragma once

#include "compiler/host/kernel/kernel_code.h"

namespace vernier::compiler {

/// The pass `make-gang-entries`, for the variants of the general path.
/// Expects: the function of one gang, and the host's data layout.
/// Leaves: an abi::GangEntry, with its local variables and what outlasts its stops in its frame, an abi::GangStop for
/// each stop, and the variant's frameBytes set.
void makeGangEntry(VectorVariant& variant);

}  // namespace vernier::compiler
