#pragma once

#include "compiler/support/ir.h"

namespace vernier::compiler {

/// Sends each branch to a fault to one block, where nothing else is live, so that reporting adds almost no registers.
/// The lanes beside a failing one go there too: they could lose the report by running on without it.
void mergeFaults(Module& module);

}  // namespace vernier::compiler
