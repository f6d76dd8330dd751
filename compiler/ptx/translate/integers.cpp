// Integer arithmetic, logic, comparisons and moves. Lowering later gives a shift its full range.

#include <llvm/ADT/StringSwitch.h>

#include "compiler/ptx/translate/instructions.h"

namespace vernier::compiler::ptx {
namespace {

Value* extend(Emitter& e, Value* value, DataType type) {
  return e.CreateIntCast(value, e.getIntNTy(2 * type.bits), type.isSigned());
}

Value* constant(const Value* like, uint64_t value) { return ConstantInt::get(like->getType(), value); }

/// With the instruction's .sat, and with the carry going in and out as its name and .cc say. The hardware
/// subtracts by adding the complement, so a subtraction sets the flag when it does not borrow.
Value* sum(Emitter& e, Value* a, Value* b, bool subtracts) {
  if (e.has("sat")) return e.CreateBinaryIntrinsic(subtracts ? Intrinsic::ssub_sat : Intrinsic::sadd_sat, a, b);
  const auto step = [&](Value* left, Value* right) {
    Value* result = subtracts ? e.CreateSub(left, right) : e.CreateAdd(left, right);
    return std::pair(result, subtracts ? e.CreateICmpULT(left, right) : e.CreateICmpULT(result, left));
  };
  const auto flipIfBorrow = [&](Value* flag) { return subtracts ? e.CreateNot(flag) : flag; };
  auto [result, carry] = step(a, b);
  if (e.opcode().ends_with("c")) {
    Value* carried = flipIfBorrow(e.CreateLoad(e.getInt1Ty(), e.carry()));
    const auto [total, more] = step(result, e.CreateZExt(carried, a->getType()));
    result = total;
    carry = e.CreateOr(carry, more);
  }
  if (e.has("cc")) e.CreateStore(flipIfBorrow(carry), e.carry());
  return result;
}

/// Writes what the operation makes of two operands, or with .s16x2 and .u16x2 of each of their halves.
void combine(Emitter& e, function_ref<Value*(Value*, Value*, DataType)> operation) {
  const int packed = e.choice({"u16x2", "s16x2"});
  const DataType type = packed < 0 ? e.integerType() : kWord;
  Value* a = e.read(1, type);
  Value* b = e.read(2, type);
  if (packed < 0) return e.writeResult(operation(a, b, type), type);
  const auto half = [&](unsigned shift) {
    const auto part = [&](Value* whole) { return e.CreateTrunc(e.CreateLShr(whole, shift), e.getInt16Ty()); };
    Value* result = operation(part(a), part(b), {packed == 1 ? DataType::Kind::Signed : DataType::Kind::Unsigned, 16});
    return e.CreateShl(e.CreateZExt(result, e.getInt32Ty()), shift);
  };
  Value* low = half(0);
  e.writeResult(e.CreateOr(low, half(16)), type);
}

void addOrSubtract(Emitter& e) {
  combine(e, [&](Value* a, Value* b, DataType) { return sum(e, a, b, e.opcode().starts_with("sub")); });
}

void multiply(Emitter& e) {
  DataType type = e.integerType();
  const bool is24 = e.opcode().ends_with("24");
  const auto factor = [&](size_t index) {
    Value* value = e.read(index, type);
    return extend(e, is24 ? e.CreateIntCast(value, e.getIntNTy(24), false) : value, type);
  };
  const int half = e.choice({"lo", "hi", "wide"});
  Value* product =
      half == 0 && !is24 ? e.CreateMul(e.read(1, type), e.read(2, type)) : e.CreateMul(factor(1), factor(2));
  if (half < 0) e.reject("it needs .lo, .hi or .wide");
  if (is24 && type.bits != 32) return e.reject("it needs .u32 or .s32");
  if (half == 1) product = e.CreateLShr(product, is24 ? 16 : type.bits);
  if (half == 2) type.bits *= 2;
  product = e.CreateTrunc(product, e.irType(type));
  e.writeResult(e.opcode().starts_with("mad") ? sum(e, product, e.read(3, type), false) : product, type);
}

template <Instruction::BinaryOps kUnsigned, Instruction::BinaryOps kSigned = kUnsigned>
void binary(Emitter& e) {
  const DataType type = e.integerType();
  e.writeResult(e.CreateBinOp(type.isSigned() ? kSigned : kUnsigned, e.read(1, type), e.read(2, type)), type);
}

void shift(Emitter& e) {
  const DataType type = e.integerType();
  Value* value = e.read(1, type);
  Value* amount = e.CreateBinaryIntrinsic(Intrinsic::umin, e.read(2, kWord), e.getInt32(type.bits));
  const auto right = type.isSigned() ? Instruction::AShr : Instruction::LShr;
  e.writeResult(e.CreateBinOp(e.opcode() == "shl" ? Instruction::Shl : right, value,
                              e.CreateZExtOrTrunc(amount, value->getType())),
                type);
}

void funnelShift(Emitter& e) {
  const bool left = e.choice({"r", "l"}) == 1;
  Value* low = e.read(1, kWord);
  Value* high = e.read(2, kWord);
  Value* amount = e.read(3, kWord);
  Value* result = e.CreateIntrinsic(left ? Intrinsic::fshl : Intrinsic::fshr, {low->getType()}, {high, low, amount});
  if (e.choice({"wrap", "clamp"}) == 1)
    result = e.CreateSelect(e.CreateICmpUGT(amount, e.getInt32(31)), left ? low : high, result);
  e.writeResult(result, kWord);
}

Value* extreme(Emitter& e, Value* a, Value* b, DataType type, bool least) {
  const Intrinsic::ID ids[2][2] = {{Intrinsic::umax, Intrinsic::umin}, {Intrinsic::smax, Intrinsic::smin}};
  return e.CreateBinaryIntrinsic(ids[type.isSigned() ? 1 : 0][least ? 1 : 0], a, b);
}

void minOrMax(Emitter& e) {
  combine(e, [&](Value* a, Value* b, DataType type) {
    Value* result = extreme(e, a, b, type, e.opcode() == "min");
    return e.has("relu") ? extreme(e, result, constant(result, 0), type, false) : result;
  });
}

void sumOfDifference(Emitter& e) {
  const DataType type = e.integerType();
  Value* a = e.read(1, type);
  Value* b = e.read(2, type);
  e.writeResult(e.CreateAdd(e.read(3, type), e.CreateSub(extreme(e, a, b, type, false), extreme(e, a, b, type, true))),
                type);
}

void unary(Emitter& e) {
  const DataType type = e.integerType();
  const StringRef name = e.opcode();
  Value* value = e.read(1, type);
  if (name == "neg") value = e.CreateNeg(value);
  if (name == "not") value = e.CreateNot(value);
  if (name == "cnot") value = e.CreateZExt(e.CreateIsNull(value), value->getType());
  if (name == "abs") value = e.CreateBinaryIntrinsic(Intrinsic::abs, value, e.getFalse());
  if (name == "clz") value = e.CreateBinaryIntrinsic(Intrinsic::ctlz, value, e.getFalse());
  if (name == "popc") value = e.CreateUnaryIntrinsic(Intrinsic::ctpop, value);
  if (name == "brev") value = e.CreateUnaryIntrinsic(Intrinsic::bitreverse, value);
  e.writeResult(name == "clz" || name == "popc" ? e.CreateZExtOrTrunc(value, e.getInt32Ty()) : value, type);
}

void findHighestBit(Emitter& e) {
  const DataType type = e.integerType();
  Value* value = e.read(1, type);
  if (type.isSigned()) value = e.CreateXor(value, e.CreateAShr(value, type.bits - 1));
  Value* zeros = e.CreateZExtOrTrunc(e.CreateBinaryIntrinsic(Intrinsic::ctlz, value, e.getFalse()), e.getInt32Ty());
  Value* place = e.has("shiftamt") ? zeros : e.CreateSub(e.getInt32(type.bits - 1), zeros);
  e.writeResult(e.CreateSelect(e.CreateIsNull(value), e.getInt32(~0U), place), kWord);
}

/// A position or a length, of which only the low byte counts. It is at most the type's width.
Value* fieldOperand(Emitter& e, size_t index, DataType type) {
  Value* byte = e.CreateZExtOrTrunc(e.CreateAnd(e.read(index, kWord), 0xff), e.irType(type));
  return e.CreateBinaryIntrinsic(Intrinsic::umin, byte, constant(byte, type.bits));
}

Value* lowBits(Emitter& e, Value* count) {
  return e.CreateNot(e.CreateShl(Constant::getAllOnesValue(count->getType()), count));
}

void extractField(Emitter& e) {
  const DataType type = e.integerType();
  Value* start = fieldOperand(e, 2, type);
  Value* length = fieldOperand(e, 3, type);
  if (!type.isSigned())
    return e.writeResult(e.CreateAnd(e.CreateLShr(e.read(1, type), start), lowBits(e, length)), type);
  Value* spare = e.CreateSub(constant(length, type.bits), length);
  e.writeResult(e.CreateAShr(e.CreateShl(e.CreateAShr(e.read(1, type), start), spare), spare), type);
}

void insertField(Emitter& e) {
  const DataType type = e.integerType();
  Value* start = fieldOperand(e, 3, type);
  Value* mask = e.CreateShl(lowBits(e, fieldOperand(e, 4, type)), start);
  e.writeResult(e.CreateOr(e.CreateAnd(e.CreateShl(e.read(1, type), start), mask),
                           e.CreateAnd(e.read(2, type), e.CreateNot(mask))),
                type);
}

Value* wrappedOrClamped(Emitter& e, size_t index) {
  Value* value = e.read(index, kWord);
  return e.choice({"clamp", "wrap"}) == 1 ? e.CreateAnd(value, 31)
                                          : e.CreateBinaryIntrinsic(Intrinsic::umin, value, e.getInt32(32));
}

void makeMask(Emitter& e) {
  e.writeResult(e.CreateShl(lowBits(e, wrappedOrClamped(e, 2)), wrappedOrClamped(e, 1)), kWord);
}

void extendField(Emitter& e) {
  Value* spare = e.CreateSub(e.getInt32(32), wrappedOrClamped(e, 2));
  Value* top = e.CreateShl(e.read(1, kWord), spare);
  e.writeResult(e.type().isSigned() ? e.CreateAShr(top, spare) : e.CreateLShr(top, spare), kWord);
}

void findNthSet(Emitter& e) {
  e.writeResult(
      e.call("__vernier_find_nth_set", e.getInt32Ty(), {e.read(1, kWord), e.read(2, kWord), e.read(3, kWord)}), kWord);
}

void truthTable(Emitter& e) {
  Value* table = e.read(4, kWord);
  Value* result = e.getInt32(0);
  for (unsigned row = 0; row < 8; ++row) {
    Value* term = e.CreateNeg(e.CreateAnd(e.CreateLShr(table, row), 1));
    for (unsigned input = 0; input < 3; ++input)
      term = e.CreateAnd(term, e.CreateXor(e.read(1 + input, kWord), (row >> (2 - input) & 1) != 0 ? 0 : ~0U));
    result = e.CreateOr(result, term);
  }
  e.writeResult(result, kWord);
}

void permute(Emitter& e) {
  // For each mode, the selectors that the control's low two bits choose from.
  constexpr uint64_t kModes[] = {0x6543'5432'4321'3210, 0x0123'7012'6701'5670, 0x3333'2222'1111'0000,
                                 0x3333'3222'3211'3210, 0x3210'2210'1110'0000, 0x3232'1010'3232'1010};
  Value* control = e.read(3, kWord);
  if (const int mode = e.choice({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"}); mode >= 0) {
    Value* offset = e.CreateZExt(e.CreateShl(e.CreateAnd(control, 3), 4), e.getInt64Ty());
    control = e.CreateTrunc(e.CreateLShr(e.getInt64(kModes[mode]), offset), e.getInt32Ty());
  }
  const auto pick = [&](Value* low, Value* high) {
    return e.call("__nv_byte_perm", e.getInt32Ty(), {low, high, control});
  };
  Value* bytes = pick(e.read(1, kWord), e.read(2, kWord));
  // The top bit of a selector asks for the byte's sign.
  Value* wantsSign = e.getInt32(0);
  for (unsigned byte = 0; byte < 4; ++byte)
    wantsSign = e.CreateOr(wantsSign, e.CreateShl(e.CreateAnd(e.CreateLShr(control, 4 * byte + 3), 1), 8 * byte));
  const auto spread = [&](Value* bits) { return e.CreateMul(bits, e.getInt32(0xff)); };
  Value* signs = spread(e.CreateAnd(e.CreateLShr(bytes, 7), wantsSign));
  e.writeResult(e.CreateOr(e.CreateAnd(bytes, e.CreateNot(spread(wantsSign))), signs), kWord);
}

void dotProduct(Emitter& e) {
  const unsigned count = e.opcode() == "dp4a" ? 4 : 2;
  const unsigned firstByte = e.choice({"lo", "hi"}) == 1 ? 2 : 0;
  const auto element = [&](size_t index, unsigned bits, unsigned place) {
    Value* part = e.CreateTrunc(e.CreateLShr(e.read(index + 1, kWord), bits * place), e.getIntNTy(bits));
    return e.CreateIntCast(part, e.getInt32Ty(), e.type(index).isSigned());
  };
  Value* total = e.read(3, kWord);
  for (unsigned place = 0; place < count; ++place)
    total = e.CreateAdd(total, e.CreateMul(element(0, 32 / count, place), element(1, 8, firstByte + place)));
  e.writeResult(total, kWord);
}

Value* compareOperands(Emitter& e, DataType type, unsigned lane = 0) {
  const auto side = [&](size_t index) {
    return type.isReal() ? flushDenormal(e, widen(e, e.read(index, type), type, lane), type) : e.read(index, type);
  };
  return compare(e, side(1), side(2), type);
}

void setPredicate(Emitter& e) {
  const DataType type = e.type();
  Value* result = compareOperands(e, type);
  Value* second = type.isNarrow() && type.bits == 32 ? compareOperands(e, type, 1) : e.CreateNot(result);
  e.writeResultPair(combinePredicate(e, result, 3), kPredicate, combinePredicate(e, second, 3));
}

void setValue(Emitter& e) {
  const DataType type = e.type(0);
  const DataType from = e.type(1);
  const unsigned lanes = from.isNarrow() ? from.bits / 16 : 1;
  uint64_t truth = maskTrailingOnes<uint64_t>(std::min(64U, type.bits / lanes));
  if (type.isReal()) truth = type.kind == DataType::Kind::Half ? 0x3c00 : (type.isNarrow() ? 0x3f80 : 0x3f800000);
  Value* result = e.getInt64(0);
  for (unsigned lane = 0; lane < lanes; ++lane) {
    Value* holds = combinePredicate(e, compareOperands(e, from, lane), 3);
    result = e.CreateOr(result, e.CreateSelect(holds, e.getInt64(truth << 16 * lane), e.getInt64(0)));
  }
  e.writeResult(e.CreateZExtOrTrunc(result, e.getIntNTy(type.bits)), type);
}

void select(Emitter& e) {
  const DataType type = e.type();
  Value* first = nullptr;
  if (e.opcode() == "selp") {
    first = e.read(3, kPredicate);
  } else if (e.type(1).kind == DataType::Kind::Float) {
    first = e.CreateFCmpOGE(flushDenormal(e, e.read(3, kFloat), kFloat), ConstantFP::get(e.getFloatTy(), 0));
  } else {
    first = e.CreateIsNotNeg(e.read(3, kWord));
  }
  e.writeResult(e.CreateSelect(first, e.read(1, type), e.read(2, type)), type);
}

void move(Emitter& e) {
  const DataType type = e.type();
  const unsigned lanes = e.vectorLanes();
  if (lanes == 1) return e.writeResult(e.read(1, type), type);
  SmallVector<Value*> values;
  for (const Operand& source : e.lanesOf(e.operand(1), lanes)) values.push_back(e.read(source, type));
  for (const auto& [destination, value] : zip(e.lanesOf(e.operand(0), lanes), values))
    e.write(destination, value, type);
}

}  // namespace

Value* compare(Emitter& e, Value* a, Value* b, DataType type) {
  using P = CmpInst::Predicate;
  constexpr P kReal[] = {P::FCMP_OEQ, P::FCMP_ONE, P::FCMP_OLT, P::FCMP_OLE, P::FCMP_OGT, P::FCMP_OGE, P::FCMP_UEQ,
                         P::FCMP_UNE, P::FCMP_ULT, P::FCMP_ULE, P::FCMP_UGT, P::FCMP_UGE, P::FCMP_ORD, P::FCMP_UNO};
  constexpr P kInteger[] = {P::ICMP_EQ,  P::ICMP_NE,  P::ICMP_SLT, P::ICMP_SLE, P::ICMP_SGT,
                            P::ICMP_SGE, P::ICMP_ULT, P::ICMP_ULE, P::ICMP_UGT, P::ICMP_UGE};
  const int index =
      type.isReal()
          ? e.choice({"eq", "ne", "lt", "le", "gt", "ge", "equ", "neu", "ltu", "leu", "gtu", "geu", "num", "nan"})
          : e.choice({"eq", "ne", "lt", "le", "gt", "ge", "lo", "ls", "hi", "hs"});
  if (index < 0) {
    e.reject("it needs a comparison that suits its type");
    return e.getFalse();
  }
  if (type.isReal()) return e.CreateFCmp(kReal[index], a, b);
  return e.CreateICmp(type.isSigned() ? kInteger[index] : ICmpInst::getUnsignedPredicate(kInteger[index]), a, b);
}

Value* combinePredicate(Emitter& e, Value* result, size_t index) {
  constexpr Instruction::BinaryOps kOperations[] = {Instruction::And, Instruction::Or, Instruction::Xor};
  const int operation = e.choice({"and", "or", "xor"});
  return operation < 0 ? result : e.CreateBinOp(kOperations[operation], result, e.read(index, kPredicate));
}

Value* clampSigned(Emitter& e, Value* wide, int64_t lowest, int64_t highest) {
  const auto bound = [&](int64_t value) { return ConstantInt::getSigned(wide->getType(), value); };
  return e.CreateBinaryIntrinsic(Intrinsic::smin, e.CreateBinaryIntrinsic(Intrinsic::smax, wide, bound(lowest)),
                                 bound(highest));
}

Handler integerHandler(StringRef opcode) {
  return StringSwitch<Handler>(opcode)
      .Cases({"add", "addc", "sub", "subc"}, addOrSubtract)
      .Cases({"mul", "mul24", "mad", "mad24", "madc"}, multiply)
      .Case("div", binary<Instruction::UDiv, Instruction::SDiv>)
      .Case("rem", binary<Instruction::URem, Instruction::SRem>)
      .Case("and", binary<Instruction::And>)
      .Case("or", binary<Instruction::Or>)
      .Case("xor", binary<Instruction::Xor>)
      .Cases({"shl", "shr"}, shift)
      .Case("shf", funnelShift)
      .Cases({"min", "max"}, minOrMax)
      .Case("sad", sumOfDifference)
      .Cases({"neg", "not", "cnot", "abs", "clz", "popc", "brev"}, unary)
      .Case("bfind", findHighestBit)
      .Case("bfe", extractField)
      .Case("bfi", insertField)
      .Case("bmsk", makeMask)
      .Case("szext", extendField)
      .Case("fns", findNthSet)
      .Case("lop3", truthTable)
      .Case("prmt", permute)
      .Cases({"dp4a", "dp2a"}, dotProduct)
      .Case("setp", setPredicate)
      .Case("set", setValue)
      .Cases({"selp", "slct"}, select)
      .Case("mov", move)
      .Default(nullptr);
}

}  // namespace vernier::compiler::ptx
