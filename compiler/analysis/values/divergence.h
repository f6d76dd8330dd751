// Which values differ between lanes, and in what order a gang in lockstep runs the blocks of a kernel.
//
// The gang always runs the earliest block at which any of its lanes waits, so lanes that part meet again as early as
// they can. A uniform branch stays a branch. This is partial control-flow linearisation (Moll and Hack, 2018), with a
// test for "no lane is here" in front of each block that might have none.
#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include <set>
#include <vector>

#include "compiler/analysis/values/shapes.h"

namespace vernier::compiler {

/// Owns the dominators, loops and shapes of one kernel, for one kind of gang.
class Divergence {
 public:
  /// Blocks by their place in the order.
  using Places = std::set<unsigned>;

  struct Step {
    BasicBlock* block = nullptr;
    /// Later blocks at which other lanes may be waiting while this one runs.
    Places deferred;
    /// Whether the gang can get here with no lane waiting.
    bool mayBeEmpty = false;
    /// Whether lanes can get here at different times, and so with different values for a phi.
    bool lanesMerge = false;
  };

  /// The function's control flow must be canonical, and must not change while this is in use. The arguments are
  /// uniform, unless their shapes are given.
  Divergence(Function& kernel, Gang gang, ArrayRef<Shape> arguments = {});

  Gang gang() const { return gang_; }
  Shape shapeOf(const Value* value) const { return shapes_.of(value); }
  const Shapes& shapes() const { return shapes_; }
  const std::vector<Step>& steps() const { return steps_; }
  unsigned placeOf(const BasicBlock* block) const { return places_.lookup(block); }
  const DominatorTree& dominators() const { return dominators_; }
  const LoopInfo& loops() const { return loops_; }

  bool diverges(const Instruction& terminator) const;

  /// An earlier block whose lanes are always exactly this block's, or null.
  const BasicBlock* sameLanesAs(const BasicBlock& block) const;

 private:
  void visit(unsigned place);
  void continueWith(const Places& waiting);
  void raise(bool& flag);

  Gang gang_;
  DominatorTree dominators_;
  LoopInfo loops_;
  Shapes shapes_;
  std::vector<Step> steps_;
  DenseMap<const BasicBlock*, unsigned> places_;
  bool changed_ = true;
};

}  // namespace vernier::compiler
