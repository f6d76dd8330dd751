#pragma once

#include "compiler/support/ir.h"

namespace vernier::compiler {

/// Fails, naming each one, if a kernel reaches a construct that no back end can lower.
Status rejectUnsupported(Module& module);

}  // namespace vernier::compiler
