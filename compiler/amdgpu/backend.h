// From the portable IR to an AMDGPU code object, version 5.
#pragma once

#include "compiler/support/backend.h"
#include "compiler/support/ir.h"

namespace vernier::compiler {

/// Whether LLVM knows the processor, and it is gfx900 or later.
bool isAmdTarget(const std::string& name);

/// Uses up the module.
Result<TargetCode> compileForAmd(Module& module, const BackendJob& job);

}  // namespace vernier::compiler
