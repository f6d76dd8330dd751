#include "compiler/amdgpu/early_exits.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include <optional>

#include "compiler/support/resume_points.h"

namespace vernier::compiler {
namespace {

constexpr size_t kExitsInGroup = 8;
/// A shorter series costs little, and its code is better as it is.
constexpr size_t kFewestExits = 3 * kExitsInGroup;

struct Exit {
  /// Its branch chooses between the exit and `onward`, which has no other predecessor.
  BasicBlock* test;
  BasicBlock* onward;
  /// The one that jumps to the target: `test`, or a block that only `test` leads to.
  BasicBlock* last;
};

/// Each exit is reached only by going on from the one before, and all are in the same loop or in none.
struct Series {
  BasicBlock* target;
  std::vector<Exit> exits;
};

/// Other lanes cannot tell in which round of a loop such a block runs.
bool onlyComputes(const BasicBlock& block) {
  return none_of(block, [](const Instruction& instruction) {
    const auto* call = dyn_cast<CallBase>(&instruction);
    return instruction.mayReadOrWriteMemory() || (call != nullptr && call->isConvergent());
  });
}

std::optional<Exit> exitThrough(BasicBlock& last, const BasicBlock& target, const LoopInfo& loops) {
  if (!isa<BranchInst>(last.getTerminator())) return std::nullopt;
  BasicBlock* test = last.getSingleSuccessor() != nullptr ? last.getSinglePredecessor() : &last;
  const auto* branch = test != nullptr ? dyn_cast<BranchInst>(test->getTerminator()) : nullptr;
  if (branch == nullptr || !branch->isConditional()) return std::nullopt;
  BasicBlock* onward = branch->getSuccessor(branch->getSuccessor(0) == (test == &last ? &target : &last) ? 1 : 0);
  const bool leavesLoop = test != &last && loops[&last] != loops[test];
  if (onward->getSinglePredecessor() == nullptr || loops[onward] != loops[test] || (leavesLoop && !onlyComputes(last)))
    return std::nullopt;
  return Exit{test, onward, &last};
}

std::optional<Series> findSeriesTo(BasicBlock& target, const DominatorTree& dominators, const LoopInfo& loops) {
  std::vector<Exit> exits;
  for (BasicBlock* last : predecessors(&target)) {
    const std::optional<Exit> exit = exitThrough(*last, target, loops);
    if (exit && dominators.isReachableFromEntry(last)) exits.push_back(*exit);
  }
  sort(exits, [&](const Exit& first, const Exit& second) {
    return dominators[first.test]->getDFSNumIn() < dominators[second.test]->getDFSNumIn();
  });
  Series series{&target, {}};
  for (const Exit& exit : exits) {
    const BasicBlock* before = series.exits.empty() ? nullptr : series.exits.back().onward;
    if (before != nullptr && (loops[before] != loops[exit.test] || !dominators.dominates(before, exit.test))) {
      if (series.exits.size() >= kFewestExits) break;
      series.exits.clear();
    }
    series.exits.push_back(exit);
  }
  return series.exits.size() >= kFewestExits ? std::optional(series) : std::nullopt;
}

std::optional<Series> findSeries(Function& function) {
  const auto mayBeTarget = [](const BasicBlock& block) { return block.hasNPredecessorsOrMore(kFewestExits); };
  if (none_of(function, mayBeTarget)) return std::nullopt;
  const DominatorTree dominators(function);
  dominators.updateDFSNumbers();
  const LoopInfo loops(dominators);
  for (BasicBlock& target : make_filter_range(function, mayBeTarget)) {
    if (std::optional<Series> series = findSeriesTo(target, dominators, loops)) return series;
  }
  return std::nullopt;
}

/// Makes the block in which a group's lanes meet those that have left before. It stands in for the target, with a phi
/// for each of the target's, and its lanes that have left go there.
BasicBlock* meetAfter(ArrayRef<Exit> group, BasicBlock* lastMeeting, BasicBlock& target) {
  SmallVector<BasicBlock*> leaving;
  for (const Exit& exit : group) leaving.push_back(exit.last);
  if (lastMeeting != nullptr) leaving.push_back(lastMeeting);

  BasicBlock* rest = group.back().onward;
  BasicBlock* goingOn = rest->splitBasicBlockBefore(rest->getFirstNonPHIIt());
  BasicBlock* meeting = BasicBlock::Create(target.getContext(), "gathered", target.getParent(), rest);
  goingOn->getTerminator()->setSuccessor(0, meeting);
  IRBuilder<> builder(meeting);
  for (PHINode& result : target.phis()) {
    PHINode* gathered = builder.CreatePHI(result.getType(), leaving.size() + 1);
    for (BasicBlock* from : leaving) gathered->addIncoming(result.removeIncomingValue(from, false), from);
    gathered->addIncoming(PoisonValue::get(result.getType()), goingOn);
    result.addIncoming(gathered, meeting);
  }
  PHINode* hasLeft = builder.CreatePHI(builder.getInt1Ty(), leaving.size() + 1, "left");
  for (BasicBlock* from : leaving) {
    hasLeft->addIncoming(builder.getTrue(), from);
    from->getTerminator()->replaceSuccessorWith(&target, meeting);
  }
  hasLeft->addIncoming(builder.getFalse(), goingOn);
  builder.CreateCondBr(hasLeft, &target, rest);
  return meeting;
}

void gather(const Series& series) {
  BasicBlock* meeting = nullptr;
  for (ArrayRef<Exit> rest = series.exits; rest.size() > kExitsInGroup; rest = rest.drop_front(kExitsInGroup))
    meeting = meetAfter(rest.take_front(kExitsInGroup), meeting, *series.target);

  Function& function = *series.target->getParent();
  const std::vector<AllocaInst*> variables = keepValuesInVariables(function);
  // Or else each would be carried round the loop.
  IRBuilder<> builder(series.exits.front().test->getTerminator());
  for (AllocaInst* variable : variables) builder.CreateStore(PoisonValue::get(variable->getAllocatedType()), variable);
  DominatorTree dominators(function);
  PromoteMemToReg(variables, dominators);
}

}  // namespace

void gatherEarlyExits(Module& module) {
  for (Function& function : module) {
    while (const std::optional<Series> series = findSeries(function)) gather(*series);
  }
}

}  // namespace vernier::compiler
