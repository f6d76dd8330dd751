#include "compiler/host/callees/copies.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include <set>

#include "compiler/analysis/flow/markers.h"
#include "compiler/analysis/memory/memory_uses.h"
#include "compiler/analysis/waiting/waiting_loops.h"
#include "compiler/host/callees/dispatchers.h"
#include "compiler/host/calls/context_calls.h"
#include "compiler/host/kernel/callee_kinds.h"
#include "compiler/host/kernel/context_access.h"
#include "compiler/host/kernel/denormal_mode.h"
#include "compiler/lower/control_flow.h"
#include "compiler/lower/denormals.h"
#include "compiler/lower/primitives.h"
#include "compiler/support/resume_points.h"

namespace vernier::compiler {
namespace {

/// What a call counts as, beside its local variables: a return address and a few saved registers.
constexpr uint64_t kCallBytes = 32;
/// Each kernel has its own copies, so many kernels with large callees in common would take long to compile.
constexpr uint64_t kAlwaysCopiedInstructions = 2000;
constexpr uint64_t kMostCopiedInstructions = 80000;
/// The lane's index counts as a fourth dimension.
constexpr unsigned kLaneDimension = 3;

std::optional<unsigned> indexReadBy(const Instruction& instruction) {
  if (isThreadIndex(instruction)) return dimensionOf(cast<CallBase>(instruction));
  return isLaneIndex(instruction) ? std::optional(kLaneDimension) : std::nullopt;
}

/// After any other failure the block can end at once, but each thread has to print its own assertion.
bool endsOneThread(const Instruction& instruction) {
  return is_contained({Primitive::EndThread, Primitive::AssertionFailed}, primitiveOf(instruction));
}

std::vector<CallInst*> userCallsIn(Function& function) {
  std::vector<CallInst*> calls = allOf<CallInst>(function);
  std::erase_if(calls, [](const CallInst* call) { return !entersUserCode(*call); });
  return calls;
}

bool hasWaitingLoop(Function& function) {
  ValueToValueMapTy unused;
  Function* trial = CloneFunction(&function, unused);
  canonicalizeControlFlow(*trial);
  const bool found = !findWaitingLoops(*trial).empty();
  trial->eraseFromParent();
  return found;
}

bool hasUnknownTarget(const Instruction& instruction) {
  const auto* call = dyn_cast<CallBase>(&instruction);
  return call != nullptr && call->getCalledFunction() == nullptr &&
         (call->isInlineAsm() || !canDispatch(*const_cast<Module*>(call->getModule()), *call->getFunctionType()));
}

bool cannotBeCopied(Function& function) {
  const auto obstructs = [](const Instruction& each) {
    return traitsOf(each).meeting != Meeting::None || markerOf(each) != Marker::None || hasUnknownTarget(each);
  };
  return any_of(instructions(function), obstructs) || hasWaitingLoop(function);
}

uint64_t countedBytes(Function& function) {
  uint64_t bytes = kCallBytes;
  for (const AllocaInst* variable : allOf<AllocaInst>(function))
    bytes += variable->getAllocationSize(function.getDataLayout()).value_or(TypeSize::getFixed(0));
  return bytes;
}

/// Copies all that one thread calls.
class Copier {
 public:
  explicit Copier(Function& thread) : thread_(thread), builder_(thread.getContext()) {}

  Functions copy() {
    std::vector<CallInst*> calls = userCallsIn(thread_);
    std::erase_if(calls, [&](const CallInst* call) { return !admit(*call); });
    if (calls.empty()) return {};
    if (isMarkedFlushing(thread_) && (any_of(make_pointee_range(admitted_), needsDefaultMode) ||
                                      needsDefaultMode(thread_) || hasWaitingLoop(thread_)))
      flushInCode(thread_);

    const SmallVector<Value*> added = createAddedArguments();
    for (const Value* argument : added) addedTypes_.push_back(argument->getType());
    for (CallInst* call : calls) redirect(*call, added);
    while (!withoutBody_.empty()) fill(*withoutBody_.pop_back_val());
    for (Function* dispatcher : make_second_range(dispatchers_)) dispatcher->eraseFromParent();

    if (mayEnd_) {
      endWithCallees(thread_);
      for (Function* function : all_) endWithCallees(*function);
    }
    return all_;
  }

 private:
  /// Whether the call can go to a copy. If so, notes what the functions behind it need.
  bool admit(const CallInst& call) {
    Functions entered = functionsEnteredBy(call);
    entered.remove_if([&](Function* each) { return isLibrary(*each) || admitted_.contains(each); });
    if (hasUnknownTarget(call) || !fitsBudget(entered) || any_of(make_pointee_range(entered), cannotBeCopied))
      return false;
    admitted_.insert_range(entered);
    for (const Function* function : entered) {
      for (const Instruction& instruction : instructions(*function)) {
        if (const std::optional<unsigned> dimension = indexReadBy(instruction)) indices_.insert(*dimension);
        mayEnd_ = mayEnd_ || endsOneThread(instruction);
      }
    }
    return true;
  }

  bool fitsBudget(const Functions& entered) const {
    uint64_t added = 0;
    uint64_t present = 0;
    for (Function& function : *thread_.getParent()) {
      if (entered.contains(&function) || admitted_.contains(&function)) added += function.getInstructionCount();
      if (isCallee(function)) present += function.getInstructionCount();
    }
    return added <= kAlwaysCopiedInstructions || present + added <= kMostCopiedInstructions;
  }

  SmallVector<Value*> createAddedArguments() {
    builder_.SetInsertPoint(&splitAfterVariables(thread_)->front());
    Type* word = builder_.getInt32Ty();
    Value* context = thread_.getArg(kContext);
    Value* bytes = readContext(builder_, context, offsetof(abi::BlockContext, threadStackBytes), builder_.getInt64Ty());
    Value* room = builder_.CreateBinaryIntrinsic(Intrinsic::umin, bytes, builder_.getInt64(INT32_MAX));
    SmallVector<Value*> added{context, builder_.CreateTrunc(room, word)};
    for (const unsigned dimension : indices_) {
      added.push_back(dimension == kLaneDimension
                          ? createLaneIndex(builder_)
                          : createPrimitive(builder_, Primitive::ThreadIndex, word, {builder_.getInt32(dimension)}));
    }
    if (mayEnd_) builder_.CreateStore(builder_.getInt32(0), added.emplace_back(createVariable(thread_, word)));
    return added;
  }

  Function& copyOf(Function& original) {
    Function*& copy = copies_[&original];
    if (copy != nullptr) return *copy;
    SmallVector<Type*> parameters = addedTypes_;
    append_range(parameters, original.getFunctionType()->params());
    copy = Function::Create(FunctionType::get(original.getReturnType(), parameters, false),
                            GlobalValue::InternalLinkage, original.getName() + ".lane", original.getParent());
    copy->addFnAttr(Attribute::NoUnwind);
    setCalleeKind(*copy, CalleeKind::ByLane);
    withoutBody_.push_back(&original);
    all_.insert(copy);
    return *copy;
  }

  void redirect(CallInst& call, SmallVector<Value*> arguments) {
    Function* target = call.getCalledFunction();
    if (target == nullptr) {
      Function*& dispatcher = dispatchers_[call.getFunctionType()];
      if (dispatcher == nullptr) dispatcher = &createDispatcher(*thread_.getParent(), *call.getFunctionType());
      target = dispatcher;
      arguments.push_back(call.getCalledOperand());
    }
    append_range(arguments, call.args());
    replaceAndErase(call, IRBuilder<>(&call).CreateCall(&copyOf(*target), arguments));
  }

  void takeBody(Function& copy, Function& original) const {
    ValueToValueMapTy unused;
    Function& clone = *CloneFunction(&original, unused);
    stripDebugInfo(clone);
    if (!isMarkedFlushing(thread_)) flushInCode(clone);
    removeUnreachableBlocks(clone);
    copy.splice(copy.end(), &clone);
    for (auto [before, after] : zip_equal(clone.args(), drop_begin(copy.args(), addedTypes_.size())))
      before.replaceAllUsesWith(&after);
    clone.eraseFromParent();
  }

  void fill(Function& original) {
    Function& copy = copyOf(original);
    takeBody(copy, original);
    SmallVector<Value*> added(make_pointer_range(copy.args()));
    added.truncate(addedTypes_.size());
    if (const std::vector<CallInst*> calls = userCallsIn(copy); !calls.empty()) {
      builder_.SetInsertPoint(&splitAfterVariables(copy)->front());
      added[kRoom] = builder_.CreateSub(added[kRoom], builder_.getInt32(countedBytes(copy)));
      createFailure(builder_, builder_.CreateIsNeg(added[kRoom]), abi::Fault::StackOverflow);
      for (CallInst* call : calls) redirect(*call, added);
    }
    for (CallInst* call : allOf<CallInst>(copy)) {
      if (const std::optional<unsigned> dimension = indexReadBy(*call))
        replaceAndErase(*call, added[kFirstIndex + std::distance(indices_.begin(), indices_.find(*dimension))]);
    }
    for (BasicBlock& block : copy) replaceExit(block, added.back());
  }

  void replaceExit(BasicBlock& block, Value* ended) {
    const auto exit = find_if(block, [](const Instruction& each) { return !traitsOf(each).returns; });
    if (exit == block.end()) return;
    changeToUnreachable(&*exit);
    builder_.SetInsertPoint(block.getTerminator());
    if (!mayEnd_) return createFailure(builder_, builder_.getTrue(), abi::Fault::Trap);
    builder_.CreateStore(builder_.getInt32(1), ended);
    returnInsteadOf(*block.getTerminator());
  }

  static void returnInsteadOf(Instruction& terminator) {
    Type* result = terminator.getFunction()->getReturnType();
    IRBuilder<>(&terminator).CreateRet(result->isVoidTy() ? nullptr : Constant::getNullValue(result));
    terminator.eraseFromParent();
  }

  void endWithCallees(Function& caller) {
    for (CallInst* call : allOf<CallInst>(caller)) {
      if (calleeOf(*call) == nullptr) continue;
      builder_.SetInsertPoint(call->getNextNode());
      Value* ended = builder_.CreateLoad(builder_.getInt32Ty(), call->getArgOperand(addedTypes_.size() - 1));
      Value* hasEnded = builder_.CreateIsNotNull(ended);
      returnInsteadOf(*SplitBlockAndInsertIfThen(hasEnded, builder_.GetInsertPoint(), true));
    }
  }

  static constexpr unsigned kRoom = kContext + 1;
  static constexpr unsigned kFirstIndex = kRoom + 1;

  Function& thread_;
  IRBuilder<> builder_;
  Functions admitted_;
  std::set<unsigned> indices_;
  bool mayEnd_ = false;
  SmallVector<Type*> addedTypes_;
  DenseMap<const Function*, Function*> copies_;
  DenseMap<const FunctionType*, Function*> dispatchers_;
  SmallVector<Function*> withoutBody_;
  Functions all_;
};

}  // namespace

Functions copyCallees(Function& thread) { return Copier(thread).copy(); }

}  // namespace vernier::compiler
