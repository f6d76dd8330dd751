#include "compiler/lower/denormals.h"

#include <llvm/IR/IntrinsicInst.h>

#include <limits>

namespace vernier::compiler {
namespace {

constexpr const char* kMark = "denormal-fp-math-f32";

bool computes(const Instruction& instruction) {
  if (isa<BinaryOperator, FCmpInst, FPExtInst, FPTruncInst>(instruction)) return true;
  const auto* call = dyn_cast<CallInst>(&instruction);
  const Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  if (callee == nullptr) return false;
  if (callee->isIntrinsic()) return !callee->isTargetIntrinsic() && call->doesNotAccessMemory();
  return callee->getName().starts_with("__nv_") && !callee->getName().contains("_as_");
}

/// The product inside a fused multiply-add is never rounded.
bool mayBeFused(const Instruction& product) {
  return product.getOpcode() == Instruction::FMul && product.hasAllowContract() && product.hasOneUse() &&
         is_contained({Instruction::FAdd, Instruction::FSub}, product.user_back()->getOpcode());
}

void flushIn(Function& function) {
  constexpr double kSmallest = std::numeric_limits<float>::min();
  std::vector<Instruction*> operations = allOf(function);
  erase_if(operations, [](const Instruction* instruction) { return !computes(*instruction); });
  const DenseSet<const Value*> results(operations.begin(), operations.end());
  for (Instruction* operation : operations) {
    IRBuilder<> builder(operation);
    for (Use& operand : operation->operands()) {
      if (operand->getType()->isFloatTy() && !results.contains(operand))
        operand.set(flushedBelow(builder, operand, kSmallest));
    }
  }
  for (Instruction* operation : operations) {
    if (!operation->getType()->isFloatTy() || mayBeFused(*operation)) continue;
    const SmallVector<Use*> uses(make_pointer_range(operation->uses()));
    IRBuilder<> builder(operation->getNextNode());
    Value* flushed = flushedBelow(builder, operation, kSmallest);
    for (Use* use : uses) use->set(flushed);
  }
}

}  // namespace

Value* flushedBelow(IRBuilderBase& builder, Value* value, double smallestNormal) {
  Type* type = value->getType();
  Value* isTiny = builder.CreateFCmpOLT(builder.CreateUnaryIntrinsic(Intrinsic::fabs, value),
                                        ConstantFP::get(type, smallestNormal));
  return builder.CreateSelect(isTiny, builder.CreateCopySign(ConstantFP::getZero(type), value), value);
}

void flushDenormals(Module& module) {
  for (Function& function : module) {
    if (function.getDenormalModeF32Raw() == DenormalMode::getPreserveSign()) flushIn(function);
  }
  for (Function& function : module) function.removeFnAttr(kMark);
  for (CallBase* call : allOf<CallBase>(module)) call->removeFnAttr(kMark);
}

}  // namespace vernier::compiler
