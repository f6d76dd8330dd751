// Which functions a whole program can reach.
#pragma once

#include "compiler/support/ir.h"

namespace vernier::compiler {

/// The functions that an `asm` statement with a `call` names. The IR has no reference to them yet.
SmallVector<GlobalValue*> functionsNamedInAssembly(Module& module);

/// The pass `drop-unused-functions`.
/// Expects: device code that no other code will be linked to.
/// Leaves: only the functions that a kernel, a variable or inline PTX can reach, with the linkage that they had.
void dropUnusedFunctions(Module& module);

}  // namespace vernier::compiler
