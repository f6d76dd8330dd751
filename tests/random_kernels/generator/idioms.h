// The idioms. Each makes one random instance, and generator.cpp says where it may stand.
#pragma once

#include "tests/random_kernels/generator/control_flow.h"

namespace vernier::random_kernels {

// warp_operations.cpp
Statements shuffleOrVote(Draft& draft, const Place& place);
Statements shuffleFromSetLanes(Draft& draft, const Place& place);
Statements aggregatedAtomic(Draft& draft, const Place& place);

// warp_synchronous.cpp
Statements volatileExchange(Draft& draft, const Place& place);
Statements plainExchange(Draft& draft, const Place& place);
Statements exchangeAfterReturns(Draft& draft, const Place& place);

// barriers.cpp
Statements blockExchange(Draft& draft, const Place& place);
Statements readAfterBarrier(Draft& draft, const Place& place);
Statements warpRoles(Draft& draft, const Place& place);
Statements seeminglyDivergentBarrier(Draft& draft, const Place& place);

// waiting.cpp
Statements waitForFlag(Draft& draft, const Place& place);
Statements takeTurns(Draft& draft, const Place& place);
Statements takeLock(Draft& draft, const Place& place);

// single_thread.cpp
Statements localArrays(Draft& draft, const Place& place);
Statements wideIntegers(Draft& draft, const Place& place);
Statements missingReturn(Draft& draft, const Place& place);
Statements recursion(Draft& draft, const Place& place);

}  // namespace vernier::random_kernels
