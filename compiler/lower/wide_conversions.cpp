#include "compiler/lower/wide_conversions.h"

#include <llvm/IR/IntrinsicInst.h>

#include <cmath>

namespace vernier::compiler {
namespace {

Value* convertAndClamp(IRBuilderBase& builder, Value* real, Type* type, bool isSigned) {
  // The bounds do not fit the narrower types.
  real = builder.CreateFPExt(real, real->getType()->getWithNewType(builder.getDoubleTy()));
  Value* result = builder.CreateCast(isSigned ? Instruction::FPToSI : Instruction::FPToUI, real, type);
  const auto replaceIf = [&](CmpInst::Predicate test, double bound, const APInt& replacement) {
    result = builder.CreateSelect(builder.CreateFCmp(test, real, ConstantFP::get(real->getType(), bound)),
                                  ConstantInt::get(type, replacement), result);
  };
  const unsigned bits = type->getScalarSizeInBits();
  const double top = std::ldexp(1.0, static_cast<int>(isSigned ? bits - 1 : bits));
  replaceIf(CmpInst::FCMP_OGE, top, isSigned ? APInt::getSignedMaxValue(bits) : APInt::getMaxValue(bits));
  replaceIf(CmpInst::FCMP_OLE, isSigned ? -top : 0, isSigned ? APInt::getSignedMinValue(bits) : APInt::getZero(bits));
  replaceIf(CmpInst::FCMP_UNO, 0, APInt::getZero(bits));
  return result;
}

}  // namespace

void clampWideConversions(Module& module) {
  for (IntrinsicInst* call : allOf<IntrinsicInst>(module)) {
    const bool isSigned = call->getIntrinsicID() == Intrinsic::fptosi_sat;
    if ((!isSigned && call->getIntrinsicID() != Intrinsic::fptoui_sat) || call->getType()->getScalarSizeInBits() <= 64)
      continue;
    IRBuilder<> builder(call);
    replaceAndErase(*call, convertAndClamp(builder, call->getArgOperand(0), call->getType(), isSigned));
  }
}

}  // namespace vernier::compiler
