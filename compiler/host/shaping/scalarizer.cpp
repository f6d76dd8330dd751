#include "compiler/host/shaping/scalarizer.h"

#include <llvm/IR/IntrinsicInst.h>

#include "compiler/support/passes.h"

namespace vernier::compiler {
namespace {

IntegerType* bitsOf(Type* type) { return IntegerType::get(type->getContext(), type->getPrimitiveSizeInBits()); }

Value* pack(IRBuilderBase& builder, Value* value) {
  auto* vector = dyn_cast<FixedVectorType>(value->getType());
  IntegerType* whole = bitsOf(value->getType());
  if (vector == nullptr) return builder.CreateBitCast(value, whole);
  Value* packed = ConstantInt::get(whole, 0);
  for (uint64_t index = 0; index < vector->getNumElements(); ++index) {
    Value* bits = builder.CreateBitCast(builder.CreateExtractElement(value, index), bitsOf(vector->getElementType()));
    // An element that was never set must not spoil the others.
    bits = builder.CreateZExt(builder.CreateFreeze(bits), whole);
    packed = builder.CreateOr(builder.CreateShl(bits, index * vector->getScalarSizeInBits()), packed);
  }
  return packed;
}

Value* unpack(IRBuilderBase& builder, Value* packed, Type* type) {
  auto* vector = dyn_cast<FixedVectorType>(type);
  if (vector == nullptr) return builder.CreateBitCast(packed, type);
  Value* value = PoisonValue::get(vector);
  for (uint64_t index = 0; index < vector->getNumElements(); ++index) {
    Value* bits = builder.CreateTrunc(builder.CreateLShr(packed, index * vector->getScalarSizeInBits()),
                                      bitsOf(vector->getElementType()));
    value = builder.CreateInsertElement(value, builder.CreateBitCast(bits, vector->getElementType()), index);
  }
  return value;
}

bool isReduction(const IntrinsicInst* call) {
  return call->getCalledFunction()->getName().starts_with("llvm.vector.reduce.");
}

}  // namespace

void takeVectorsApart(Function& function) {
  if (any_of(allOf<IntrinsicInst>(function), isReduction)) runPasses(function, "expand-reductions");
  // LLVM's pass casts only between elements that are equally large, or else leaves a small vector.
  for (BitCastInst* cast : allOf<BitCastInst>(function)) {
    if (cast->getSrcTy()->getScalarSizeInBits() == cast->getDestTy()->getScalarSizeInBits() &&
        cast->getSrcTy()->isVectorTy() == cast->getDestTy()->isVectorTy())
      continue;
    IRBuilder<> builder(cast);
    replaceAndErase(*cast, unpack(builder, pack(builder, cast->getOperand(0)), cast->getDestTy()));
  }
  runPasses(function, "scalarizer<load-store>,dce");
}

}  // namespace vernier::compiler
