// The general path, on either device, cuts a thread's code at stops: barriers, warp operations and markers. Of the
// lanes of a warp that can go on, those at the earliest stop do, up to their next. With enough stops that is lockstep:
// lanes that branch apart meet again, and none gets ahead of another where it could tell.
#pragma once

#include <span>

#include "compiler/analysis/waiting/waiting_loops.h"

namespace vernier::compiler {

/// How the lanes that leave a stop together get to the next.
enum class LaneOrder : uint8_t { OneByOne, Together };

/// The pass `mark-waits`.
/// Expects: canonical control flow.
/// Leaves: a Marker::Wait at the end of each round of these loops.
void markWaits(std::span<const WaitingLoop> loops);

/// Of a Marker::Wait.
abi::Patience patienceOf(const CallInst& wait);

/// The pass `plan-stops`. It returns all of the function's stops, earliest first. `parameters` is as for MemoryUses.
/// Expects: canonical control flow, and the waits of all that the function calls marked.
/// Leaves: the steps that lockstep needs.
std::vector<CallInst*> planStops(Function& function, const Value* parameters, LaneOrder order);

}  // namespace vernier::compiler
