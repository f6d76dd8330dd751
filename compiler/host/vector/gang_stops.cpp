#include "compiler/host/vector/gang_stops.h"

#include <llvm/IR/MDBuilder.h>

#include <cstddef>

#include "common/abi/host_gangs.h"
#include "common/assert.h"
#include "compiler/analysis/flow/markers.h"
#include "compiler/analysis/scheduling/stops.h"
#include "compiler/host/kernel/context_access.h"
#include "compiler/host/vector/parting.h"
#include "compiler/lower/primitives.h"
#include "compiler/support/resume_points.h"

namespace vernier::compiler {
namespace {

using abi::GangState;
using abi::Patience;
using abi::StopKind;

StopKind kindOf(const CallInst& stop) {
  switch (markerOf(stop)) {
    case Marker::Pause: return StopKind::Pause;
    case Marker::Step: return StopKind::Step;
    case Marker::Wait: return StopKind::Wait;
    case Marker::None: break;
  }
  if (isBarrier(stop)) return StopKind::Barrier;
  ASSERT(is_contained({Primitive::Shuffle, Primitive::Ballot}, primitiveOf(stop)));
  return primitiveOf(stop) == Primitive::Shuffle ? StopKind::Shuffle : StopKind::Ballot;
}

bool looksLikeWork(const CallInst& stop) {
  return markerOf(stop) == Marker::Wait && patienceOf(stop) == Patience::Work;
}

uint32_t patienceInStops(const CallInst& stop) {
  if (markerOf(stop) != Marker::Wait) return 0;
  return static_cast<uint32_t>(patienceOf(stop)) / (looksLikeWork(stop) ? abi::kRoundsOfWorkPerStop : 1);
}

/// Whether all lanes that started certainly run this block together, since none can have left the others before it.
bool keepsAllLanes(const Divergence& divergence, const BasicBlock& block) {
  const Loop* loop = divergence.loops()[&block];
  return none_of(divergence.steps(), [&](const Divergence::Step& step) {
    const bool comesFirst = divergence.placeOf(step.block) <= divergence.placeOf(&block) ||
                            (loop != nullptr && loop->getOutermostLoop()->contains(step.block));
    // After a wait, the scheduler may complete a warp operation for some lanes only.
    const bool waits = any_of(*step.block, [](const Instruction& each) { return markerOf(each) == Marker::Wait; });
    const bool loses = succ_empty(step.block) || endsInRankedStop(*step.block);
    return comesFirst && (waits || (loses && !step.deferred.empty()));
  });
}

size_t operandOffset(unsigned index) { return offsetof(GangState, operands) + index * sizeof(GangState::operands[0]); }

}  // namespace

void GangStops::enter(const BasicBlock& block) {
  if (block.isEntryBlock()) firstMask_ = builder_.mask();
  origins_[firstBlocks_.emplace_back(builder_.GetInsertBlock())] = &block;
}

Value* GangStops::field(size_t offset) {
  return builder_.CreateInBoundsPtrAdd(builder_.function().getArg(kFrames), builder_.getInt64(offset));
}

Value* GangStops::activeLanes() {
  return builder_.CreateZExt(builder_.maskBits(builder_.mask()), builder_.getInt32Ty());
}

Value* GangStops::hasAllMembers(Value* members) {
  Value* absent = builder_.CreateAnd(readWord(offsetof(GangState, living)), builder_.CreateNot(activeLanes()));
  if (builder_.shapeOf(members).isUniform())
    return builder_.CreateIsNull(builder_.CreateAnd(builder_.first(members), absent));
  Value* misses = builder_.CreateIsNotNull(builder_.CreateAnd(builder_.wide(members), builder_.broadcast(absent)));
  return builder_.CreateNot(builder_.anyLane(builder_.CreateLogicalAnd(builder_.mask(), misses)));
}

/// Null where lanes always stop.
Value* GangStops::mayPass(CallInst& stop) {
  if (isBarrier(stop) || (givesWay(stop) && !looksLikeWork(stop))) return nullptr;
  Value* isFree = builder_.CreateICmpUGE(readWord(offsetof(GangState, lastFreeRank)), builder_.getInt32(rankOf(stop)));
  if (isWarpOperation(stop)) return builder_.CreateAnd(isFree, hasAllMembers(stop.getArgOperand(0)));
  if (!looksLikeWork(stop)) return isFree;
  Value* left = builder_.CreateSub(readWord(offsetof(GangState, roundsLeft)), builder_.getInt32(1));
  builder_.CreateStore(left, field(offsetof(GangState, roundsLeft)));
  return builder_.CreateAnd(isFree, builder_.CreateICmpSGT(left, builder_.getInt32(0)));
}

/// Returns the call that stands for the stop's description.
CallInst* GangStops::leave(CallInst& stop, function_ref<void()> runOthers) {
  for (Use& operand : drop_begin(stop.args(), markerOf(stop) == Marker::Wait ? 1 : 0))
    builder_.CreateAlignedStore(builder_.wide(operand), field(operandOffset(operand.getOperandNo())), Align(64));
  Function& function = builder_.function();
  CallInst* description = builder_.CreateCall(
      function.getParent()->getOrInsertFunction(kDescribeStop, FunctionType::get(builder_.getPtrTy(), true)));
  builder_.CreateStore(description, field(offsetof(GangState, stop)));

  BasicBlock* all = builder_.createBlock("all.stop");
  BasicBlock* some = builder_.createBlock("some.stop");
  Value* lanes = activeLanes();
  builder_.CreateCondBr(builder_.CreateICmpEQ(lanes, readWord(offsetof(GangState, running))), all, some,
                        MDBuilder(stop.getContext()).createLikelyBranchWeights());
  builder_.SetInsertPoint(all);
  builder_.CreateRetVoid();

  builder_.SetInsertPoint(some);
  Value* context = function.getArg(kContext);
  Type* pointer = builder_.getPtrTy();
  CallInst* park =
      builder_.CreateCall(FunctionType::get(builder_.getVoidTy(), {pointer, pointer, lanes->getType()}, false),
                          readContext(builder_, context, offsetof(abi::BlockContext, park), pointer),
                          {context, function.getArg(kFrames), lanes});
  park->addParamAttr(1, Attribute::getWithCaptureInfo(stop.getContext(), CaptureInfo::none()));
  runOthers();
  return description;
}

Value* GangStops::readResult(const CallInst& stop, Value* lanes) {
  Value* results = field(operandOffset(0));
  if (!builder_.shapeOf(&stop).isUniform())
    return builder_.CreateAlignedLoad(builder_.widen(stop.getType()), results, Align(64));
  Value* lane = builder_.CreateBinaryIntrinsic(Intrinsic::cttz, lanes, builder_.getTrue());
  return builder_.CreateLoad(stop.getType(), builder_.CreateInBoundsGEP(stop.getType(), results, lane));
}

void GangStops::translate(CallInst& stop, function_ref<void()> runOthers) {
  BasicBlock* leaving = builder_.createBlock("stop");
  BasicBlock* resumed = builder_.createBlock("resume");
  BasicBlock* after = builder_.createBlock("stopped");
  PHINode* mask = PHINode::Create(builder_.maskType(), 2, "", after);
  const Form form = builder_.storedForms(&stop).front();
  PHINode* result = isWarpOperation(stop) ? PHINode::Create(builder_.typeOf(&stop, form), 2, "", after) : nullptr;

  if (Value* passes = mayPass(stop)) {
    BasicBlock* passing = builder_.createBlock("pass");
    builder_.CreateCondBr(passes, passing, leaving, MDBuilder(stop.getContext()).createLikelyBranchWeights());
    builder_.SetInsertPoint(passing);
    if (result != nullptr) {
      widener_.translate(stop);
      Value* value = builder_.get(&stop, form);
      result->addIncoming(value, builder_.GetInsertBlock());
    }
    mask->addIncoming(builder_.mask(), builder_.GetInsertBlock());
    builder_.CreateBr(after);
  } else {
    builder_.CreateBr(leaving);
  }

  builder_.SetInsertPoint(leaving);
  stops_[stop.getParent()] = {leave(stop, runOthers),
                              resumed,
                              {builder_.getInt32(rankOf(stop)), builder_.getInt32(patienceInStops(stop)),
                               builder_.getInt32(static_cast<uint32_t>(kindOf(stop)))}};

  builder_.SetInsertPoint(resumed);
  Value* lanes = readWord(offsetof(GangState, running));
  Value* known = builder_.variant().gang.layout == abi::GangLayout::WholeRows &&
                         keepsAllLanes(builder_.divergence(), *stop.getParent())
                     ? builder_.getInt32(UINT32_MAX)
                     : lanes;
  // A cast would be done one bit at a time.
  Value* bits = builder_.CreateShl(builder_.broadcast(builder_.getInt32(1)), builder_.steps(lanes->getType(), 1));
  mask->addIncoming(builder_.CreateICmpEQ(builder_.CreateAnd(builder_.broadcast(known), bits), bits), resumed);
  if (result != nullptr) {
    result->addIncoming(readResult(stop, lanes), resumed);
    builder_.define(&stop, form, result);
  }
  builder_.CreateBr(after);

  builder_.SetInsertPoint(after);
  builder_.setMask(mask);
  enter(*stop.getParent()->getSingleSuccessor());
}

/// The tests for waiting lanes belong to no block, and get any. They use no value of the thread's.
void GangStops::findOrigins() {
  SmallVector<const BasicBlock*> pending(firstBlocks_.begin(), firstBlocks_.end());
  while (!pending.empty()) {
    const BasicBlock* block = pending.pop_back_val();
    const BasicBlock* origin = origins_.at(block);
    for (const BasicBlock* next : successors(block)) {
      if (origins_.try_emplace(next, origin).second) pending.push_back(next);
    }
  }
}

void GangStops::listVariables() {
  for (AllocaInst* variable : keepValuesInVariables(builder_.function())) {
    const BasicBlock* definition = nullptr;
    SmallVector<const BasicBlock*> uses;
    for (const User* access : variable->users()) {
      const BasicBlock* origin = origins_.at(cast<Instruction>(access)->getParent());
      (isa<StoreInst>(access) ? definition : uses.emplace_back()) = origin;
    }
    ASSERT(definition != nullptr);
    for (const BasicBlock* block : stopsBetween(*definition, uses)) stops_[block].arguments.push_back(variable);
  }
  for (const Stop& stop : make_second_range(stops_)) {
    builder_.SetInsertPoint(stop.description);
    CallInst* complete = builder_.CreateCall(stop.description->getCalledFunction(), stop.arguments);
    complete->addFnAttr(Attribute::NoMerge);
    replaceAndErase(*stop.description, complete);
  }
}

void GangStops::finish() {
  if (stops_.empty()) return;
  BasicBlock* start = firstBlocks_.front();
  builder_.setMask(firstMask_);
  builder_.SetInsertPoint(isa<Instruction>(firstMask_) ? cast<Instruction>(firstMask_)->getNextNode()
                                                       : &start->front());
  Value* lanes = activeLanes();
  builder_.CreateStore(lanes, field(offsetof(GangState, running)));
  builder_.CreateStore(lanes, field(offsetof(GangState, living)));

  findOrigins();
  Instruction* jump = start->getSinglePredecessor()->getTerminator();
  builder_.SetInsertPoint(jump);
  SwitchInst* dispatch = builder_.CreateSwitch(readWord(offsetof(GangState, rank)), start);
  jump->eraseFromParent();
  for (const Stop& stop : make_second_range(stops_))
    dispatch->addCase(cast<ConstantInt>(stop.arguments[0]), stop.resumed);
  listVariables();
}

}  // namespace vernier::compiler
