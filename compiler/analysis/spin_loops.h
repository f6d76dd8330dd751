#pragma once

#include <llvm/Analysis/LoopInfo.h>

#include <vector>

#include "compiler/support/ir.h"

namespace vernier::compiler {

/// The loops that may be waiting for another thread: those whose end depends on an atomic or volatile read. A
/// compare-and-swap retry is not one, since it fails only when another thread has got on. Needs canonical control flow.
std::vector<const Loop*> findSpinLoops(const LoopInfo& loops);

/// Makes the control flow canonical, and returns the back edge of each spin loop: where a thread should let others run.
std::vector<Instruction*> spinLatches(Function& function);

}  // namespace vernier::compiler
