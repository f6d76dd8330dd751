// The time that loop passes and code generators take grows with the square of a loop's exits. Where there are many,
// a macro or an unrolled loop has usually made them, and they differ only in their operands.
#pragma once

#include "compiler/support/ir.h"

namespace vernier::compiler {

/// A loop with no more blocks than this to exit to is cheap enough as it is.
inline constexpr size_t kMostLoopExits = 16;

/// The pass `merge-twin-exits`.
/// Expects: variables in registers.
/// Leaves: where a loop had many exits, one block for those that call nothing, do the same with different numbers and
/// go on to the same place.
void mergeTwinExits(Function& function);

}  // namespace vernier::compiler
