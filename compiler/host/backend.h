// From the portable IR to an x86-64 shared object, in the form of common/host_abi.h.
#pragma once

#include "compiler/support/backend.h"
#include "compiler/support/ir.h"

namespace vernier::compiler {

/// Uses up the module.
Result<TargetCode> compileForHost(Module& module, const BackendJob& job);

}  // namespace vernier::compiler
