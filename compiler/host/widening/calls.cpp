#include "compiler/host/widening/calls.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>

#include <cmath>

#include "compiler/analysis/flow/markers.h"
#include "compiler/analysis/values/any_lane.h"
#include "compiler/host/calls/halves.h"
#include "compiler/host/calls/math_libraries.h"
#include "compiler/host/calls/primitives.h"
#include "compiler/host/lanes/copies.h"
#include "compiler/host/widening/checks.h"

namespace vernier::compiler {
namespace {

/// LLVM would convert one lane at a time to get the saturation right.
Value* widenConversion(GangBuilder& builder, CallInst& call) {
  const bool isSigned = call.getIntrinsicID() == Intrinsic::fptosi_sat;
  const unsigned bits = call.getType()->getIntegerBitWidth();
  Value* real = builder.wide(call.getArgOperand(0));
  Type* type = builder.widen(call.getType());
  const double pastRange = std::ldexp(1.0, static_cast<int>(isSigned ? bits - 1 : bits));
  const auto bound = [&](double value) { return ConstantFP::get(real->getType(), value); };

  Value* result = builder.CreateCast(isSigned ? Instruction::FPToSI : Instruction::FPToUI, real, type);
  result = builder.CreateSelect(
      builder.CreateFCmpOGE(real, bound(pastRange)),
      ConstantInt::get(type, isSigned ? APInt::getSignedMaxValue(bits) : APInt::getMaxValue(bits)), result);
  if (isSigned) {
    result = builder.CreateSelect(builder.CreateFCmpOLE(real, bound(-pastRange)),
                                  ConstantInt::get(type, APInt::getSignedMinValue(bits)), result);
  }
  Value* givesZero = isSigned ? builder.CreateFCmpUNO(real, real) : builder.CreateFCmpULE(real, bound(0));
  return builder.CreateSelect(givesZero, Constant::getNullValue(type), result);
}

/// Null where the intrinsic has no vector form.
Value* widenIntrinsic(GangBuilder& builder, CallInst& call) {
  const Intrinsic::ID id = call.getIntrinsicID();
  if (id == Intrinsic::fptosi_sat || id == Intrinsic::fptoui_sat) return widenConversion(builder, call);
  if (!isTriviallyVectorizable(id) || call.getType()->isAggregateType()) return nullptr;
  SmallVector<Value*> arguments;
  for (Use& argument : call.args()) {
    const bool staysScalar = isVectorIntrinsicWithScalarOpAtArg(id, argument.getOperandNo(), nullptr);
    if (staysScalar && !builder.shapeOf(argument).isUniform()) return nullptr;
    arguments.push_back(staysScalar ? builder.first(argument) : builder.wide(argument));
  }
  return builder.CreateIntrinsic(builder.widen(call.getType()), id, arguments,
                                 isa<FPMathOperator>(call) ? &call : nullptr);
}

}  // namespace

void translateCall(GangBuilder& builder, CallInst& call) {
  if (widenPrimitive(builder, call)) return;
  if (isAnyLane(call)) {
    Value* votes = builder.CreateFreeze(builder.wide(call.getArgOperand(0)));
    return builder.defineResult(call, builder.anyLane(builder.CreateAnd(builder.mask(), votes)));
  }
  if (const std::optional<CheckCall> check = CheckCall::of(call)) return widenCheck(builder, *check);
  if (givesWay(call)) {
    copyForFirstLane(builder, call);
    return;
  }
  if (const auto* intrinsic = dyn_cast<IntrinsicInst>(&call);
      intrinsic != nullptr && intrinsic->isAssumeLikeIntrinsic() && call.use_empty())
    return;
  if (builder.shapeOf(&call).isAffine()) return builder.defineResult(call, copyForFirstLane(builder, call));
  const bool sameForAll =
      all_of(call.args(), [&](const Value* argument) { return builder.shapeOf(argument).isUniform(); });
  if (sameForAll && isa<MemIntrinsic>(call) && !isa<MemMoveInst>(call)) {
    copyForFirstLane(builder, call);
    return;
  }

  Value* widened = widenHalfOperation(builder, call);
  if (isa<IntrinsicInst>(call)) {
    widened = widenIntrinsic(builder, call);
  } else if (hasVectorMath(*call.getCalledFunction())) {
    // What an inactive lane happens to hold could send the whole vector down a slow path.
    const SmallVector<Value*> arguments(map_range(call.args(), [&](Value* argument) {
      if (isReciprocalRoot(*call.getCalledFunction())) return builder.wide(argument);
      return builder.CreateSelect(builder.mask(), builder.wide(argument),
                                  ConstantFP::get(builder.widen(argument->getType()), 0.5));
    }));
    widened = callVectorMath(builder, *call.getCalledFunction(), arguments, builder.variant().isa);
  }
  builder.defineResult(call, widened != nullptr ? widened : copyForEachLane(builder, call));
}

}  // namespace vernier::compiler
