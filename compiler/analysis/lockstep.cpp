#include "compiler/analysis/lockstep.h"

#include <llvm/ADT/BitVector.h>

#include "compiler/analysis/spin_loops.h"
#include "compiler/lower/primitives.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/source_errors.h"

namespace vernier::compiler {
namespace {

using Test = function_ref<bool(const Instruction&)>;

bool isBarrier(const Instruction& instruction) {
  return mayRun(instruction, [](const Instruction& each) { return primitiveOf(each) == Primitive::Barrier; });
}

/// Whether another thread could tell that this has run. What a failing thread does on its way out is of no account.
bool isObservable(const Instruction& instruction) {
  if (is_contained({Primitive::AssertionFailed, Primitive::Fault, Primitive::Exit}, primitiveOf(instruction)))
    return false;
  // Such as a call of Rust's panic handler, and the stores that prepare its message.
  if (isa<UnreachableInst>(instruction.getParent()->getTerminator())) return false;
  return instruction.mayWriteToMemory() && !instruction.isLifetimeStartOrEnd() && !instruction.isDroppable();
}

bool never(const Instruction& /*instruction*/) { return false; }

/// By place: whether a lane that starts the block can run a `goal` before any `stop`.
BitVector blocksThatReach(const Divergence& divergence, Test goal, Test stop) {
  const auto& steps = divergence.steps();
  BitVector reaches(steps.size());
  BitVector stops(steps.size());
  SmallVector<const BasicBlock*> found;
  for (const auto& [place, step] : enumerate(steps)) {
    const auto first = find_if(*step.block, [&](const Instruction& each) { return goal(each) || stop(each); });
    if (first == step.block->end()) continue;
    (goal(*first) ? reaches : stops).set(place);
    if (reaches[place]) found.push_back(step.block);
  }
  while (!found.empty()) {
    for (const BasicBlock* predecessor : predecessors(found.pop_back_val())) {
      const unsigned place = divergence.placeOf(predecessor);
      if (reaches[place] || stops[place]) continue;
      reaches.set(place);
      found.push_back(predecessor);
    }
  }
  return reaches;
}

/// The first `subject` that can run while other lanes are held back at one of `blocks`.
const Instruction* runsWhileLanesAreAt(const Divergence& divergence, Test subject, const BitVector& blocks) {
  for (const Divergence::Step& step : divergence.steps()) {
    if (none_of(step.deferred, [&](unsigned place) { return blocks[place]; })) continue;
    if (const auto found = find_if(*step.block, subject); found != step.block->end()) return &*found;
  }
  return nullptr;
}

/// A divergent branch with a barrier ahead on one side, and on the other only work that the barrier has to wait for.
const Instruction* branchAroundBarrier(const Divergence& divergence, const BitVector& hasWork) {
  const BitVector hasBarrier = blocksThatReach(divergence, isBarrier, never);
  for (const Divergence::Step& step : divergence.steps()) {
    const Instruction* branch = step.block->getTerminator();
    if (!divergence.diverges(*branch)) continue;
    const unsigned left = divergence.placeOf(branch->getSuccessor(0));
    const unsigned right = divergence.placeOf(branch->getSuccessor(1));
    if (hasBarrier[left] != hasBarrier[right] && hasWork[hasBarrier[left] ? right : left]) return branch;
  }
  return nullptr;
}

}  // namespace

bool waitsForLanes(const Instruction& instruction) {
  return isWarpSync(primitiveOf(instruction)) && primitiveOf(*instruction.getOperand(0)) != Primitive::ActiveMask;
}

std::string Obstacle::describe() const {
  const std::string place = sourcePosition(*where);
  return place.empty() ? what : concat(what, " at ", place);
}

std::optional<Obstacle> findLockstepObstacle(const Divergence& divergence, BranchOrder order) {
  if (const std::vector<const Loop*> spinning = findSpinLoops(divergence.loops()); !spinning.empty()) {
    return Obstacle{spinning.front()->getHeader()->getTerminator(), "a loop that may wait for another thread"};
  }
  // Held-back lanes matter to a warp operation only if they could still take part in it. Past a barrier they cannot.
  if (const Instruction* sync =
          runsWhileLanesAreAt(divergence, waitsForLanes, blocksThatReach(divergence, waitsForLanes, isBarrier))) {
    return Obstacle{sync, "a warp operation in divergent code"};
  }
  // A barrier may ignore held-back lanes only if they have nothing left to do but exit.
  const BitVector hasWork = blocksThatReach(divergence, isObservable, never);
  const Instruction* barrier = runsWhileLanesAreAt(divergence, isBarrier, hasWork);
  if (barrier == nullptr && order == BranchOrder::Unknown) barrier = branchAroundBarrier(divergence, hasWork);
  if (barrier != nullptr) return Obstacle{barrier, "a barrier in divergent code"};
  return std::nullopt;
}

}  // namespace vernier::compiler
