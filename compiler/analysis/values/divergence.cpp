#include "compiler/analysis/values/divergence.h"

#include <llvm/ADT/SetVector.h>

#include "compiler/analysis/flow/block_order.h"
#include "compiler/analysis/flow/markers.h"

namespace vernier::compiler {
namespace {

bool losesLanes(const BasicBlock& block) { return succ_empty(&block) || endsInRankedStop(block); }

}  // namespace

Divergence::Divergence(Function& kernel, Gang gang, ArrayRef<Shape> arguments)
    : gang_(gang), dominators_(kernel), loops_(dominators_), shapes_(gang) {
  for (const auto& [shape, argument] : zip_first(arguments, kernel.args())) shapes_.setShape(argument, shape);
  for (BasicBlock* block : compactBlockOrder(kernel, dominators_, loops_)) {
    places_[block] = steps_.size();
    steps_.emplace_back().block = block;
  }
  // Shapes decide which branches diverge, and those decide the shapes of phis. Both only grow, so this ends.
  while (std::exchange(changed_, false)) {
    for (unsigned place = 0; place < steps_.size(); ++place) visit(place);
  }
}

bool Divergence::diverges(const Instruction& terminator) const {
  const auto* branch = dyn_cast<BranchInst>(&terminator);
  return branch != nullptr && branch->isConditional() && !shapeOf(branch->getCondition()).isUniform();
}

void Divergence::visit(unsigned place) {
  const Step& step = steps_[place];
  for (const Instruction& instruction : *step.block)
    changed_ = shapes_.update(instruction, step.lanesMerge) || changed_;

  const bool divergent = diverges(*step.block->getTerminator());
  Places afterDivergence = step.deferred;
  for (const BasicBlock* successor : successors(step.block)) {
    const unsigned next = placeOf(successor);
    if (step.deferred.contains(next)) raise(steps_[next].lanesMerge);
    if (divergent) {
      raise(steps_[next].mayBeEmpty);
      afterDivergence.insert(next);
    } else {
      Places waiting = step.deferred;
      waiting.insert(next);
      continueWith(waiting);
    }
  }
  if (divergent) continueWith(afterDivergence);
  if (step.mayBeEmpty || losesLanes(*step.block)) continueWith(step.deferred);
}

void Divergence::continueWith(const Places& waiting) {
  if (waiting.empty()) return;
  Step& next = steps_[*waiting.begin()];
  for (const unsigned later : drop_begin(waiting)) {
    changed_ = next.deferred.insert(later).second || changed_;
    raise(steps_[later].mayBeEmpty);
  }
}

void Divergence::raise(bool& flag) { changed_ = !std::exchange(flag, true) || changed_; }

const BasicBlock* Divergence::sameLanesAs(const BasicBlock& block) const {
  if (loops_.isLoopHeader(&block)) return nullptr;
  const DomTreeNode* candidate = dominators_[&block]->getIDom();
  while (candidate != nullptr && loops_[candidate->getBlock()] != loops_[&block]) candidate = candidate->getIDom();
  if (candidate == nullptr) return nullptr;

  // Every path from the candidate must reach the block before it ends or passes it.
  SetVector<const BasicBlock*> between;
  between.insert(candidate->getBlock());
  for (size_t next = 0; next < between.size(); ++next) {
    if (losesLanes(*between[next]) || placeOf(between[next]) > placeOf(&block)) return nullptr;
    for (const BasicBlock* successor : successors(between[next])) {
      if (successor != &block) between.insert(successor);
    }
  }
  return candidate->getBlock();
}

}  // namespace vernier::compiler
