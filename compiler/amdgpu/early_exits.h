#pragma once

#include "compiler/support/ir.h"

namespace vernier::compiler {

/// The pass `gather-early-exits`. For the code generator, all that follows an early exit is nested in its branch. Each
/// level holds a mask of lanes, and each exit from a loop holds its results too, so the time for a long series of exits
/// would grow with its square.
/// Expects: that the optimiser has run, since it would undo this.
/// Leaves: after every few exits of a long series to one block, a place where the lanes that took them meet the others.
/// From there they go to the next such place, and from the last to that block.
void gatherEarlyExits(Module& module);

}  // namespace vernier::compiler
