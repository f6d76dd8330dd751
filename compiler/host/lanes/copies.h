// The two ways in which a gang runs an instruction as it is, with no vector form of it.
#pragma once

#include "compiler/host/lanes/gang_builder.h"

namespace vernier::compiler {

/// Once, on the operands of lane 0.
Value* copyForFirstLane(GangBuilder& builder, Instruction& instruction);

/// In a loop over the active lanes. The result is wide.
Value* copyForEachLane(GangBuilder& builder, Instruction& instruction);

/// Runs the instruction for that lane alone, and returns its scalar result. No operand may be a struct or an array.
Value* copyForLane(GangBuilder& builder, Instruction& instruction, uint64_t lane);

}  // namespace vernier::compiler
