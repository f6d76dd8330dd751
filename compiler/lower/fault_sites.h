// A kernel reports a fault as a number. The file, line and expression behind it stay in a table on the host.
#pragma once

#include "common/container.h"
#include "compiler/support/ir.h"

namespace vernier::compiler {

/// Adds each assertion, trap and surface access to `sites`, and has it report its number.
void numberFaultSites(Module& module, FaultSites& sites);

/// Removes the printing of each assertion whose text is in the table.
void leaveAssertionsToHost(Module& module);

}  // namespace vernier::compiler
