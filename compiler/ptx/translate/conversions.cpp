// cvt, between any two types.

#include "compiler/ptx/translate/instructions.h"

namespace vernier::compiler::ptx {
namespace {

using Kind = DataType::Kind;

/// To a signed value that is wider than the type.
Value* saturate(Emitter& e, Value* value, DataType type) {
  const auto bound = [&](const APInt& limit) {
    const unsigned bits = value->getType()->getIntegerBitWidth();
    return e.getInt(type.isSigned() ? limit.sext(bits) : limit.zext(bits));
  };
  Value* lowest = bound(type.isSigned() ? APInt::getSignedMinValue(type.bits) : APInt::getZero(type.bits));
  Value* highest = bound(type.isSigned() ? APInt::getSignedMaxValue(type.bits) : APInt::getMaxValue(type.bits));
  return e.CreateBinaryIntrinsic(Intrinsic::smin, e.CreateBinaryIntrinsic(Intrinsic::smax, value, lowest), highest);
}

Value* roundToWhole(Emitter& e, Value* value) {
  constexpr Intrinsic::ID kRounders[] = {Intrinsic::roundeven, Intrinsic::trunc, Intrinsic::ceil, Intrinsic::floor};
  const int mode = e.choice({"rni", "rzi", "rpi", "rmi"});
  return mode < 0 ? value : e.CreateUnaryIntrinsic(kRounders[mode], value);
}

Value* toInteger(Emitter& e, Value* value, DataType from, DataType to) {
  const bool saturates = e.has("sat");
  if (from.isReal()) {
    const bool isNarrow = to.bits < 32;
    const auto id = to.isSigned() || isNarrow ? Intrinsic::fptosi_sat : Intrinsic::fptoui_sat;
    value = e.CreateIntrinsic(id, {e.getIntNTy(std::max(to.bits, 32U)), value->getType()},
                              {e.has("rzi") ? value : roundToWhole(e, value)});
    if (isNarrow) value = saturate(e, value, to);
  } else if (saturates) {
    value = saturate(e, e.CreateIntCast(value, e.getIntNTy(2 * std::max(from.bits, to.bits)), from.isSigned()), to);
  }
  return e.CreateIntCast(value, e.irType(to), from.isSigned());
}

/// For a half type, a float or a double that rounds to it as the integer would.
Value* fromInteger(Emitter& e, Value* value, DataType from, DataType to, int rounding) {
  // Where a float is not exact, a half has long overflowed.
  if (to.kind == Kind::Half || (to.isNarrow() && from.bits <= 16))
    return from.isSigned() ? e.CreateSIToFP(value, e.getFloatTy()) : e.CreateUIToFP(value, e.getFloatTy());
  if (to.isNarrow()) {
    return e.call(formatted("__vernier_{}_to_sticky_double", from.isSigned() ? "signed" : "unsigned"), e.getDoubleTy(),
                  e.CreateIntCast(value, e.getInt64Ty(), from.isSigned()));
  }
  return e.call(formatted("__nv_{}{}2{}{}", from.isSigned() ? "" : "u", from.bits == 64 ? "ll" : "int",
                          to.bits == 64 ? "double" : "float", kRoundingSuffixes[rounding]),
                e.irType(to), e.CreateIntCast(value, e.getIntNTy(from.bits == 64 ? 64 : 32), from.isSigned()));
}

/// For a half type, the result has yet to be narrowed.
Value* toReal(Emitter& e, Value* value, DataType from, DataType to, int rounding) {
  if (!from.isReal()) {
    value = fromInteger(e, value, from, to, rounding);
  } else if (to.isNarrow()) {
    value = roundToWhole(e, value);
  } else if (value->getType()->isDoubleTy() && to.bits == 32) {
    value = e.call(formatted("__nv_double2float{}", kRoundingSuffixes[rounding]), e.getFloatTy(), value);
  } else {
    value = e.CreateFPExt(roundToWhole(e, value), e.irType(to));
  }
  value = limitReal(e, value);
  return to.isNarrow() || !from.isReal() || from.kind == Kind::Half ? value : flushDenormal(e, value, to);
}

/// Two integers, saturated and put side by side below a third.
void pack(Emitter& e) {
  const DataType to = e.integerType(0);
  const DataType from{Kind::Signed, 32};
  if (to.bits > 16) return e.reject("it packs into 8 or 16 bits");
  Value* packed = to.bits == 8 ? e.read(3, kWord) : e.getInt32(0);
  for (const size_t index : {1, 2})
    packed = e.CreateOr(e.CreateShl(packed, to.bits),
                        e.CreateZExt(toInteger(e, e.read(index, from), from, to), e.getInt32Ty()));
  e.writeResult(packed, kWord);
}

/// The result is a float with 10 bits of fraction.
void toTensorFloat(Emitter& e) {
  constexpr unsigned kDropped = 13;
  constexpr uint32_t kHalfway = 1U << (kDropped - 1);
  const int rounding = e.choice({"rna", "rn", "rz"});
  if (rounding < 0) return e.reject("it needs .rna, .rn or .rz");
  Value* real = limitReal(e, e.read(1, kFloat));
  Value* bits = e.CreateBitCast(real, e.getInt32Ty());
  Value* bias = e.getInt32(rounding == 0 ? kHalfway : 0);
  if (rounding == 1) bias = e.CreateAdd(e.CreateAnd(e.CreateLShr(bits, kDropped), 1), e.getInt32(kHalfway - 1));
  Value* rounded = e.CreateAnd(e.CreateAdd(bits, bias), ~0U << kDropped);
  if (e.has("satfinite")) {
    Value* isInfinite = e.createIsFPClass(e.CreateBitCast(rounded, e.getFloatTy()), fcInf);
    rounded = e.CreateSelect(isInfinite, e.CreateSub(rounded, e.getInt32(1U << kDropped)), rounded);
  }
  e.writeResult(e.CreateSelect(e.createIsFPClass(real, fcNan), e.getInt32(0x7fffe000), rounded), kWord);
}

void convert(Emitter& e) {
  if (e.has("pack")) return pack(e);
  if (e.has("tf32")) return toTensorFloat(e);
  const DataType to = e.type(0);
  const DataType from = e.type(1);
  if (from.bits > 64 || to.bits > 64) return e.reject("it cannot convert 128 bits");
  // No half is a denormal float, and a denormal float is nearest to a half of zero.
  const bool meetsDenormals = e.has("ftz") || to.kind != Kind::Half || !e.has("rn");
  const auto source = [&](size_t index) {
    Value* value = widen(e, e.read(index, from), from);
    if (!from.isReal() || from.kind == Kind::Half || !meetsDenormals) return value;
    return flushDenormal(e, value, from.isNarrow() ? kFloat : from);
  };
  if (!to.isReal()) return e.writeResult(toInteger(e, source(1), from, to), to);
  const int rounding = std::max(0, e.choice(kRoundings));
  SmallVector<Value*> results{toReal(e, source(1), from, to, rounding)};
  if (to.isNarrow() && to.bits == 32) results.insert(results.begin(), toReal(e, source(2), from, to, rounding));
  e.writeResult(to.isNarrow() ? narrow(e, results, to, rounding) : results.front(), to);
}

}  // namespace

Handler conversionHandler(StringRef opcode) { return opcode == "cvt" ? convert : nullptr; }

}  // namespace vernier::compiler::ptx
