#include "compiler/amdgpu/state_machine.h"

#include <llvm/Demangle/Demangle.h>

#include <cstddef>

#include "common/assert.h"
#include "compiler/amdgpu/call_stack.h"
#include "compiler/amdgpu/kept_values.h"
#include "compiler/analysis/flow/markers.h"
#include "compiler/analysis/scheduling/stops.h"
#include "compiler/devicelib/amdgpu/reschedule.h"
#include "compiler/lower/control_flow.h"
#include "compiler/lower/primitives.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/passes.h"
#include "compiler/support/resume_points.h"

namespace vernier::compiler {
namespace {

using progress::Lane;
using progress::Wait;

/// With a stack, a place has the stop's rank in these bits. Above them it falls as the stack grows, so that lanes in a
/// call go before those that wait for its end.
constexpr unsigned kRankBits = 16;
constexpr uint32_t kHeightOfKernel = (progress::kHeld >> kRankBits) - 1;

/// Something at which a lane of a state machine would have to stop inside a call.
std::optional<Obstacle> findStopIn(Function& callee, bool countsBarriers) {
  const auto obstacle = [&](const Instruction& where, const char* what) {
    return Obstacle{&where, formatted("{} in '{}', which is not inlined,", what, demangle(callee.getName()))};
  };
  if (const std::vector<WaitingLoop> loops = loopsThatWaitForThreads(callee); !loops.empty())
    return obstacle(*loops.front().latch, "a loop that may wait for another thread");
  for (const Instruction& instruction : instructions(callee)) {
    if (waitsForLanes(instruction)) return obstacle(instruction, "a warp operation");
    if (primitiveOf(instruction) == Primitive::EndThread) return obstacle(instruction, "an exit");
    if (countsBarriers && isBarrier(instruction)) return obstacle(instruction, "a barrier");
  }
  return std::nullopt;
}

bool stopsInCalls(Function& kernel) {
  const Functions functions = reachableUserFunctions(kernel);
  return any_of(drop_begin(functions), [](Function* callee) { return findStopIn(*callee, true).has_value(); });
}

/// Rewrites one kernel, and holds the blocks and the variable that all of its stops share.
class StateMachineBuilder {
 public:
  explicit StateMachineBuilder(Function& kernel) : kernel_(kernel), builder_(kernel.getContext()) {}

  void build() {
    const KernelStops plan =
        stopsInCalls(kernel_) ? absorbCallees(kernel_) : KernelStops{planStops(kernel_, nullptr, LaneOrder::Together)};
    frame_ = plan.frame;
    ASSERT(frame_ == nullptr || plan.stops.size() < kHeightOfKernel);
    returnWhereThreadEnds(kernel_);
    const std::vector<Instruction*> original = allOf(kernel_);
    createLoop();
    for (Instruction* each : plan.prologue) each->moveBefore(kernel_.getEntryBlock().getTerminator()->getIterator());
    for (Instruction* instruction : original) {
      if (isa<ReturnInst>(instruction)) {
        resumptions_[instruction->getParent()] = nullptr;
        leave(*instruction, Wait::kExited);
      } else if (instruction->isLifetimeStartOrEnd()) {
        instruction->eraseFromParent();
      }
    }
    for (CallInst* stop : plan.stops) stopAt(*stop);
    for (const auto& [terminator, rank] : plan.jumps) {
      builder_.SetInsertPoint(terminator);
      storePlace(rank);
      leave(*terminator, Wait::kNothing);
    }
    const std::vector<AllocaInst*> variables = keepValuesInVariables(kernel_);
    // With a stack, only the run shows where a thread goes on.
    if (frame_ == nullptr && plan.jumps.empty()) mergeKeptValues(kernel_, variables, resumptions_);
    runPasses(kernel_, "mem2reg");
  }

 private:
  Value* field(size_t offset) { return builder_.CreateInBoundsPtrAdd(lane_, builder_.getInt32(offset)); }

  void createLoop() {
    BasicBlock& entry = kernel_.getEntryBlock();
    BasicBlock* start = splitAfterVariables(kernel_);
    const auto createBlock = [&](const char* name) { return BasicBlock::Create(kernel_.getContext(), name, &kernel_); };
    BasicBlock* dispatch = createBlock("dispatch");
    schedule_ = createBlock("schedule");
    BasicBlock* exit = createBlock("exit");

    Type* word = builder_.getInt32Ty();
    lane_ = createVariable(kernel_, ArrayType::get(word, sizeof(Lane) / sizeof(uint32_t)));
    builder_.SetInsertPoint(entry.getTerminator());
    builder_.CreateMemSet(lane_, builder_.getInt8(0), sizeof(Lane), lane_->getAlign());
    entry.getTerminator()->setSuccessor(0, dispatch);

    builder_.SetInsertPoint(dispatch);
    PHINode* place = builder_.CreatePHI(word, 2);
    place->addIncoming(builder_.getInt32(0), &entry);
    Value* rank = frame_ != nullptr ? builder_.CreateAnd(place, maskTrailingOnes<uint32_t>(kRankBits)) : place;
    dispatch_ = builder_.CreateSwitch(rank, schedule_);
    dispatch_->addCase(builder_.getInt32(0), start);

    builder_.SetInsertPoint(schedule_);
    CallInst* answer = builder_.CreateCall(
        kernel_.getParent()->getOrInsertFunction(progress::kScheduler, word, lane_->getType()), lane_);
    answer->setConvergent();
    place->addIncoming(answer, schedule_);
    builder_.CreateCondBr(builder_.CreateICmpEQ(answer, builder_.getInt32(progress::kWaveHasExited)), exit, dispatch);

    builder_.SetInsertPoint(exit);
    builder_.CreateRetVoid();
  }

  static Wait waitAt(const CallInst& stop) {
    if (isBarrier(stop)) return Wait::kBarrier;
    switch (primitiveOf(stop)) {
#define WARP_OPERATION(Id, ...) \
  case Primitive::Id: return Wait::k##Id;
#include "compiler/primitives.def"
      default: return markerOf(stop) == Marker::Wait ? Wait::kLoop : Wait::kNothing;
    }
  }

  void storePlace(Value* rank) {
    Value* place = rank;
    if (frame_ != nullptr) {
      Value* depth =
          builder_.CreateUDiv(builder_.CreateLoad(rank->getType(), frame_), builder_.getInt32(kFrameAlignment));
      place = builder_.CreateOr(
          builder_.CreateShl(builder_.CreateSub(builder_.getInt32(kHeightOfKernel), depth), kRankBits), rank);
    }
    builder_.CreateStore(place, field(offsetof(Lane, place)));
  }

  void stopAt(CallInst& stop) {
    ASSERT(stop.arg_size() <= std::extent_v<decltype(Lane::operands)>);
    BasicBlock* before = stop.getParent();
    ConstantInt* rank = builder_.getInt32(dispatch_->getNumCases());
    BasicBlock* after = before->splitBasicBlock(&stop, "resume");
    dispatch_->addCase(rank, after);
    // The new block has the old one's end.
    if (resumptions_.contains(before)) resumptions_.insert({after, resumptions_.lookup(before)});
    resumptions_[before] = after;
    builder_.SetInsertPoint(before->getTerminator());
    storePlace(rank);
    for (const Use& argument : stop.args())
      builder_.CreateStore(argument, field(offsetof(Lane, operands) + argument.getOperandNo() * sizeof(uint32_t)));
    leave(*before->getTerminator(), waitAt(stop));
    builder_.SetInsertPoint(&stop);
    replaceAndErase(stop, stop.getType()->isVoidTy()
                              ? nullptr
                              : builder_.CreateLoad(stop.getType(), field(offsetof(Lane, result))));
  }

  void leave(Instruction& terminator, Wait wait) {
    builder_.SetInsertPoint(&terminator);
    builder_.CreateStore(builder_.getInt32(wait), field(offsetof(Lane, wait)));
    builder_.CreateBr(schedule_);
    terminator.eraseFromParent();
  }

  Function& kernel_;
  IRBuilder<> builder_;
  BasicBlock* schedule_ = nullptr;
  SwitchInst* dispatch_ = nullptr;
  AllocaInst* lane_ = nullptr;
  AllocaInst* frame_ = nullptr;
  Resumptions resumptions_;
};

}  // namespace

std::vector<WaitingLoop> loopsThatWaitForThreads(Function& function) {
  canonicalizeControlFlow(function);
  std::vector<WaitingLoop> loops = findWaitingLoops(function);
  std::erase_if(loops, [](const WaitingLoop& loop) { return loop.patience == abi::Patience::Clock; });
  return loops;
}

std::optional<Obstacle> needsStateMachine(Function& kernel, std::span<const WaitingLoop> loops, unsigned waveSize) {
  // A block may have any shape, so nothing is known of how thread indices fall into warps.
  const Divergence inWarp(kernel, {abi::kWarpSize, abi::GangLayout::Linear});
  std::optional<Divergence> inWave;
  if (waveSize != abi::kWarpSize) inWave.emplace(kernel, Gang{waveSize, abi::GangLayout::Linear});
  std::optional<Obstacle> obstacle = findProgressObstacle(inWave ? *inWave : inWarp, loops, BranchOrder::Unknown);
  if (!obstacle) obstacle = findWarpObstacle(inWarp);
  const Functions functions = reachableUserFunctions(kernel);
  for (Function* callee : drop_begin(functions)) {
    if (!obstacle) obstacle = findStopIn(*callee, false);
    if (!obstacle && mayRun(*callee, isBarrier))
      obstacle =
          findProgressObstacle(Divergence(*callee, {waveSize, abi::GangLayout::Linear}), {}, BranchOrder::Unknown);
  }
  return obstacle;
}

void makeStateMachine(Function& kernel, std::span<const WaitingLoop> loops) {
  markWaits(loops);
  StateMachineBuilder(kernel).build();
}

}  // namespace vernier::compiler
