// Joins a caller and a callee that agree on the bytes that pass between them, but not on their types.
#pragma once

#include "compiler/support/ir.h"

namespace vernier::compiler::ptx {

/// Whether the two have as many parameters as each other, and the callee has a result if the caller wants one.
bool canAdapt(const Function& caller, const Function& callee);

/// Gives the declaration `caller` a body that passes everything on.
void defineAsCallOf(Function& caller, Function& callee);

}  // namespace vernier::compiler::ptx
