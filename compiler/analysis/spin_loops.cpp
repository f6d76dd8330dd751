#include "compiler/analysis/spin_loops.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/lower/primitives.h"
#include "compiler/lower/simplify.h"
#include "compiler/support/call_graph.h"

namespace vernier::compiler {
namespace {

using namespace PatternMatch;

bool polls(const Instruction& instruction) {
  return !instruction.use_empty() && (instruction.isAtomic() || instruction.isVolatile());
}

/// With one of these in it, a loop reads even plain variables afresh each time round.
bool refreshesMemory(const Instruction& instruction) {
  if (primitiveOf(instruction) == Primitive::Sleep) return true;
  const auto* fence = dyn_cast<FenceInst>(&instruction);
  return fence != nullptr && fence->getOrdering() == AtomicOrdering::SequentiallyConsistent;
}

const Value* withoutBitCasts(const Value* value) {
  while (const auto* conversion = dyn_cast<BitCastInst>(value)) value = conversion->getOperand(0);
  return value;
}

/// The compare-and-swap whose old value this is, or null.
const AtomicCmpXchgInst* swapThatRead(const Value* value) {
  const Value* pair = nullptr;
  return match(withoutBitCasts(value), m_ExtractValue<0>(m_Value(pair))) ? dyn_cast<AtomicCmpXchgInst>(pair) : nullptr;
}

/// The compare-and-swap whose success makes the branch leave the loop, or null.
const AtomicCmpXchgInst* swapThatEnds(const Loop& loop, const BranchInst& branch) {
  if (!branch.isConditional()) return nullptr;
  const bool leavesOnTrue = !loop.contains(branch.getSuccessor(0));
  const Value* pair = nullptr;
  if (leavesOnTrue && match(branch.getCondition(), m_ExtractValue<1>(m_Value(pair))))
    return dyn_cast<AtomicCmpXchgInst>(pair);

  const auto* compare = dyn_cast<CmpInst>(branch.getCondition());
  if (compare == nullptr) return nullptr;
  const CmpInst::Predicate leaving = leavesOnTrue ? compare->getPredicate() : compare->getInversePredicate();
  if (leaving != CmpInst::ICMP_EQ && leaving != CmpInst::FCMP_OEQ) return nullptr;
  for (const unsigned side : {0, 1}) {
    const AtomicCmpXchgInst* swap = swapThatRead(compare->getOperand(side));
    if (swap != nullptr && withoutBitCasts(swap->getCompareOperand()) == withoutBitCasts(compare->getOperand(1 - side)))
      return swap;
  }
  return nullptr;
}

/// Whether each round tries again with the value that the last one saw, until a swap succeeds.
bool retriesSwap(const Loop& loop) {
  const BasicBlock* exiting = loop.getLoopLatch()->getSinglePredecessor();
  if (exiting == nullptr || !loop.isLoopExiting(exiting)) return false;
  const AtomicCmpXchgInst* swap = swapThatEnds(loop, *cast<BranchInst>(exiting->getTerminator()));
  if (swap == nullptr) return false;
  const auto* expected = dyn_cast<PHINode>(withoutBitCasts(swap->getCompareOperand()));
  if (expected == nullptr || expected->getParent() != loop.getHeader()) return false;
  return swapThatRead(expected->getIncomingValueForBlock(loop.getLoopLatch())) == swap;
}

/// Follows polled values through a loop, by data, control and memory, to see whether they decide when it ends.
class PollTracer {
 public:
  explicit PollTracer(const Loop& loop) : loop_(loop) {}

  bool reachesExit() {
    for (size_t known = SIZE_MAX; std::exchange(known, progress()) != progress();) {
      for (const BasicBlock* block : loop_.blocks()) {
        for (const Instruction& instruction : *block) visit(instruction);
      }
    }
    SmallVector<BasicBlock*> exiting;
    loop_.getExitingBlocks(exiting);
    const auto decided = [&](const BasicBlock* block) {
      return polled_.contains(block->getTerminator()) || steered_.contains(block);
    };
    return exiting.empty() ? !polled_.empty() : any_of(exiting, decided);
  }

 private:
  size_t progress() const { return polled_.size() + steered_.size() + (memoryPolled_ ? 1 : 0); }

  void visit(const Instruction& instruction) {
    const auto isPolled = [&](const Value* value) { return polled_.contains(value); };
    const bool fromPoll = any_of(instruction.operands(), isPolled);
    if (fromPoll || (memoryPolled_ && instruction.mayReadFromMemory() && !instruction.use_empty()) ||
        mergesSteeredPaths(instruction) || (!polled_.contains(&instruction) && mayRun(instruction, polls))) {
      if (polled_.insert(&instruction).second && instruction.isTerminator()) steer(*instruction.getParent());
    }
    const bool writesPoll = instruction.mayWriteToMemory() && !isa<LoadInst>(instruction) &&
                            !isWarpSync(primitiveOf(instruction)) && !instruction.isVolatile() &&
                            (fromPoll || steered_.contains(instruction.getParent()));
    memoryPolled_ = memoryPolled_ || writesPoll || refreshesMemory(instruction);
  }

  bool mergesSteeredPaths(const Instruction& instruction) const {
    const auto* phi = dyn_cast<PHINode>(&instruction);
    return phi != nullptr && phi->getParent() != loop_.getHeader() &&
           any_of(phi->blocks(), [&](const BasicBlock* from) {
             return steered_.contains(from) || polled_.contains(from->getTerminator());
           });
  }

  /// Marks the blocks that run, or not, by this block's branch: those that can be reached in this round, and avoided.
  void steer(const BasicBlock& branch) {
    for (const BasicBlock* block : reachedFrom(branch, nullptr)) {
      if (block != &branch && block != loop_.getLoopLatch() &&
          reachedFrom(branch, block).contains(loop_.getLoopLatch()))
        steered_.insert(block);
    }
  }

  SetVector<const BasicBlock*> reachedFrom(const BasicBlock& start, const BasicBlock* avoided) const {
    SetVector<const BasicBlock*> reached;
    reached.insert(&start);
    for (size_t next = 0; next < reached.size(); ++next) {
      for (const BasicBlock* successor : successors(reached[next])) {
        if (successor != avoided && successor != loop_.getHeader() && loop_.contains(successor))
          reached.insert(successor);
      }
    }
    return reached;
  }

  const Loop& loop_;
  DenseSet<const Value*> polled_;
  DenseSet<const BasicBlock*> steered_;
  bool memoryPolled_ = false;
};

}  // namespace

std::vector<const Loop*> findSpinLoops(const LoopInfo& loops) {
  std::vector<const Loop*> spinning;
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    if (!retriesSwap(*loop) && PollTracer(*loop).reachesExit()) spinning.push_back(loop);
  }
  return spinning;
}

std::vector<Instruction*> spinLatches(Function& function) {
  canonicalizeControlFlow(function);
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  std::vector<Instruction*> latches;
  for (const Loop* loop : findSpinLoops(loops)) latches.push_back(loop->getLoopLatch()->getTerminator());
  return latches;
}

}  // namespace vernier::compiler
