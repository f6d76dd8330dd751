// Each variable of a state machine is carried round its whole loop. It takes a register all the way, and at each stop a
// share of the optimiser's time. So values that a thread never needs at once are kept in the same variable.
#pragma once

#include <span>

#include "compiler/support/ir.h"

namespace vernier::compiler {

/// For each block that goes to the scheduler, the block in which the thread goes on, or null if it has ended.
using Resumptions = DenseMap<const BasicBlock*, const BasicBlock*>;

/// The variables are only loaded and stored, and a thread stores each one before it loads it.
void mergeKeptValues(Function& machine, std::span<AllocaInst* const> variables, const Resumptions& resumptions);

}  // namespace vernier::compiler
