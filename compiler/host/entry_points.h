// What a kernel needs before either host path can take it.
#pragma once

#include "compiler/support/ir.h"

namespace vernier::compiler {

/// Replaces a kernel by an abi::ThreadEntry that reads its parameters from one buffer.
Function& makeThreadEntry(Function& kernel);

/// An integer division never traps on a GPU, and here it must not trap even in a lane that is switched off. No scalar
/// optimisation may follow, since it could use a branch to prove the guard away.
void guardDivisions(Module& module);

}  // namespace vernier::compiler
