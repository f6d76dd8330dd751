#include "compiler/amdgpu/state_machine.h"

#include <llvm/Demangle/Demangle.h>

#include "compiler/analysis/spin_loops.h"
#include "compiler/devicelib/amdgpu/reschedule.h"
#include "compiler/lower/primitives.h"
#include "compiler/lower/simplify.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/passes.h"
#include "compiler/support/resume_points.h"
#include "compiler/support/source_errors.h"

namespace vernier::compiler {
namespace {

using progress::Wait;

Error cannotStopIn(const Instruction& where, const char* what) {
  return sourceError(where,
                     concat(what, " in '", demangle(where.getFunction()->getName()),
                            "', which is recursive or otherwise cannot be inlined, is not supported on AMD GPUs yet"));
}

Status checkCallee(Function& callee, bool inStateMachine) {
  // The device library's own functions never wait.
  if (callee.hasFnAttribute(Attribute::NoInline)) return {};
  if (const std::vector<Instruction*> latches = spinLatches(callee); !latches.empty()) {
    return cannotStopIn(*latches.front(), "a loop that may wait for another thread");
  }
  for (const Instruction& instruction : instructions(callee)) {
    if (waitsForLanes(instruction)) return cannotStopIn(instruction, "a warp operation");
    if (inStateMachine && primitiveOf(instruction) == Primitive::Barrier) return cannotStopIn(instruction, "a barrier");
  }
  return {};
}

class StateMachineBuilder {
 public:
  explicit StateMachineBuilder(Function& kernel) : kernel_(kernel), builder_(kernel.getContext()) {}

  void build() {
    const std::vector<Instruction*> latches = spinLatches(kernel_);
    const std::vector<Instruction*> original = allOf(kernel_);
    createLoop();
    for (Instruction* latch : latches) stopBefore(*latch, Wait::Nothing);
    for (Instruction* instruction : original) {
      if (isa<ReturnInst>(instruction)) {
        leave(*instruction, Wait::Exited);
      } else if (instruction->isLifetimeStartOrEnd()) {
        instruction->eraseFromParent();
      } else if (auto* call = dyn_cast<CallInst>(instruction)) {
        convertCall(*call);
      }
    }
    keepValuesInVariables(kernel_);
    runPasses(kernel_, "mem2reg");
  }

 private:
  static constexpr uint32_t kBlocked = UINT32_MAX;

  Value* read(AllocaInst* variable) { return builder_.CreateLoad(variable->getAllocatedType(), variable); }

  AllocaInst* createWord() {
    AllocaInst* variable = createVariable(kernel_, builder_.getInt32Ty());
    builder_.CreateStore(builder_.getInt32(0), variable);
    return variable;
  }

  void createLoop() {
    BasicBlock& entry = kernel_.getEntryBlock();
    BasicBlock* start = splitAfterVariables(kernel_);
    const auto createBlock = [&](const char* name) { return BasicBlock::Create(kernel_.getContext(), name, &kernel_); };
    BasicBlock* dispatch = createBlock("dispatch");
    schedule_ = createBlock("schedule");
    BasicBlock* exit = createBlock("exit");

    Type* word = builder_.getInt32Ty();
    AllocaInst* running = nullptr;
    builder_.SetInsertPoint(entry.getTerminator());
    for (AllocaInst** variable : {&running, &resumeAt_, &wait_, &result_}) *variable = createWord();
    for (AllocaInst*& operand : operands_) operand = createWord();
    entry.getTerminator()->setSuccessor(0, dispatch);

    builder_.SetInsertPoint(dispatch);
    dispatch_ = builder_.CreateSwitch(read(running), schedule_);
    dispatch_->addCase(builder_.getInt32(0), start);

    builder_.SetInsertPoint(schedule_);
    FunctionCallee scheduler =
        kernel_.getParent()->getOrInsertFunction(progress::kScheduler, builder_.getInt64Ty(), word, word, word, word);
    CallInst* answer =
        builder_.CreateCall(scheduler, {read(wait_), read(operands_[0]), read(operands_[1]), read(operands_[2])});
    answer->setConvergent();
    const auto has = [&](uint64_t flag) { return builder_.CreateIsNotNull(builder_.CreateAnd(answer, flag)); };
    builder_.CreateStore(builder_.CreateTrunc(answer, word), result_);
    builder_.CreateStore(
        builder_.CreateSelect(has(progress::kMayContinue), read(resumeAt_), builder_.getInt32(kBlocked)), running);
    builder_.CreateCondBr(has(progress::kWaveHasExited), exit, dispatch);

    builder_.SetInsertPoint(exit);
    builder_.CreateRetVoid();
  }

  void convertCall(CallInst& call) {
    const Primitive primitive = primitiveOf(call);
    if (primitive == Primitive::Barrier) {
      stopBefore(call, Wait::Barrier);
      call.eraseFromParent();
    } else if (isWarpSync(primitive)) {
      builder_.SetInsertPoint(&call);
      for (auto [argument, operand] : zip_first(call.args(), operands_)) builder_.CreateStore(argument, operand);
      stopBefore(call, primitive == Primitive::Shuffle ? Wait::Shuffle : Wait::Ballot);
      builder_.SetInsertPoint(&call);
      replaceAndErase(call, read(result_));
    }
  }

  void stopBefore(Instruction& next, Wait wait) {
    BasicBlock* before = next.getParent();
    ConstantInt* state = builder_.getInt32(dispatch_->getNumCases());
    dispatch_->addCase(state, before->splitBasicBlock(&next, "resume"));
    builder_.SetInsertPoint(before->getTerminator());
    builder_.CreateStore(state, resumeAt_);
    leave(*before->getTerminator(), wait);
  }

  void leave(Instruction& terminator, Wait wait) {
    builder_.SetInsertPoint(&terminator);
    builder_.CreateStore(builder_.getInt32(static_cast<uint32_t>(wait)), wait_);
    builder_.CreateBr(schedule_);
    terminator.eraseFromParent();
  }

  Function& kernel_;
  IRBuilder<> builder_;
  BasicBlock* schedule_ = nullptr;
  SwitchInst* dispatch_ = nullptr;
  AllocaInst* resumeAt_ = nullptr;
  AllocaInst* wait_ = nullptr;
  /// The mask, the value and the source lane of the warp operation that the lane is stopped at.
  std::array<AllocaInst*, 3> operands_{};
  AllocaInst* result_ = nullptr;
};

}  // namespace

Result<std::optional<Obstacle>> needsStateMachine(Function& kernel) {
  canonicalizeControlFlow(kernel);
  // A block may have any shape, so nothing is known of how thread indices fall into warps.
  const Divergence divergence(kernel, {abi::kWarpSize, abi::GangLayout::Linear});
  std::optional<Obstacle> obstacle = findLockstepObstacle(divergence, BranchOrder::Unknown);
  const Functions functions = reachableFunctions(kernel);
  for (Function* callee : drop_begin(functions)) TRY(checkCallee(*callee, obstacle.has_value()));
  return obstacle;
}

void makeStateMachine(Function& kernel) { StateMachineBuilder(kernel).build(); }

}  // namespace vernier::compiler
