// Moves the members of a group between memory, where those of one lane are side by side, and registers, where all
// lanes' values of one member are. Each lane takes up to 16 bytes at a time, and shuffles do the rest.
#pragma once

#include "compiler/host/lanes/lanes.h"
#include "compiler/host/widening/access_groups.h"

namespace vernier::compiler {

/// `leaders` has the leader's address in each lane. Returns a vector of integers for each member. It reads the gaps
/// between members too, but nothing before the first or after the last.
SmallVector<Value*> loadTransposed(LaneBuilder& builder, const AccessGroup& group, ArrayRef<Value*> leaders);

/// `values` has a vector of integers for each member. It writes nothing else.
void storeTransposed(LaneBuilder& builder, const AccessGroup& group, ArrayRef<Value*> leaders, ArrayRef<Value*> values);

}  // namespace vernier::compiler
