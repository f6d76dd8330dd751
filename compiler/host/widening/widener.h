// Translates the instructions of one thread into those of a gang. Control flow is the vectorizer's business.
#pragma once

#include "compiler/host/widening/memory.h"
#include "compiler/host/widening/sole_lanes.h"

namespace vernier::compiler {

/// Widens plain arithmetic itself, and hands each other kind of instruction to the part that knows it.
class Widener {
 public:
  Widener(GangBuilder& builder, const Function& thread) : builder_(builder), memory_(builder, thread) {}

  /// Under the builder's mask. Not for phis or terminators.
  void translate(Instruction& instruction);

 private:
  void translateVariable(AllocaInst& variable);
  Value* widen(Instruction& instruction);

  GangBuilder& builder_;
  MemoryWidener memory_;
  SoleLanes soleLanes_{builder_};
};

}  // namespace vernier::compiler
