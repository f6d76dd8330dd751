// NVIDIA's compiler moves no access to memory across a warp operation, a clock read, a sleep or a volatile `asm`.
// Programs pass values between lanes, and wait for other threads, with nothing else in between.
#pragma once

#include "compiler/support/ir.h"

namespace vernier::compiler {

/// A fence that binds only the optimiser. It is the only kind that is `acq_rel` and of a single thread.
void keepAccessesInPlace(IRBuilderBase& builder);

/// Puts one before each such primitive, which outlasts whatever a back end makes of the primitive.
void orderAccessesAtPrimitives(Module& module);

/// Puts one in each loop that only another thread's write can end. In PTX, nothing is left of the empty `asm` that kept
/// such a loop's read in place. To be run once variables are in registers.
void keepPollsInLoops(Module& module);

}  // namespace vernier::compiler
