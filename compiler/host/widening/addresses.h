// The addresses of a gang: whether they are evenly spaced, and their cheapest form where they are not.
#pragma once

#include "compiler/host/lanes/gang_builder.h"

namespace vernier::compiler {

/// If `holds`, each active lane's value is `first` plus its number times `stride`.
struct Progression {
  Value* first;
  int64_t stride;
  Value* holds;
};

/// For an affine value, or one that has a likely stride.
Progression progressionOf(GangBuilder& builder, Value* value, unsigned depth = 0);

/// Whether the progression holds, and all from the first lane's `bytes` to the last one's can be read, active or not.
Value* canReadSpan(GangBuilder& builder, const Progression& addresses, int64_t bytes);

/// The Form::Holds of an instruction whose shape may wrap.
Value* strideHolds(GangBuilder& builder, Instruction& instruction);

/// Either `base` is a pointer and `offsets` has a byte offset for each lane, or `offsets` has the pointers.
struct Scattered {
  Value* base;
  Value* offsets;
};

Scattered scatteredAddresses(GangBuilder& builder, Value* address);

/// Also for the offset of one lane.
Value* pointersOf(GangBuilder& builder, const Scattered& addresses);

/// Gives the address of an access as a scalar for each lane. Inactive lanes get that of some spare memory, which this
/// owns, so that all can use theirs without a branch.
class LaneAddresses {
 public:
  explicit LaneAddresses(GangBuilder& builder) : builder_(builder) {}

  /// Not for shared memory.
  SmallVector<Value*> of(Instruction& access);

 private:
  SmallVector<Value*> inEachLane(Value* value, unsigned depth);

  GangBuilder& builder_;
  AllocaInst* spare_ = nullptr;
};

}  // namespace vernier::compiler
