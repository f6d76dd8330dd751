#pragma once

#include "compiler/support/ir.h"

namespace vernier::compiler {

/// Spells out each saturating conversion to an integer of more than 64 bits as a plain one and a clamp. For the
/// saturating form, LLVM's code generators need a library that GPUs lack.
void clampWideConversions(Module& module);

}  // namespace vernier::compiler
