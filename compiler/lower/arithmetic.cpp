#include "compiler/lower/arithmetic.h"

#include <llvm/IR/IntrinsicInst.h>

namespace vernier::compiler {
namespace {

void defineConversion(IntrinsicInst& cast) {
  IRBuilder<> builder(&cast);
  Value* real = cast.getArgOperand(0);
  const unsigned bits = std::max(32U, cast.getType()->getScalarSizeInBits());
  Type* integer = cast.getType()->getWithNewBitWidth(bits);
  Value* result = builder.CreateIntrinsic(cast.getIntrinsicID(), {integer, real->getType()}, {real});
  if (bits == 64 || (bits == 32 && real->getType()->getScalarType()->isDoubleTy())) {
    result = builder.CreateSelect(builder.CreateFCmpUNO(real, real),
                                  ConstantInt::get(integer, APInt::getSignMask(bits)), result);
  }
  replaceAndErase(cast, builder.CreateTrunc(result, cast.getType()));
}

void defineShift(BinaryOperator& shift) {
  Type* type = shift.getType();
  const unsigned bits = type->getScalarSizeInBits();
  Value* amount = shift.getOperand(1);
  if (const auto* constant = dyn_cast<ConstantInt>(amount); constant != nullptr && constant->getValue().ult(bits))
    return;

  IRBuilder<> builder(&shift);
  Value* last = ConstantInt::get(type, bits - 1);
  if (shift.getOpcode() == Instruction::AShr) {
    shift.setOperand(1, builder.CreateBinaryIntrinsic(Intrinsic::umin, amount, last));
    return;
  }
  Value* shifted = builder.Insert(shift.clone());
  replaceAndErase(shift,
                  builder.CreateSelect(builder.CreateICmpULE(amount, last), shifted, Constant::getNullValue(type)));
}

}  // namespace

void defineArithmetic(Module& module) {
  for (Instruction* instruction : allOf(module)) {
    auto* intrinsic = dyn_cast<IntrinsicInst>(instruction);
    if (intrinsic != nullptr &&
        is_contained({Intrinsic::fptosi_sat, Intrinsic::fptoui_sat}, intrinsic->getIntrinsicID())) {
      defineConversion(*intrinsic);
    } else if (instruction->isShift()) {
      defineShift(*cast<BinaryOperator>(instruction));
    }
  }
}

}  // namespace vernier::compiler
