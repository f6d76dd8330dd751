#pragma once

#include "compiler/support/ir.h"

namespace vernier::compiler {

/// Moves local variables into registers.
void promoteVariables(Module& module);

/// Just enough to see which functions and values are really used.
void tidy(Module& module);

/// The scalar optimisations that suit every target. None duplicates a branch or widens an integer, since either would
/// make divergent code worse.
void simplify(Module& module);

/// The same for code that has only been inlined and had its variables promoted. Programs keep the behaviour that
/// NVIDIA's compiler gives them.
void simplifyUserCode(Module& module);

/// Gives every cycle a single entry.
void makeReducible(Function& function);

/// Gives the control flow the form that the analyses expect: reducible, with two-way branches, loops in simplified and
/// closed form, and each back edge in a block of its own.
void canonicalizeControlFlow(Function& function);

}  // namespace vernier::compiler
