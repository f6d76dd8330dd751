// A thread that goes along a row of its own makes its gang gather in every round. If the loop runs a few rounds at
// once, their accesses are neighbours in each lane, and become a group.
#pragma once

#include "compiler/support/ir.h"

namespace vernier::compiler {

/// The pass `tile-loops`. Says whether it changed anything.
/// Expects: the code of a thread, with canonical control flow, which only the vectorizer will read.
/// Leaves: before each such loop of one block, a loop over tiles of its rounds. A tile makes its stores at its end, and
/// keeps a sum in memory in a register until then. So a gang skips the tiles if, at run time, a store may reach what a
/// later round loads. The old loop runs the rounds that are left.
bool tileLoops(Function& thread, unsigned lanes);

}  // namespace vernier::compiler
