// Calls that the back ends add to a kernel, to say where threads give way to each other. None is in the portable IR.
#pragma once

#include <cstdint>

#include "compiler/support/ir.h"

namespace vernier::compiler {

enum class Marker : uint8_t {
  /// The other warps of the block get a turn before this one goes on. Unlike a barrier, it waits for nobody.
  Pause,
  /// The lanes of a warp catch up with each other.
  Step,
  /// Ends a round of a loop that may be waiting. Its arguments are an abi::Patience, and the lanes that entered the
  /// loop
  /// together.
  Wait,
  None,
};

Marker markerOf(const Value& value);

CallInst* insertMarker(Marker marker, Instruction& before, ArrayRef<Value*> arguments = {});

/// Gives a stop of the CPU's general path its place in the order, from 1 on.
void setRank(CallInst& stop, uint32_t rank);
/// 0 for an instruction that has none.
uint32_t rankOf(const Instruction& instruction);
/// Lanes can leave a gang there.
bool endsInRankedStop(const BasicBlock& block);

/// Whether the warp's turn ends here, though no other thread has to arrive.
inline bool givesWay(const Value& value) { return is_contained({Marker::Pause, Marker::Wait}, markerOf(value)); }

}  // namespace vernier::compiler
