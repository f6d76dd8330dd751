#include "compiler/analysis/values/any_lane.h"

namespace vernier::compiler {
namespace {

constexpr StringRef kName = "vernier.any_lane";

}  // namespace

Value* createAnyLane(IRBuilderBase& builder, Value* condition) {
  if (isa<Constant>(condition)) return condition;
  Module& module = *builder.GetInsertBlock()->getModule();
  CallInst* call =
      builder.CreateCall(module.getOrInsertFunction(kName, builder.getInt1Ty(), builder.getInt1Ty()), condition);
  call->setConvergent();
  call->setDoesNotAccessMemory();
  return call;
}

bool isAnyLane(const CallBase& call) { return call.getCalledOperand()->getName() == kName; }

}  // namespace vernier::compiler
