// Checks at the places where threads meet, or order their accesses.
#pragma once

#include "compiler/checks/check_calls.h"

namespace vernier::compiler {

/// For racecheck: tells of barriers, syncs of warps, fences, and reads that may see another thread's signal.
void checkOrdering(Function& function, CheckWriter& writer);

/// For synccheck: tells of barriers and warp operations, and of work that threads can reach by going round them.
/// `usedBits` counts the bits of abi::CheckSite::meetings that the module has given out.
void checkMeetings(Function& function, CheckWriter& writer, unsigned& usedBits);

}  // namespace vernier::compiler
