#include "compiler/host/vector/callees.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/analysis/flow/walk.h"
#include "compiler/analysis/memory/memory_uses.h"
#include "compiler/host/callees/copies.h"
#include "compiler/host/callees/references.h"
#include "compiler/host/calls/context_calls.h"
#include "compiler/host/calls/math_libraries.h"
#include "compiler/host/kernel/callee_kinds.h"
#include "compiler/host/kernel/retarget.h"
#include "compiler/host/shaping/local_arrays.h"
#include "compiler/host/shaping/scalarizer.h"
#include "compiler/host/shaping/widenable.h"
#include "compiler/lower/undefined/joins.h"
#include "compiler/lower/undefined/variables.h"
#include "compiler/support/passes.h"

namespace vernier::compiler {
namespace {

/// A call spills every vector register, which costs about as much as a function of this size does.
constexpr unsigned kMostInlinedInstructions = 100;
constexpr unsigned kMostInstructionsAfterInlining = 1000;
constexpr unsigned kMostUnfoldedInstructions = 800;
constexpr unsigned kMostUnfoldedLevels = 16;
/// The code generator takes minutes for a much longer block of vector instructions.
constexpr size_t kMostInstructionsInABlock = 5000;

void simplify(Function& function) {
  expandCopies(function);
  runPasses(function, "sroa<preserve-cfg>");
  settleUnsetValues(function);
  takeVectorsApart(function);
  holdJoins(function);
  runPasses(function, "early-cse,correlated-propagation,instsimplify,adce,simplifycfg");
  releaseJoins(*function.getParent());
}

void inlineCall(CallInst& call) {
  InlineFunctionInfo unused;
  InlineFunction(call, unused, false, nullptr, false);
}

/// Inlines level after level, and says whether the calls came to an end before the thread grew too much.
bool unfold(Function& thread) {
  const unsigned most = thread.getInstructionCount() + kMostUnfoldedInstructions;
  for (unsigned level = 0; level < kMostUnfoldedLevels; ++level) {
    std::vector<CallInst*> calls = allOf<CallInst>(thread);
    std::erase_if(calls, [](const CallInst* call) { return calleeOf(*call) == nullptr; });
    if (calls.empty()) return true;
    for (CallInst* call : calls) {
      Function& callee = *calleeOf(*call);
      if (thread.getInstructionCount() + callee.getInstructionCount() > most || findUnwidenable(callee)) return false;
      inlineCall(*call);
    }
    simplify(thread);
  }
  return false;
}

/// A recursion whose depth is a constant, or has a small bound, needs no call at all. Says whether none is left.
bool unfoldIfShallow(Function& thread) {
  ValueToValueMapTy unused;
  Function& trial = *CloneFunction(&thread, unused);
  const bool isShallow = unfold(trial);
  trial.eraseFromParent();
  if (!isShallow) return false;
  unfold(thread);
  // Only what has become a loop can still run out of stack.
  const LoopInfo loops{DominatorTree(thread)};
  for (CallInst* call : allOf<CallInst>(thread)) {
    if (isFailure(*call) && !isa<Constant>(call->getArgOperand(0)) && loops[call->getParent()] == nullptr)
      call->eraseFromParent();
  }
  runPasses(thread, "adce");
  return true;
}

/// In a loop the lanes stay together, where a call on each side of a branch would part them. It still counts the stack.
/// A function that calls itself twice in a row is quicker as it is.
void loopInsteadOfRecursing(Function& callee) {
  bool branches = false;
  for (CallInst* call : allOf<CallInst>(callee)) {
    if (calleeOf(*call) != &callee) continue;
    walkFrom(*call->getNextNode(), [&](const Instruction& later) {
      branches = branches || calleeOf(later) == &callee;
      return !branches;
    });
  }
  if (!branches) runPasses(callee, "tailcallelim,instsimplify");
}

/// One level deep. Most calls of a function that recurses twice are of leaves, and those are then no calls.
void inlineSmallCallees(Function& caller) {
  ValueToValueMapTy unused;
  Function& asItWas = *CloneFunction(&caller, unused);
  bool changed = false;
  for (CallInst* call : allOf<CallInst>(caller)) {
    Function* callee = calleeOf(*call) == &caller ? &asItWas : calleeOf(*call);
    if (callee == nullptr || (callee->getInstructionCount() > kMostInlinedInstructions && !callee->hasOneUse()) ||
        caller.getInstructionCount() + callee->getInstructionCount() > kMostInstructionsAfterInlining ||
        findUnwidenable(*callee))
      continue;
    call->setCalledFunction(callee);
    inlineCall(*call);
    changed = true;
  }
  asItWas.eraseFromParent();
  if (changed) simplify(caller);
}

/// In whatever order lanes count or take a minimum, the result is the same.
bool mayPassValues(const Instruction& instruction) {
  return !(isa<AtomicRMWInst>(instruction) && instruction.use_empty()) && writesShared(instruction);
}

bool widens(Function& callee) {
  const auto isLong = [](const BasicBlock& block) { return block.size() > kMostInstructionsInABlock; };
  return none_of(callee, isLong) && !findExcess(callee) && !findUnwidenable(callee);
}

void chooseKinds(const Functions& callees, unsigned lanes) {
  DenseSet<const Function*> passing;
  for (const Function* callee : callees) {
    if (lanes == abi::kWarpSize && any_of(instructions(*callee), mayPassValues)) passing.insert(callee);
  }
  SmallVector<Function*> inLockstep;
  for (Function* callee : callees) {
    if (any_of(reachableFunctions(*callee), [&](const Function* each) { return passing.contains(each); })) {
      setCalleeKind(*callee, CalleeKind::InLockstep);
      inLockstep.push_back(callee);
    } else if (widens(*callee)) {
      setCalleeKind(*callee, CalleeKind::EitherWay);
    }
  }
  // Whatever calls a refused function cannot be widened either.
  while (true) {
    auto* const refused = find_if_not(inLockstep, [](Function* callee) { return widens(*callee); });
    if (refused == inLockstep.end()) return;
    setCalleeKind(**refused, CalleeKind::Refused);
    inLockstep.erase(refused);
  }
}

/// A lane's result must not depend on how many others take part in a call.
void useVectorMath(Function& callee) {
  constexpr unsigned kFloatsInARegister = 8;
  LaneBuilder builder(callee, kFloatsInARegister);
  for (CallInst* call : allOf<CallInst>(callee)) {
    const Function* math = call->getCalledFunction();
    if (math == nullptr || !hasVectorMath(*math) || isReciprocalRoot(*math)) continue;
    builder.SetInsertPoint(call);
    const SmallVector<Value*> arguments(map_range(call->args(), [&](Value* each) { return builder.broadcast(each); }));
    Value* results = callVectorMath(builder, *math, arguments, abi::HostIsa::Avx2);
    replaceAndErase(*call, builder.CreateExtractElement(results, uint64_t{0}));
  }
}

}  // namespace

void prepareCallees(Function& thread, unsigned lanes) {
  Functions callees = copyCallees(thread);
  if (callees.empty()) return;
  simplify(thread);
  for (Function* callee : callees) {
    inlineMath(*callee);
    simplify(*callee);
  }
  if (passReferencesAsValues(callees)) {
    simplify(thread);
    for (Function* callee : callees) simplify(*callee);
  }
  if (unfoldIfShallow(thread)) return;
  for (Function* callee : callees) loopInsteadOfRecursing(*callee);
  if (unfoldIfShallow(thread)) return;
  for (Function* callee : reverse(callees)) inlineSmallCallees(*callee);
  chooseKinds(callees, lanes);
}

unsigned sizeWithCallees(Function& thread) {
  unsigned size = thread.getInstructionCount();
  for (const Function* function : reachableFunctions(thread)) {
    if (isWidened(*function)) size += function->getInstructionCount();
  }
  return size;
}

void finishCallees(std::span<HostKernelCode> kernels) {
  if (kernels.empty()) return;
  Functions needed;
  for (HostKernelCode& kernel : kernels) {
    for (const VectorVariant& variant : kernel.variants) {
      const Functions reached = reachableFunctions(*variant.function);
      needed.insert_range(reached);
      kernel.gangsMakeCalls = kernel.gangsMakeCalls || any_of(make_pointee_range(reached), isCallee) ||
                              any_of(instructions(*variant.function), isFailure);
    }
  }
  SmallVector<Function*> unneeded;
  for (Function& function : *kernels.front().thread->getParent()) {
    if (!isCallee(function)) continue;
    if (!needed.contains(&function)) {
      unneeded.push_back(&function);
      continue;
    }
    function.addDereferenceableParamAttr(kContext, sizeof(abi::BlockContext));
    checkStackOnEntry(function);
    if (calleeKindOf(function) == CalleeKind::Gang) continue;
    compileFor(function, abi::HostIsa::Avx2);
    if (calleeKindOf(function) != CalleeKind::ByLane) useVectorMath(function);
  }
  for (Function* function : unneeded) function->dropAllReferences();
  for (Function* function : unneeded) function->eraseFromParent();
}

}  // namespace vernier::compiler
