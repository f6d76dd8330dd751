#pragma once

#include "compiler/support/ir.h"

namespace vernier::compiler {

/// Where a shuffle's source follows from the lane's number alone, moves the values with DPP or permlane. Those stay in
/// the vector unit, while the general shuffle needs an address and a wait for the LDS crossbar.
void specialiseShuffles(Module& module, unsigned generation);

}  // namespace vernier::compiler
