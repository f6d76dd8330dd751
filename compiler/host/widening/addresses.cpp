#include "compiler/host/widening/addresses.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/analysis/values/likely_strides.h"
#include "compiler/host/widening/access_groups.h"

namespace vernier::compiler {
namespace {

constexpr unsigned kDeepestSearch = 6;

Value* doesNotWrap(GangBuilder& builder, Value* start, int64_t stride, bool isSigned) {
  const int64_t span = stride * (builder.lanes() - 1);
  const int64_t highest = isSigned ? int64_t{INT32_MAX} : int64_t{UINT32_MAX};
  const int64_t lowest = isSigned ? INT32_MIN : 0;
  const CmpInst::Predicate fits = span > 0 ? CmpInst::ICMP_ULE : CmpInst::ICMP_UGE;
  return builder.CreateICmp(isSigned ? ICmpInst::getSignedPredicate(fits) : fits, start,
                            builder.getInt32(static_cast<uint32_t>((span > 0 ? highest : lowest) - span)));
}

Progression sumOf(GangBuilder& builder, const Progression& one, const Progression& other) {
  return {builder.CreateAdd(one.first, other.first), one.stride + other.stride,
          builder.CreateAnd(one.holds, other.holds)};
}

/// Of a value of 32 bits, in 64.
Progression progressionExtended(GangBuilder& builder, Value* value, bool isSigned, unsigned depth) {
  if (auto* sum = dyn_cast<AddOperator>(value);
      sum != nullptr && depth <= kDeepestSearch && (isSigned ? sum->hasNoSignedWrap() : sum->hasNoUnsignedWrap())) {
    const Progression one = progressionExtended(builder, sum->getOperand(0), isSigned, depth + 1);
    return sumOf(builder, one, progressionExtended(builder, sum->getOperand(1), isSigned, depth + 1));
  }
  const auto [start, stride, holds] = progressionOf(builder, value, depth);
  return {builder.CreateIntCast(start, builder.getInt64Ty(), isSigned), stride,
          builder.CreateAnd(holds, doesNotWrap(builder, start, stride, isSigned))};
}

/// Sums and bounds need no vector, and what they test is often the same for neighbouring accesses.
std::optional<Progression> progressionOfArithmetic(GangBuilder& builder, Value* value, unsigned depth) {
  using namespace PatternMatch;
  if (depth > kDeepestSearch) return std::nullopt;
  Value* left = nullptr;
  Value* right = nullptr;
  if (match(value, m_AddLike(m_Value(left), m_Value(right)))) {
    const Progression one = progressionOf(builder, left, depth + 1);
    return sumOf(builder, one, progressionOf(builder, right, depth + 1));
  }

  // Only in 64 bits, where the test of a narrow operand takes half the registers.
  if (const APInt* factor = nullptr; value->getType()->isIntegerTy(64) &&
                                     match(value, m_Mul(m_Value(left), m_APInt(factor))) && factor->isSignedIntN(16)) {
    const auto [start, stride, holds] = progressionOf(builder, left, depth + 1);
    return {{builder.CreateMul(start, builder.getInt(*factor)), stride * factor->getSExtValue(), holds}};
  }

  auto* bound = dyn_cast<MinMaxIntrinsic>(value);
  if (bound == nullptr || !value->getType()->isIntegerTy(32)) return std::nullopt;
  left = bound->getLHS();
  right = bound->getRHS();
  if (builder.shapeOf(left).isUniform()) std::swap(left, right);
  if (!builder.shapeOf(right).isUniform() || likelyStride(left, builder.shapes()).value_or(0) <= 0) return std::nullopt;
  const auto [start, stride, holds] = progressionOf(builder, left, depth + 1);
  const bool isUpper = ICmpInst::isLT(bound->getPredicate()) == (stride > 0);
  Value* nearest = isUpper ? builder.atLane(start, stride, builder.lanes() - 1) : start;
  Value* isInside =
      builder.CreateICmp(CmpInst::getNonStrictPredicate(bound->getPredicate()), nearest, builder.first(right));
  return {
      {start, stride, builder.CreateAnd({holds, doesNotWrap(builder, start, stride, bound->isSigned()), isInside})}};
}

/// The wide form, computed where the builder is. A gang seldom needs that of an index that only may wrap, and it should
/// not pay for it elsewhere.
Value* widenHere(GangBuilder& builder, Value* value) {
  if (!builder.shapeOf(value).mayWrap) return builder.wide(value);
  if (auto* extension = dyn_cast<CastInst>(value); isa<SExtInst, ZExtInst>(value))
    return builder.CreateIntCast(builder.wide(extension->getOperand(0)), builder.widen(value->getType()),
                                 extendsSign(*extension));
  auto* address = dyn_cast<GetElementPtrInst>(value);
  if (address == nullptr) return builder.wide(value);
  const SmallVector<Value*> parts(map_range(address->operand_values(), [&](Value* part) {
    return builder.shapeOf(part).isUniform() ? builder.first(part) : widenHere(builder, part);
  }));
  return builder.CreateGEP(address->getSourceElementType(), parts.front(), ArrayRef(parts).drop_front());
}

}  // namespace

Value* canReadSpan(GangBuilder& builder, const Progression& addresses, int64_t bytes) {
  constexpr int64_t kPageBytes = 4096;
  const int64_t span = std::abs(addresses.stride) * (builder.lanes() - 1);
  Value* lowest = builder.atLane(addresses.first, addresses.stride < 0 ? -span : 0, 1);
  // Some lane is active, so its page can be read.
  Value* inPage = builder.CreateAnd(builder.CreatePtrToInt(lowest, builder.getInt64Ty()), kPageBytes - 1);
  Value* isInOnePage = builder.CreateICmpULE(inPage, builder.getInt64(kPageBytes - span - bytes));
  return builder.CreateLogicalAnd(addresses.holds,
                                  builder.CreateLogicalOr(builder.allLanes(builder.mask()), isInOnePage));
}

Value* strideHolds(GangBuilder& builder, Instruction& instruction) {
  if (isa<SExtInst, ZExtInst>(instruction)) {
    return doesNotWrap(builder, builder.first(instruction.getOperand(0)), builder.shapeOf(&instruction).stride,
                       extendsSign(cast<CastInst>(instruction)));
  }
  Value* holds = builder.getTrue();
  for (Value* operand : instruction.operands()) holds = builder.CreateAnd(builder.get(operand, Form::Holds), holds);
  return holds;
}

Progression progressionOf(GangBuilder& builder, Value* value, unsigned depth) {
  if (const Shape shape = builder.shapeOf(value); shape.isAffine())
    return {builder.first(value), shape.stride, builder.get(value, Form::Holds)};

  // Indices are compared where that is possible, since they take half the registers of pointers.
  if (auto* address = dyn_cast<GetElementPtrInst>(value)) {
    Progression sum = progressionOf(builder, address->getPointerOperand(), depth);
    SmallVector<Value*> indices;
    for (auto step = gep_type_begin(address); step != gep_type_end(address); ++step) {
      const Progression index = progressionOf(builder, step.getOperand(), depth);
      indices.push_back(index.first);
      sum.holds = builder.CreateAnd(sum.holds, index.holds);
      if (index.stride != 0)
        sum.stride += index.stride *
                      static_cast<int64_t>(step.getSequentialElementStride(address->getDataLayout()).getFixedValue());
    }
    return {builder.CreateGEP(address->getSourceElementType(), sum.first, indices), sum.stride, sum.holds};
  }
  if (auto* extension = dyn_cast<CastInst>(value);
      isa<SExtInst, ZExtInst>(value) && extension->getSrcTy()->isIntegerTy(32) && value->getType()->isIntegerTy(64))
    return progressionExtended(builder, extension->getOperand(0), extendsSign(*extension), depth);
  if (const std::optional<Progression> known = progressionOfArithmetic(builder, value, depth)) return *known;

  const int64_t stride = likelyStride(value, builder.shapes()).value_or(0);
  Value* values = builder.CreateFreeze(builder.wide(value));
  Value* start = builder.CreateExtractElement(values, uint64_t{0});
  Value* differs = builder.CreateICmpNE(
      values, builder.offsetBy(start, builder.steps(builder.distanceType(value->getType()), stride)));
  return {start, stride, builder.CreateNot(builder.anyLane(builder.CreateAnd(builder.mask(), differs)))};
}

Scattered scatteredAddresses(GangBuilder& builder, Value* address) {
  // Only within a small object do offsets of 32 bits certainly suffice.
  const bool isLocal = isa<AllocaInst>(getUnderlyingObject(address));
  if (address->getType()->getPointerAddressSpace() != kSharedSpace && !isLocal)
    return {nullptr, widenHere(builder, address)};

  Type* word = builder.getInt32Ty();
  Value* offsets = Constant::getNullValue(builder.widen(word));
  Value* base = address;
  // A step on the way may lie far outside the object. Shared addresses wrap as the offsets do.
  while (!builder.shapeOf(base).isAffine() || builder.shapeOf(base).mayWrap ||
         (isLocal && isa<GetElementPtrInst>(base))) {
    auto* step = dyn_cast<GetElementPtrInst>(base);
    if (step == nullptr) return {nullptr, builder.wide(address)};
    const unsigned bits = step->getDataLayout().getIndexTypeSizeInBits(step->getType());
    SmallMapVector<Value*, APInt, 4> scales;
    APInt constant(bits, 0);
    if (!step->collectOffset(step->getDataLayout(), bits, scales, constant)) return {nullptr, builder.wide(address)};
    offsets = builder.CreateAdd(offsets, ConstantInt::get(offsets->getType(), constant.trunc(32)));
    for (const auto& [index, scale] : scales) {
      Value* narrow = builder.CreateSExtOrTrunc(builder.wide(index), offsets->getType());
      offsets =
          builder.CreateAdd(builder.CreateMul(narrow, ConstantInt::get(offsets->getType(), scale.trunc(32))), offsets);
    }
    base = step->getPointerOperand();
  }
  return {builder.first(base), builder.CreateAdd(offsets, builder.steps(word, builder.shapeOf(base).stride))};
}

Value* pointersOf(GangBuilder& builder, const Scattered& addresses) {
  return addresses.base != nullptr ? builder.CreatePtrAdd(addresses.base, addresses.offsets) : addresses.offsets;
}

/// Scaling and adding are free in a scalar address, and a narrow index is quicker to take out of a vector.
SmallVector<Value*> LaneAddresses::inEachLane(Value* value, unsigned depth) {
  const auto isScalar = [&](const Value* part) {
    return builder_.shapeOf(part).isAffine() && !builder_.shapeOf(part).mayWrap;
  };
  SmallVector<Value*> lanes;
  auto* step = dyn_cast<Instruction>(value);
  const bool scales = isa<MulOperator, ShlOperator>(value) && isa<Constant>(cast<User>(value)->getOperand(1)) &&
                      value->getType()->isIntegerTy(64);
  const bool extends = isa<SExtInst, ZExtInst>(value) && step->getOperand(0)->getType()->isIntegerTy(32);
  if (isScalar(value)) {
    const int64_t stride = builder_.shapeOf(value).stride;
    for (unsigned lane = 0; lane < builder_.lanes(); ++lane)
      lanes.push_back(stride == 0 ? builder_.first(value) : builder_.atLane(builder_.first(value), stride, lane));
  } else if ((scales || extends || isa<GetElementPtrInst>(value)) && depth < kDeepestSearch &&
             count_if(step->operand_values(), std::not_fn(isScalar)) <= 1) {
    const SmallVector<SmallVector<Value*>, 2> operands(
        map_range(step->operand_values(), [&](Value* operand) { return inEachLane(operand, depth + 1); }));
    for (unsigned lane = 0; lane < builder_.lanes(); ++lane) {
      Instruction* copy = step->clone();
      copy->setDebugLoc({});
      copy->dropPoisonGeneratingFlags();
      for (Use& operand : copy->operands()) operand = operands[operand.getOperandNo()][lane];
      lanes.push_back(builder_.Insert(copy));
    }
  } else {
    Value* wide = builder_.wide(value);
    for (unsigned lane = 0; lane < builder_.lanes(); ++lane) lanes.push_back(builder_.CreateExtractElement(wide, lane));
  }
  return lanes;
}

SmallVector<Value*> LaneAddresses::of(Instruction& access) {
  Value* address = getLoadStorePointerOperand(&access);
  if (spare_ == nullptr) spare_ = builder_.createTemporary(ArrayType::get(builder_.getInt8Ty(), 3 * kWidestGroup));
  // Aligned by a mask, since the optimiser would replace a plain variable by a branch for each lane.
  Value* spare = builder_.CreateIntrinsic(Intrinsic::ptrmask, {spare_->getType(), builder_.getInt64Ty()},
                                          {builder_.atLane(spare_, kWidestGroup, 2), builder_.getInt64(-kWidestGroup)});
  spare = builder_.CreateAddrSpaceCast(spare, address->getType());
  Value* active = builder_.maskBits(builder_.mask());
  SmallVector<Value*> addresses = inEachLane(address, 0);
  for (auto [lane, own] : enumerate(addresses)) {
    own = builder_.CreateSelect(builder_.CreateIsNotNull(builder_.CreateAnd(active, uint64_t{1} << lane)), own, spare);
    if (auto* choice = dyn_cast<SelectInst>(own))
      choice->setMetadata(LLVMContext::MD_unpredictable, MDNode::get(builder_.getContext(), {}));
  }
  return addresses;
}

}  // namespace vernier::compiler
