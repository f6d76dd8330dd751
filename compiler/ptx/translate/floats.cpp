// Arithmetic on real numbers. What a back end lacks for the half types is computed in a wider type, and rounded once.

#include <llvm/ADT/StringSwitch.h>

#include "compiler/lower/denormals.h"
#include "compiler/lower/precision.h"
#include "compiler/ptx/translate/instructions.h"

namespace vernier::compiler::ptx {
namespace {

using Reals = ArrayRef<Value*>;

Value* real(const Value* like, double value) { return ConstantFP::get(like->getType(), value); }

/// Runs the operation on each number in the operands.
template <size_t kInputs, Value* (*kOperation)(Emitter&, Reals)>
void elementwise(Emitter& e) {
  const DataType type = e.type();
  if (!type.isReal()) return e.reject("it needs a real type");
  if (computeInHalves(e, kInputs)) return;
  SmallVector<Value*> results;
  for (unsigned lane = 0; lane < (type.isNarrow() ? type.bits / 16 : 1); ++lane) {
    SmallVector<Value*> inputs;
    for (size_t index = 1; index <= kInputs; ++index) {
      Value* input = flushDenormal(e, widen(e, e.read(index, type), type, lane), type);
      inputs.push_back(type.kind == DataType::Kind::Half && kInputs == 3 ? e.CreateFPExt(input, e.getDoubleTy())
                                                                         : input);
    }
    results.push_back(flushDenormal(e, limitReal(e, kOperation(e, inputs)), type));
  }
  e.writeResult(type.isNarrow() ? narrow(e, results, type) : results.front(), type);
}

/// div, rcp or sqrt.
Value* estimate(Emitter& e, Reals inputs) {
  Value* result = e.opcode() == "sqrt"
                      ? e.CreateUnaryIntrinsic(Intrinsic::sqrt, inputs[0])
                      : e.CreateFDiv(inputs.size() == 2 ? inputs[0] : real(inputs[0], 1), inputs.back());
  if (auto* operation = dyn_cast<Instruction>(result)) {
    allowApproximation(*operation);
    operation->setHasApproxFunc(e.has("approx") && e.has("ftz"));
  }
  return result;
}

Value* rounded(Emitter& e, Reals inputs) {
  const bool isEstimate = e.choice({"approx", "full"}) >= 0 && is_contained({"div", "rcp", "sqrt"}, e.opcode());
  if (isEstimate && inputs[0]->getType()->isFloatTy()) return estimate(e, inputs);
  const int rounding = std::max(0, e.choice(kRoundings));
  const char* suffix = kRoundingSuffixes[rounding];
  Type* type = inputs[0]->getType();
  if (e.type().kind == DataType::Kind::Bfloat && inputs.size() == 3)
    return e.call("__vernier_fuse_for_bf16", type, inputs);
  // The commonest instructions of all need not wait for the inliner.
  if (rounding == 0 && inputs.size() == 3) return e.CreateIntrinsic(Intrinsic::fma, {type}, inputs);
  if (rounding == 0 && inputs.size() == 2) {
    return e.CreateBinOp(StringSwitch<Instruction::BinaryOps>(e.opcode())
                             .Case("add", Instruction::FAdd)
                             .Case("sub", Instruction::FSub)
                             .Case("mul", Instruction::FMul)
                             .Default(Instruction::FDiv),
                         inputs[0], inputs[1]);
  }
  if (inputs.size() == 3) return e.call(formatted("__nv_fma{}{}", type->isFloatTy() ? "f" : "", suffix), type, inputs);
  return e.call(formatted("__nv_{}{}{}", type->isFloatTy() ? "f" : "d", e.opcode().str(), suffix), type, inputs);
}

Value* approximate(Emitter& e, Reals inputs) {
  e.ignore({"approx"});
  const char* name = StringSwitch<const char*>(e.opcode())
                         .Case("sin", "fast_sin")
                         .Case("cos", "fast_cos")
                         .Case("lg2", "fast_log2")
                         .Case("ex2", "exp2")
                         .Case("tanh", "tanh")
                         .Default("rsqrt");
  Type* type = inputs[0]->getType();
  if (type->isDoubleTy() && e.opcode() != "rsqrt") e.reject("it has no .f64 form");
  return e.call(formatted("__nv_{}{}", name, type->isFloatTy() ? "f" : ""), type, inputs);
}

Value* absolute(Emitter& e, Reals inputs) { return e.CreateUnaryIntrinsic(Intrinsic::fabs, inputs[0]); }
Value* negate(Emitter& e, Reals inputs) { return e.CreateFNeg(inputs[0]); }
Value* copySign(Emitter& e, Reals inputs) { return e.CreateCopySign(inputs[1], inputs[0]); }

Value* minOrMax(Emitter& e, Reals inputs) {
  const bool signsApart = e.has("xorsign") && e.has("abs");
  Value* a = signsApart ? absolute(e, inputs[0]) : inputs[0];
  Value* b = signsApart ? absolute(e, inputs[1]) : inputs[1];
  const Intrinsic::ID least = e.type().isNarrow() ? Intrinsic::minimumnum : Intrinsic::minnum;
  const Intrinsic::ID greatest = e.type().isNarrow() ? Intrinsic::maximumnum : Intrinsic::maxnum;
  Value* result = e.CreateBinaryIntrinsic(e.opcode() == "min" ? least : greatest, a, b);
  if (signsApart)
    result = e.CreateCopySign(
        result, e.CreateFMul(e.CreateCopySign(real(a, 1), inputs[0]), e.CreateCopySign(real(a, 1), inputs[1])));
  return e.has("NaN") ? e.CreateSelect(e.CreateFCmpUNO(a, b), ConstantFP::getNaN(a->getType()), result) : result;
}

Value* minOrMaxOfThree(Emitter& e, Reals inputs) {
  const auto input = [&](size_t index) { return e.has("abs") ? absolute(e, inputs[index]) : inputs[index]; };
  return minOrMax(e, {minOrMax(e, {input(0), input(1)}), input(2)});
}

void extreme(Emitter& e) {
  const bool hasThree = e.operandCount() == 4 && e.type().kind == DataType::Kind::Float;
  (hasThree ? elementwise<3, minOrMaxOfThree> : elementwise<2, minOrMax>)(e);
}

void testClass(Emitter& e) {
  constexpr FPClassTest kClasses[] = {fcFinite, fcInf, fcFinite | fcInf, fcNan, fcNormal | fcZero, fcSubnormal};
  const int index = e.choice({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
  if (index < 0 || e.type().kind != DataType::Kind::Float) return e.reject("it needs a class, and .f32 or .f64");
  e.needsDenormals = true;
  e.writeResult(e.createIsFPClass(e.read(1, e.type()), kClasses[index]), kPredicate);
}

}  // namespace

Value* limitReal(Emitter& e, Value* value) {
  if (e.has("sat")) return e.CreateMinNum(e.CreateMaximumNum(value, real(value, 0)), real(value, 1));
  return e.has("relu") ? e.CreateSelect(e.CreateFCmpOLE(value, real(value, 0)), real(value, 0), value) : value;
}

Value* flushDenormal(Emitter& e, Value* value, DataType type) {
  const bool flushes = e.has("ftz");
  if (type.bits == 64) return value;
  if (type.kind == DataType::Kind::Half) return flushes ? flushedBelow(e, value, 0x1p-14) : value;
  e.needsDenormals = e.needsDenormals || !flushes || type.isNarrow();
  if (!flushes) return value;
  Value* flushed = flushedBelow(e, value, 0x1p-126);
  // These two may not compute at all, and then no mode would flush for them.
  const bool mayCopy = e.opcode() == "neg" ||
                       (e.opcode() == "cvt" && e.type(0).kind == e.type(1).kind && e.type(0).bits == e.type(1).bits);
  if (auto* choice = dyn_cast<SelectInst>(flushed); choice != nullptr && !mayCopy) e.flushes.push_back(choice);
  return flushed;
}

Handler realHandler(StringRef opcode) {
  return StringSwitch<Handler>(opcode)
      .Cases({"rcp", "sqrt"}, elementwise<1, rounded>)
      .Cases({"add", "sub", "mul", "div"}, elementwise<2, rounded>)
      .Cases({"fma", "mad"}, elementwise<3, rounded>)
      .Cases({"sin", "cos", "lg2", "ex2", "tanh", "rsqrt"}, elementwise<1, approximate>)
      .Case("abs", elementwise<1, absolute>)
      .Case("neg", elementwise<1, negate>)
      .Case("copysign", elementwise<2, copySign>)
      .Cases({"min", "max"}, extreme)
      .Case("testp", testClass)
      .Default(nullptr);
}

}  // namespace vernier::compiler::ptx
