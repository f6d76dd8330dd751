#pragma once

#include "compiler/support/ir.h"

namespace vernier::compiler {

/// Fails, naming each one, if a kernel reaches a construct that no back end can lower.
Status rejectUnsupported(Module& module);

/// Fails if a kernel launches another, or waits for one. It is for code whose other symbols a later link may define.
Status rejectLaunches(Module& module);

/// For code that has not been optimised, where a module that passed may still have such constructs in dead branches.
void trapAtUnsupported(Module& module);

}  // namespace vernier::compiler
