// The general path on AMD GPUs. The lanes of a wave share one program counter, so a kernel that needs its threads to
// make progress on their own becomes a loop: each lane runs to its next stop, and then all lanes meet in a scheduler.
#pragma once

#include <optional>

#include "compiler/analysis/lockstep.h"

namespace vernier::compiler {

/// Why the kernel needs it, if it does. Fails where a lane would have to stop inside a call that was not inlined.
Result<std::optional<Obstacle>> needsStateMachine(Function& kernel);

/// Lanes stop at warp operations, barriers and the back edges of spin loops. The result is still portable IR, with
/// calls of the scheduler in devicelib/amdgpu/reschedule.cpp.
void makeStateMachine(Function& kernel);

}  // namespace vernier::compiler
