#pragma once

#include <llvm/Target/TargetMachine.h>

#include "compiler/support/ir.h"

namespace vernier::compiler {

/// Makes portable IR valid AMDGPU IR: layout, calling conventions, address spaces and atomic scopes. The primitives are
/// left for the device library.
void retargetToAmd(Module& module, const TargetMachine& machine);

}  // namespace vernier::compiler
