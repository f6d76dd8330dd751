// Lets the code of a thread make a choice for its whole gang, so that what follows from it is uniform.
#pragma once

#include "compiler/support/ir.h"

namespace vernier::compiler {

/// Emits a call that says whether the condition holds in any active lane. Only the vectorizer can translate it.
Value* createAnyLane(IRBuilderBase& builder, Value* condition);

bool isAnyLane(const CallBase& call);

}  // namespace vernier::compiler
