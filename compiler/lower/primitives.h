// The operations that the portable IR leaves to a back end. devicelib/primitives.h gives their meaning.
#pragma once

#include <cstdint>

#include "compiler/support/ir.h"

namespace vernier::compiler {

enum class Primitive : uint8_t {
  ThreadIndex,
  BlockIndex,
  BlockSize,
  GridSize,
  LaneIndex,
  IsCooperative,
  DynamicSharedBytes,
  IsShared,
  Barrier,
  Shuffle,
  Ballot,
  ActiveMask,
  Print,
  AssertionFailed,
  Fault,
  Exit,
  Clock,
  Nanoseconds,
  Sleep,
  /// Any use of a surface or a texture.
  ImageAccess,
  None,
};

Primitive primitiveOf(const Function& function);
/// Primitive::None for anything but a direct call of a primitive.
Primitive primitiveOf(const Value& value);

/// Whether the primitive waits for other lanes of the warp.
inline bool isWarpSync(Primitive primitive) {
  return primitive == Primitive::Shuffle || primitive == Primitive::Ballot;
}

/// The argument of an index or size primitive.
unsigned dimensionOf(const CallBase& call);

/// Tells the optimiser what each declared primitive can and cannot do.
void describePrimitives(Module& module);

}  // namespace vernier::compiler
