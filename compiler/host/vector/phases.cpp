#include "compiler/host/vector/phases.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/analysis/flow/markers.h"
#include "compiler/host/calls/context_calls.h"
#include "compiler/lower/primitives.h"
#include "compiler/support/resume_points.h"

namespace vernier::compiler {
namespace {

constexpr unsigned kMostRecomputed = 12;

Function& takeBody(Function& gang) {
  Type* word = Type::getInt32Ty(gang.getContext());
  SmallVector<Type*> parameters(gang.getFunctionType()->params());
  parameters.push_back(word);
  Function& function = *Function::Create(FunctionType::get(word, parameters, false), GlobalValue::InternalLinkage,
                                         "phases", gang.getParent());
  function.splice(function.end(), &gang);
  for (auto [before, after] : zip_first(gang.args(), function.args())) before.replaceAllUsesWith(&after);
  return function;
}

/// Takes the body of one variant, and builds the switch that resumes it at each phase.
class PhaseSplitter {
 public:
  explicit PhaseSplitter(VectorVariant& variant)
      : variant_(variant), function_(takeBody(*variant.function)), builder_(function_.getContext()) {}

  Phases split() {
    for (ReturnInst* exit : allOf<ReturnInst>(function_)) leave(*exit, 0);
    BasicBlock* start = splitAfterVariables(function_);
    function_.getEntryBlock().getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(&function_.getEntryBlock());
    dispatch_ = builder_.CreateSwitch(function_.getArg(kPhase), start);
    for (CallInst* call : allOf<CallInst>(function_)) {
      if (isBarrier(*call)) stopAt(*call);
    }
    const unsigned firstResumed = dispatch_->getNumSuccessors();
    for (CallInst* call : allOf<CallInst>(function_)) {
      if (markerOf(*call) == Marker::Wait) endUnlessWanted(*call);
      if (givesWay(*call)) stopAt(*call);
    }

    recomputeCheapValues();
    moveToFrame(variant_, function_, keepValuesInVariables(function_));

    Phases phases{&function_,
                  dispatch_->getNumSuccessors(),
                  firstResumed,
                  0,
                  !function_.getArg(kGangY)->use_empty() || !function_.getArg(kGangZ)->use_empty(),
                  {}};
    for (BasicBlock* first : successors(dispatch_)) {
      SmallVector<unsigned>& following = phases.successors.emplace_back();
      for (const BasicBlock* block : depth_first(first)) {
        phases.reachedInstructions += block->size();
        const auto* exit = dyn_cast<ReturnInst>(block->getTerminator());
        const uint64_t next = exit != nullptr ? cast<ConstantInt>(exit->getReturnValue())->getZExtValue() : 0;
        if (next != 0) following.push_back(next);
      }
    }
    return phases;
  }

 private:
  void leave(Instruction& terminator, unsigned nextPhase) {
    builder_.SetInsertPoint(&terminator);
    builder_.CreateRet(builder_.getInt32(nextPhase));
    terminator.eraseFromParent();
  }

  /// The thread that is waited for may have failed.
  void endUnlessWanted(CallInst& wait) {
    builder_.SetInsertPoint(&wait);
    Value* wanted =
        builder_.CreateCall(wait.getModule()->getOrInsertFunction(kKeepWaitingMarker, builder_.getInt32Ty()));
    leave(*SplitBlockAndInsertIfThen(builder_.CreateIsNull(wanted), wait.getIterator(), true), 0);
  }

  void stopAt(CallInst& stop) {
    BasicBlock* before = stop.getParent();
    const unsigned phase = dispatch_->getNumSuccessors();
    dispatch_->addCase(builder_.getInt32(phase), before->splitBasicBlock(&stop, "resume"));
    leave(*before->getTerminator(), phase);
    stop.eraseFromParent();
  }

  /// Adds the instructions that would have to move above the dispatch for `value` to be known there, operands first.
  bool collectInvariant(Value* value, const DominatorTree& dominators, SetVector<Instruction*>& chain, unsigned depth) {
    auto* instruction = dyn_cast<Instruction>(value);
    if (instruction == nullptr || chain.contains(instruction) || dominators.dominates(instruction, dispatch_))
      return true;
    const auto* load = dyn_cast<LoadInst>(instruction);
    const bool constant =
        load != nullptr && (load->hasMetadata(LLVMContext::MD_invariant_load) ||
                            load->getPointerOperand()->stripInBoundsConstantOffsets() == function_.getArg(kParameters));
    const bool pure = !instruction->mayReadOrWriteMemory() && isSafeToSpeculativelyExecute(instruction) &&
                      !instruction->isIntDivRem();
    if (depth > kMostRecomputed || !(constant || pure)) return false;
    if (!all_of(instruction->operands(),
                [&](Value* operand) { return collectInvariant(operand, dominators, chain, depth + 1); }))
      return false;
    chain.insert(instruction);
    return chain.size() <= kMostRecomputed;
  }

  /// Parameters, indices and what follows from them are cheaper to compute again than to save.
  void recomputeCheapValues() {
    const DominatorTree dominators(function_);
    for (Instruction* value : allOf(function_)) {
      if (all_of(value->uses(), [&](const Use& use) { return dominators.dominates(value, use); })) continue;
      SetVector<Instruction*> chain;
      if (!collectInvariant(value, dominators, chain, 0)) continue;
      for (Instruction* link : chain) link->moveBefore(dispatch_->getIterator());
    }
  }

  VectorVariant& variant_;
  Function& function_;
  IRBuilder<> builder_;
  SwitchInst* dispatch_ = nullptr;
};

}  // namespace

std::vector<FramePlace> moveToFrame(VectorVariant& variant, Function& function, std::vector<AllocaInst*> variables) {
  for (Value* local : variant.locals) {
    if (local != nullptr) variables.push_back(cast<AllocaInst>(local));
  }
  // The addresses must come before anything else in the entry block.
  IRBuilder<> builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Align widest = Align::Constant<64>();
  std::vector<FramePlace> places;
  for (AllocaInst* variable : variables) {
    widest = std::max(widest, variable->getAlign());
    const uint64_t offset = alignTo(variant.frameBytes, variable->getAlign());
    variant.frameBytes = offset + function.getDataLayout().getTypeAllocSize(variable->getAllocatedType());
    places.push_back({offset, builder.CreateInBoundsPtrAdd(function.getArg(kFrames), builder.getInt64(offset))});
    replaceAndErase(*variable, places.back().address);
  }
  variant.frameBytes = alignTo(variant.frameBytes, widest);
  return places;
}

Phases splitIntoPhases(VectorVariant& variant) { return PhaseSplitter(variant).split(); }

}  // namespace vernier::compiler
