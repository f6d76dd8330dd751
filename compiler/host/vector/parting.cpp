#include "compiler/host/vector/parting.h"

#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/analysis/flow/markers.h"
#include "compiler/analysis/scheduling/lockstep.h"
#include "compiler/analysis/scheduling/stops.h"
#include "compiler/host/kernel/kernel_code.h"
#include "compiler/lower/matrices/operations.h"
#include "compiler/lower/primitives.h"
#include "compiler/support/call_graph.h"

namespace vernier::compiler {
namespace {

/// The call at which lanes really stop for a planned stop, or null if they need not.
CallInst* settleStop(CallInst& planned, const CallInst* previous, Gang gang) {
  IRBuilder<> builder(&planned);
  if (markerOf(planned) == Marker::Step && gang.lanes < abi::kWarpSize) {
    // These lanes cannot tell that they are apart.
    planned.eraseFromParent();
    return nullptr;
  }
  if (markerOf(planned) == Marker::Wait && patienceOf(planned) != abi::Patience::Lock)
    planned.setArgOperand(1, builder.getInt32(0));
  if (!isMatrixOperation(planned)) return &planned;
  // The lanes have to be at this very operation, so they gather in front of it.
  if (previous != nullptr && isMatrixOperation(*previous) && previous->getParent() == planned.getParent())
    return nullptr;
  return createPrimitive(builder, Primitive::Ballot, builder.getInt32Ty(),
                         {planned.getArgOperand(0), builder.getInt32(0)});
}

void rankStops(Function& function, Gang gang) {
  markWaits(findWaitingLoops(function));
  uint32_t rank = 0;
  const CallInst* previous = nullptr;
  for (CallInst* planned : planStops(function, function.getArg(kParameters), LaneOrder::Together)) {
    const bool isMatrix = isMatrixOperation(*planned);
    if (CallInst* stop = settleStop(*planned, previous, gang)) {
      setRank(*stop, ++rank);
      stop->getParent()->splitBasicBlock(stop->getNextNode(), "stopped");
    }
    previous = isMatrix ? planned : nullptr;
  }
}

/// Finds the values that lockstep keeps the same in all lanes, and parted lanes may not.
class DisputedValues {
 public:
  explicit DisputedValues(const Divergence& divergence) : divergence_(divergence), firstApart_(findFirstApart()) {
    for (size_t known = SIZE_MAX; std::exchange(known, timed_.size()) != timed_.size();) {
      for (const Divergence::Step& step : divergence.steps()) {
        for (Instruction& instruction : *step.block) {
          if (dependsOnTime(instruction)) timed_.insert(&instruction);
        }
      }
    }
  }

  /// Returns whether there were any.
  bool makeVarying() const {
    SetVector<Instruction*> disputed = keptAcrossStops();
    // A matrix operation cannot be run in parts, not even for lanes that are in different rounds of a loop.
    disputed.remove_if(
        [&](const Instruction* value) { return !timed_.contains(value) && !(hasMatrices_ && mayBeApart(*value)); });
    // The source lane may be at another shuffle, with another value.
    SmallVector<Use*> shuffled;
    for (const Divergence::Step& step : divergence_.steps()) {
      for (Instruction& call : *step.block) {
        const std::optional<unsigned> copied = traitsOf(call).copiedArgument;
        if (copied && mayBeApart(call) && divergence_.shapeOf(call.getOperand(*copied)).isUniform())
          shuffled.push_back(&call.getOperandUse(*copied));
      }
    }
    for (Use* use : shuffled) use->set(insertVaryingCopy(*use->get(), *cast<Instruction>(use->getUser())));
    for (Instruction* value : disputed) {
      Instruction* varying = insertVaryingCopy(*value, *placeAfter(*value));
      value->replaceUsesWithIf(varying, [&](const Use& use) { return use.getUser() != varying; });
    }
    return !disputed.empty() || !shuffled.empty();
  }

 private:
  static Instruction* placeAfter(Instruction& value) {
    BasicBlock* block = value.getParent();
    if (rankOf(value) != 0) return &block->getSingleSuccessor()->front();
    return isa<PHINode>(value) ? &*block->getFirstInsertionPt() : value.getNextNode();
  }

  unsigned startOfLoopsAround(const BasicBlock& block) const {
    const Loop* loop = divergence_.loops()[&block];
    return divergence_.placeOf(loop != nullptr ? loop->getOutermostLoop()->getHeader() : &block);
  }

  /// The place of the first block that lanes of one warp may run at different times.
  unsigned findFirstApart() {
    unsigned first = divergence_.steps().size();
    for (const std::optional<Obstacle>& obstacle :
         {findWarpObstacle(divergence_), findProgressObstacle(divergence_, {}, BranchOrder::Known)}) {
      if (obstacle) first = std::min(first, startOfLoopsAround(*obstacle->where->getParent()));
    }
    for (const Divergence::Step& step : divergence_.steps()) {
      hasMatrices_ = hasMatrices_ || any_of(*step.block, isMatrixOperation);
      if (!step.deferred.empty() &&
          any_of(*step.block, [](const Instruction& each) { return markerOf(each) == Marker::Wait; }))
        first = std::min(first, startOfLoopsAround(*step.block));
    }
    return first;
  }

  bool mayBeApart(const Instruction& instruction) const {
    return divergence_.placeOf(instruction.getParent()) >= firstApart_;
  }

  /// Whether a branch that depends on the time may have chosen the phi's value.
  bool isSteered(const PHINode& phi) const {
    const BasicBlock* block = phi.getParent();
    if (divergence_.loops().isLoopHeader(block)) return false;
    const BasicBlock* first = divergence_.dominators()[block]->getIDom()->getBlock();
    for (const Loop* loop = divergence_.loops()[first]; loop != nullptr && !loop->contains(block);
         loop = loop->getParentLoop())
      first = loop->getHeader();
    const unsigned start = divergence_.placeOf(first);
    return any_of(ArrayRef(divergence_.steps()).slice(start, divergence_.placeOf(block) - start),
                  [&](const Divergence::Step& step) { return timed_.contains(step.block->getTerminator()); });
  }

  bool dependsOnTime(const Instruction& instruction) const {
    if (instruction.isTerminator() ? divergence_.diverges(instruction) : !divergence_.shapeOf(&instruction).isAffine())
      return false;
    if (traitsOf(instruction).effect == Effect::ReadsClock) return true;
    if (any_of(instruction.operands(), [&](const Value* operand) { return timed_.contains(operand); })) return true;
    if (!mayBeApart(instruction)) return false;
    if (const auto* phi = dyn_cast<PHINode>(&instruction)) return isSteered(*phi);
    if (const auto* load = dyn_cast<LoadInst>(&instruction)) {
      return load->getPointerAddressSpace() != kConstantSpace &&
             load->getPointerOperand()->stripInBoundsOffsets() != load->getFunction()->getArg(kParameters);
    }
    return traitsOf(instruction).meeting != Meeting::None || instruction.mayReadFromMemory();
  }

  static bool crossesStop(const Instruction& value) {
    const BasicBlock* block = value.getParent();
    SmallVector<const BasicBlock*> uses;
    for (const Use& use : value.uses()) {
      const auto* user = cast<Instruction>(use.getUser());
      uses.push_back(isa<PHINode>(user) ? cast<PHINode>(user)->getIncomingBlock(use) : user->getParent());
    }
    return !stopsBetween(rankOf(value) != 0 ? *block->getSingleSuccessor() : *block, uses).empty();
  }

  /// The affine values that outlast a stop. A gang works out an address from its parts where it is used, so those
  /// count.
  SetVector<Instruction*> keptAcrossStops() const {
    SetVector<Instruction*> live;
    for (const Divergence::Step& step : divergence_.steps()) {
      for (Instruction& instruction : *step.block) {
        if ((mayBeApart(instruction) || timed_.contains(&instruction)) && crossesStop(instruction))
          live.insert(&instruction);
      }
    }
    for (size_t next = 0; next < live.size(); ++next) {
      Instruction* value = live[next];
      if (divergence_.shapeOf(value).isAffine() || isa<PHINode, FreezeInst>(value) || value->mayReadOrWriteMemory() ||
          !value->getType()->isIntOrPtrTy())
        continue;
      for (Value* operand : value->operands()) {
        if (auto* part = dyn_cast<Instruction>(operand)) live.insert(part);
      }
    }
    live.remove_if([&](const Instruction* value) { return !divergence_.shapeOf(value).isAffine(); });
    return live;
  }

  const Divergence& divergence_;
  bool hasMatrices_ = false;
  unsigned firstApart_;
  /// The affine values and the uniform branches that depend on when they are run.
  DenseSet<const Value*> timed_;
};

Function& copyOf(Function& thread) {
  ValueToValueMapTy unused;
  return *CloneFunction(&thread, unused);
}

}  // namespace

bool stopsInCallees(Function& thread) {
  return any_of(instructions(thread), [](const Instruction& call) {
    return mayRun(call, [&](const Instruction& each) {
      return &each != &call && (isBarrier(each) || isWarpOperation(each) || markerOf(each) != Marker::None);
    });
  });
}

PartingCopy::PartingCopy(Function& thread, Gang gang) : function_(copyOf(thread)) {
  rankStops(function_, gang);
  // A value that now varies can make a branch diverge.
  do {
    divergence_ = std::make_unique<Divergence>(function_, gang);
  } while (gang.lanes == abi::kWarpSize && DisputedValues(*divergence_).makeVarying());
}

SmallVector<const BasicBlock*> stopsBetween(const BasicBlock& definition, ArrayRef<const BasicBlock*> uses) {
  SmallVector<const BasicBlock*> stops;
  SmallVector<const BasicBlock*> entered(uses);
  SmallPtrSet<const BasicBlock*, 16> left;
  while (!entered.empty()) {
    const BasicBlock* block = entered.pop_back_val();
    if (block == &definition) continue;
    for (const BasicBlock* from : predecessors(block)) {
      if (!left.insert(from).second) continue;
      if (endsInRankedStop(*from)) stops.push_back(from);
      entered.push_back(from);
    }
  }
  return stops;
}

}  // namespace vernier::compiler
