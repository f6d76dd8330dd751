// Chooses what AMD's hardware does in fewer instructions than the portable IR spells out.
#pragma once

#include "compiler/support/ir.h"

namespace vernier::compiler {

/// Before optimisation, while barriers and math functions are still calls.
void preferNativeForms(Module& module);

/// The hardware's conversions saturate by themselves. The optimiser would take the plain form for undefined outside its
/// range, so this must come after it.
void useNativeConversions(Module& module);

}  // namespace vernier::compiler
