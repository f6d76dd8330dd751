// Lanes that leave a loop wait until the last one has. Each exit thus keeps a mask and some values alive through all
// the blocks that follow it, and the time to compile grows with the square of their number.
#pragma once

#include "compiler/support/ir.h"

namespace vernier::compiler {

/// The pass `merge-loop-exits`.
/// Expects: variables in registers.
/// Leaves: no loop with more than a few blocks that it exits to. Where there were more, they follow one common exit,
/// which knows the way that a thread took and has its values.
void mergeLoopExits(Function& function);

}  // namespace vernier::compiler
