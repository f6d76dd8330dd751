// The compiler's part of compute-sanitizer.
#pragma once

#include "common/abi/checks.h"
#include "compiler/support/ir.h"

namespace vernier::compiler {

/// Notes in the module, as `!vernier.checks`, that its code for the CPU is to have the tool's checks.
void askForChecks(Module& module, abi::CheckTool tool);

/// The pass `add-checks`. It changes only a module that asks for it.
/// Expects: thread entries, so that the analyses have seen the program's own code. No back end's library is linked yet.
/// Leaves: a call of `vernier.check` at each event that the tool needs to know of, except for accesses that are surely
/// inside their variables.
void addChecks(Module& module);

}  // namespace vernier::compiler
