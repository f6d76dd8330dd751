// A core reads memory fastest where it follows a few sequences of addresses at once, each without gaps. These choose
// the order of a kernel's gangs to that end.
#pragma once

#include "compiler/support/ir.h"

namespace vernier::compiler {

/// Returns the end of a new block that runs once in so many rounds, a power of two, of the loop that this branch
/// closes.
Instruction& onceInRounds(Instruction& latch, unsigned rounds);

/// How many rows of joined blocks should advance side by side.
unsigned rowsToRunTogether(Function& thread);

/// The pass `take-turns-in-grid-loops`. In a loop that strides over the grid, a gang would take one cache line and jump
/// far ahead, where its neighbour wants the next line.
/// Expects: the code of a thread, with canonical control flow and no waiting loop.
/// Leaves: a pause after every few rounds of each such loop. Returns whether there was one.
bool takeTurnsInGridLoops(Function& thread);

}  // namespace vernier::compiler
