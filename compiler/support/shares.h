// Cuts a module into shares whose machine code can be generated side by side, and then linked.
#pragma once

#include <vector>

#include "compiler/support/ir.h"

namespace vernier::compiler {

/// The functions that each share defines. The first share has the variables too.
using Shares = std::vector<std::vector<Function*>>;

/// The result depends only on the module, so that builds are the same on any machine. If there is more than one
/// share, the module's local symbols become hidden ones.
Shares divideIntoShares(Module& module);

/// Leaves only declarations of what the other shares define.
void keepShare(Module& module, const Shares& shares, size_t kept);

}  // namespace vernier::compiler
