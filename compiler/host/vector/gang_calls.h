// How a gang calls the functions that prepareCallees has made.
#pragma once

#include <llvm/ADT/MapVector.h>

#include "compiler/host/lanes/gang_builder.h"

namespace vernier::compiler {

/// A callee, and its form for a gang. That takes the callee's parameters and then the mask, as an integer. A parameter
/// is that of lane 0 if its shape is affine, and otherwise wide, as the result is.
struct GangFunction {
  Function* scalar = nullptr;
  /// The copy of it that the vectorizer reads.
  Function* source = nullptr;
  /// What all its callers agree on.
  SmallVector<Shape> shapes;
  Function* function = nullptr;
};

/// Finds the shapes of the parameters of all that one variant calls, and declares the gang functions. Owns the sources.
class GangCalls {
 public:
  GangCalls(const Divergence& ofThread, abi::HostIsa isa);
  GangCalls(const GangCalls&) = delete;
  GangCalls& operator=(const GangCalls&) = delete;
  ~GangCalls();

  Gang gang() const { return gang_; }
  /// Those that an earlier variant could use too have their bodies already.
  auto functions() const { return make_second_range(functions_); }

  /// Translates an instruction if it is the call of a gang function or of a check, and says whether it was.
  bool translate(GangBuilder& builder, Instruction& instruction) const;

 private:
  void noteCalls(const Divergence& divergence, SetVector<Function*>& changed);
  void declare(GangFunction& callee, abi::HostIsa isa) const;

  Gang gang_;
  MapVector<const Function*, GangFunction> functions_;
};

/// Emits the start of a gang function, whose parameters and mask the builder knows. Where so few lanes are active that
/// it is quicker, they call the scalar function in turn, and the gang returns.
void callByLaneIfFew(GangBuilder& builder, const GangFunction& callee);

}  // namespace vernier::compiler
