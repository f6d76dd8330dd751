#include "compiler/host/calls/context_calls.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <cstddef>

#include "common/assert.h"
#include "compiler/analysis/flow/markers.h"
#include "compiler/host/calls/checks.h"
#include "compiler/host/calls/primitives.h"
#include "compiler/lower/primitives.h"
#include "compiler/support/resume_points.h"

namespace vernier::compiler {
namespace {

using abi::BlockContext;

constexpr const char* kStackCheckMarker = "vernier.check.stack";
constexpr const char* kFailureMarker = "vernier.fail.if";

Value* step(ContextBuilder& builder, CallInst& call) {
  Value* isNeeded = builder.CreateIsNotNull(builder.field(offsetof(BlockContext, inLockstep), builder.getInt32Ty()));
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(isNeeded, call.getIterator(), false));
  return builder.callService(offsetof(BlockContext, step), builder.getVoidTy());
}

Value* failIf(ContextBuilder& builder, CallInst& call, Value* condition, Value* fault) {
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(condition, call.getIterator(), true));
  builder.callService(offsetof(BlockContext, services.fault), builder.getVoidTy(), {fault});
  return builder.callService(offsetof(BlockContext, services.exitThread), builder.getVoidTy());
}

Value* checkStack(ContextBuilder& builder, CallInst& call) {
  Value* limit = builder.field(offsetof(BlockContext, stackLimit), builder.getPtrTy());
  return failIf(builder, call, builder.CreateICmpULT(builder.CreateStackSave(), limit),
                builder.getInt32(static_cast<uint32_t>(abi::Fault::StackOverflow)));
}

/// What stands for the call, or null if it is neither a primitive nor a marker.
Value* lowerCall(CallInst& call, ContextAccess& contexts) {
  ContextBuilder builder(call, contexts);
  if (primitiveOf(call) != Primitive::None) {
    Value* lowered = lowerPrimitive(builder, call);
    ASSERT(lowered != nullptr);
    return lowered;
  }
  if (const std::optional<CheckCall> check = CheckCall::of(call)) return lowerCheck(builder, *check);
  const auto service = [&](size_t offset) {
    return builder.callService(offset, call.getType(), SmallVector<Value*>(call.args()));
  };
  switch (markerOf(call)) {
    case Marker::Pause: return service(offsetof(BlockContext, pause));
    case Marker::Step: return step(builder, call);
    case Marker::Wait: return service(offsetof(BlockContext, wait));
    case Marker::None: break;
  }
  const StringRef name = call.getCalledOperand()->getName();
  if (name == kKeepWaitingMarker) return service(offsetof(BlockContext, keepWaiting));
  if (name == kFailureMarker) return failIf(builder, call, call.getArgOperand(0), call.getArgOperand(1));
  return name == kStackCheckMarker ? checkStack(builder, call) : nullptr;
}

}  // namespace

void createFailure(IRBuilderBase& builder, Value* condition, abi::Fault fault) {
  FunctionCallee marker = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      kFailureMarker, builder.getVoidTy(), builder.getInt1Ty(), builder.getInt32Ty());
  cast<Function>(marker.getCallee())->setDoesNotThrow();
  cast<Function>(marker.getCallee())->setOnlyAccessesInaccessibleMemory();
  builder.CreateCall(marker, {condition, builder.getInt32(static_cast<uint32_t>(fault))});
}

void checkStackOnEntry(Function& function) {
  IRBuilder<> builder(&splitAfterVariables(function)->front());
  builder.CreateCall(function.getParent()->getOrInsertFunction(kStackCheckMarker, builder.getVoidTy()));
}

bool isFailure(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  return call != nullptr && call->getCalledOperand()->getName() == kFailureMarker;
}

void lowerPrimitivesToContext(Module& module, std::span<const HostKernelCode> kernels) {
  ContextAccess contexts(module, kernels);
  for (CallInst* call : allOf<CallInst>(module)) {
    if (Value* lowered = lowerCall(*call, contexts)) replaceAndErase(*call, lowered);
  }
}

}  // namespace vernier::compiler
