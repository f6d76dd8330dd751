#pragma once

#include "compiler/support/ir.h"

namespace vernier::compiler {

/// Whether a variant for full gangs would be any faster than one whose gangs may be partly empty. It is not if all
/// accesses of the lanes are under the kernel's own masks, as after `if (i < n)`, and it knows no more of their values.
/// The thread's control flow must be canonical.
bool gainsFromFullGangs(Function& thread, unsigned lanes);

}  // namespace vernier::compiler
