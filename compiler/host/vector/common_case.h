// Tests of an index against an array's edges, or for its sign, come out alike in all lanes of nearly every gang. Code
// that may count on that needs no masks, and its strides are known.
#pragma once

#include "compiler/support/ir.h"

namespace vernier::compiler {

/// The pass `copy-for-common-case`.
/// Expects: the code of a thread whose blocks are joined, with canonical control flow.
/// Leaves: a second copy of the code. A gang takes it if it is full, those tests agree among its lanes, and the arrays'
/// last axes have no gaps. There the tests are uniform, and those strides are constants. No lane there is
/// clamped, and an index that is divided or wrapped around stays within one period.
void copyForCommonCase(Function& thread, unsigned lanes);

/// Whether that copy starts with this block.
bool hasAllLanes(const BasicBlock& block);

}  // namespace vernier::compiler
