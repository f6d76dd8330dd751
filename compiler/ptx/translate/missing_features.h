// What PTX has and Vernier lacks. A kernel that needs any of it fails at its launch, and the rest of its module runs.
#pragma once

#include "compiler/ptx/syntax/syntax.h"
#include "compiler/support/ir.h"

namespace vernier::compiler::ptx {

/// Whether its name, a modifier or a special register is of a feature that Vernier lacks.
bool namesMissingFeature(const Statement& instruction);

/// Replaces the body, if there is one, by a trap, and notes the cause on the function.
void refuseFunction(Function& function, StringRef cause);

/// Refuses each kernel that names a refused function, however indirectly. One that is only handed a pointer to such a
/// function traps when it calls that.
void refuseCallers(Module& linked);

}  // namespace vernier::compiler::ptx
