// Functions hand their local structs to each other by reference. In memory each lane has a struct of its own, which a
// gang has to gather and scatter. As values the members stay in vector registers.
#pragma once

#include "compiler/support/call_graph.h"

namespace vernier::compiler {

/// Where a pointer parameter always names a small local variable that the callee can reach in no other way, passes the
/// variable's words instead, and returns those that may be written. Functions are replaced in `callees`, which are only
/// ever called directly. Says whether there was any. What it leaves is for SROA to clear up.
bool passReferencesAsValues(Functions& callees);

}  // namespace vernier::compiler
