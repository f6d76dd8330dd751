#include "compiler/host/widening/atomics.h"

#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "compiler/host/lanes/copies.h"
#include "compiler/host/widening/addresses.h"

namespace vernier::compiler {
namespace {

/// The one operand that has the effect of all the active lanes' operands, or null.
Value* reduceOperands(GangBuilder& builder, AtomicRMWInst& update) {
  if (!update.getType()->isIntegerTy()) return nullptr;
  const unsigned bits = update.getType()->getIntegerBitWidth();
  const auto reduce = [&](Intrinsic::ID reduction, const APInt& neutral) {
    Value* operands = builder.wide(update.getValOperand());
    return builder.CreateUnaryIntrinsic(
        reduction, builder.CreateSelect(builder.mask(), operands, ConstantInt::get(operands->getType(), neutral)));
  };
  switch (update.getOperation()) {
    case AtomicRMWInst::Add:
    case AtomicRMWInst::Sub: return reduce(Intrinsic::vector_reduce_add, APInt::getZero(bits));
    case AtomicRMWInst::Or: return reduce(Intrinsic::vector_reduce_or, APInt::getZero(bits));
    case AtomicRMWInst::Xor: return reduce(Intrinsic::vector_reduce_xor, APInt::getZero(bits));
    case AtomicRMWInst::And: return reduce(Intrinsic::vector_reduce_and, APInt::getAllOnes(bits));
    case AtomicRMWInst::Max: return reduce(Intrinsic::vector_reduce_smax, APInt::getSignedMinValue(bits));
    case AtomicRMWInst::Min: return reduce(Intrinsic::vector_reduce_smin, APInt::getSignedMaxValue(bits));
    case AtomicRMWInst::UMax: return reduce(Intrinsic::vector_reduce_umax, APInt::getZero(bits));
    case AtomicRMWInst::UMin: return reduce(Intrinsic::vector_reduce_umin, APInt::getAllOnes(bits));
    default: return nullptr;
  }
}

/// Moving a value out of a vector costs more than a shift, so offsets of 32 bits come in pairs.
Value* offsetOfLane(GangBuilder& builder, Value* offsets, uint64_t lane) {
  if (!offsets->getType()->isIntOrIntVectorTy(32) || builder.lanes() == 1)
    return builder.CreateExtractElement(offsets, lane);
  Value* pairs = builder.CreateBitCast(offsets, FixedVectorType::get(builder.getInt64Ty(), builder.lanes() / 2));
  Value* pair = builder.CreateFreeze(builder.CreateExtractElement(pairs, lane / 2));
  return builder.CreateAShr(lane % 2 == 0 ? builder.CreateShl(pair, 32) : pair, 32);
}

/// In shared memory an update is one plain instruction, which a loop over the lanes would outweigh.
Value* updateEachAddress(GangBuilder& builder, AtomicRMWInst& update) {
  const auto inALoop = [&] { return copyForEachLane(builder, update); };
  if (update.getPointerAddressSpace() != kSharedSpace || !update.use_empty()) return inALoop();
  const auto unrolled = [&] {
    const auto [base, offsets] = scatteredAddresses(builder, update.getPointerOperand());
    Value* operands = builder.wide(update.getValOperand());
    for (uint64_t lane = 0; lane < builder.lanes(); ++lane) {
      Value* address = pointersOf(builder, {base, offsetOfLane(builder, offsets, lane)});
      builder.CreateAtomicRMW(update.getOperation(), address, builder.CreateExtractElement(operands, lane),
                              update.getAlign(), update.getOrdering());
    }
    return PoisonValue::get(operands->getType());
  };
  return builder.choose(builder.allLanes(builder.mask()), unrolled, inALoop);
}

}  // namespace

Value* widenAtomic(GangBuilder& builder, AtomicRMWInst& update) {
  if (!builder.shapeOf(update.getPointerOperand()).isUniform()) return updateEachAddress(builder, update);
  Type* type = update.getType();
  Value* address = builder.first(update.getPointerOperand());
  if (Value* operand = update.use_empty() ? reduceOperands(builder, update) : nullptr) {
    builder.CreateAtomicRMW(update.getOperation(), address, operand, update.getAlign(), update.getOrdering(),
                            update.getSyncScopeID());
    return PoisonValue::get(builder.widen(type));
  }
  if (update.getPointerAddressSpace() == kSharedSpace) return copyForEachLane(builder, update);

  // The lanes take their turns on a copy, so floats are rounded as by single updates.
  Type* word = builder.getIntNTy(update.getDataLayout().getTypeSizeInBits(type));
  AllocaInst* copy = builder.createTemporary(type);
  Value* operands = builder.wide(update.getValOperand());
  BasicBlock* attempt = builder.createBlock("attempt");
  builder.CreateBr(attempt);
  builder.SetInsertPoint(attempt);
  LoadInst* before = builder.CreateAlignedLoad(word, address, update.getAlign());
  before->setAtomic(AtomicOrdering::Monotonic);
  builder.CreateStore(builder.CreateBitOrPointerCast(before, type), copy);
  Value* results = builder.forEachLane(builder.mask(), operands, type, [&](ArrayRef<Value*> operand) {
    Value* old = builder.read(copy);
    builder.CreateStore(buildAtomicRMWValue(update.getOperation(), builder, old, operand.front()), copy);
    return old;
  });
  Value* swap = builder.CreateAtomicCmpXchg(address, before, builder.CreateBitOrPointerCast(builder.read(copy), word),
                                            update.getAlign(), update.getOrdering(), AtomicOrdering::Monotonic);
  BasicBlock* done = builder.createBlock("updated");
  builder.CreateCondBr(builder.CreateExtractValue(swap, 1), done, attempt);
  builder.SetInsertPoint(done);
  return results;
}

}  // namespace vernier::compiler
