// Loads and stores of a gang. Consecutive addresses become plain vector accesses, and the rest gathers and scatters.

#include <llvm/Analysis/VectorUtils.h>

#include "compiler/host/widener.h"

namespace vernier::compiler {
namespace {

/// Up to this many elements apart, reading the gaps too is faster than reading each element alone.
constexpr int64_t kWidestGap = 4;

struct Access {
  explicit Access(Instruction& instruction)
      : type(getLoadStoreType(&instruction)),
        bytes(static_cast<int64_t>(instruction.getDataLayout().getTypeStoreSize(type).getFixedValue())),
        alignment(getLoadStoreAlignment(&instruction)),
        shared(getLoadStoreAddressSpace(&instruction) == kSharedSpace),
        // No other thread of the CPU sees this block's shared memory.
        plain(shared || (!instruction.isVolatile() && !instruction.isAtomic())) {}

  bool fitsVectors() const {
    return plain && (type->isPointerTy() ||
                     (type->isSingleValueType() && is_contained({8U, 16U, 32U, 64U}, type->getScalarSizeInBits())));
  }
  /// AVX2 masks only elements of 4 and 8 bytes.
  bool canMask() const { return bytes >= 4; }

  Type* type;
  int64_t bytes;
  Align alignment;
  bool shared;
  bool plain;
};

}  // namespace

Value* Widener::strideHolds(Value* address) {
  const Shape shape = shapeOf(address);
  if (!shape.mayWrap) return builder_.getTrue();
  Value* span = builder_.CreatePtrDiff(builder_.getInt8Ty(), get(address, Form::Last), first(address));
  return builder_.CreateICmpEQ(span, ConstantInt::getSigned(span->getType(), shape.stride * (builder_.lanes() - 1)));
}

/// The addresses, with inactive lanes pointing at a spare word, so that an access needs no branch for each lane.
Value* Widener::harmlessWhereInactive(Value* address) {
  Value* spare = builder_.broadcast(builder_.createTemporary(builder_.getInt64Ty()));
  return builder_.CreateSelect(mask_, builder_.CreateAddrSpaceCast(wide(address), spare->getType()), spare);
}

/// Reads every lane, active or not.
Value* Widener::loadByStride(LoadInst& load) {
  const Access access(load);
  const int64_t stride = shapeOf(load.getPointerOperand()).stride;
  const int64_t gap = stride / access.bytes;
  Value* base = first(load.getPointerOperand());
  if (stride % access.bytes == 0 && gap > 0 && gap <= kWidestGap) {
    Value* span =
        builder_.CreateAlignedLoad(FixedVectorType::get(access.type, gap * (builder_.lanes() - 1) + 1), base, Align());
    return builder_.CreateShuffleVector(span, createStrideMask(0, gap, builder_.lanes()));
  }
  Value* result = PoisonValue::get(builder_.widen(access.type));
  for (int64_t lane = 0; lane < builder_.lanes(); ++lane) {
    Value* address = atLane(base, stride, lane);
    result =
        builder_.CreateInsertElement(result, builder_.CreateAlignedLoad(access.type, address, access.alignment), lane);
  }
  return result;
}

Value* Widener::widenLoad(LoadInst& load) {
  const Access access(load);
  Value* address = load.getPointerOperand();
  const Shape shape = shapeOf(address);
  const auto oneByOne = [&] { return copyForEachLane(load); };
  if (!access.fitsVectors()) return oneByOne();

  Type* type = builder_.widen(access.type);
  Value* zero = Constant::getNullValue(type);
  const auto gather = [&]() -> Value* {
    if (access.canMask()) return builder_.CreateMaskedGather(type, wide(address), access.alignment, mask_, zero);
    return builder_.CreateMaskedGather(type, harmlessWhereInactive(address), access.alignment);
  };
  if (!shape.isAffine()) return gather();

  // One lane is inside shared memory, so the others are at worst in its padding.
  if (access.shared && std::abs(shape.stride) * builder_.lanes() <= abi::kSharedPaddingBytes) return loadByStride(load);
  if (shape.stride == access.bytes && access.canMask()) {
    const auto masked = [&] { return builder_.CreateMaskedLoad(type, first(address), Align(), mask_, zero); };
    return builder_.choose(strideHolds(address), masked, oneByOne);
  }
  Value* whole = builder_.CreateAnd(strideHolds(address), builder_.allLanes(mask_));
  return builder_.choose(
      whole, [&] { return loadByStride(load); }, [&] { return access.canMask() ? gather() : oneByOne(); });
}

void Widener::widenStore(StoreInst& store) {
  const Access access(store);
  Value* address = store.getPointerOperand();
  Value* value = store.getValueOperand();
  const Shape shape = shapeOf(address);
  const auto oneByOne = [&] { return copyForEachLane(store); };
  if (shape.isUniform() && shapeOf(value).isUniform()) {
    copyForOneLane(store, Form::First);
    return;
  }
  if (!access.fitsVectors() || shape.isUniform()) {
    oneByOne();
    return;
  }
  if (!shape.isAffine()) {
    builder_.CreateMaskedScatter(wide(value), harmlessWhereInactive(address), access.alignment);
    return;
  }

  Value* base = first(address);
  Value* elements = wide(value);
  const bool consecutive = shape.stride == access.bytes;
  const auto everyLane = [&]() -> Value* {
    if (consecutive) builder_.CreateAlignedStore(elements, base, Align());
    for (int64_t lane = 0; !consecutive && lane < builder_.lanes(); ++lane) {
      Value* place = atLane(base, shape.stride, lane);
      builder_.CreateAlignedStore(builder_.CreateExtractElement(elements, lane), place, access.alignment);
    }
    return nullptr;
  };
  const auto masked = [&]() -> Value* {
    builder_.CreateMaskedStore(elements, base, Align(), mask_);
    return nullptr;
  };
  // A masked store is slow on many CPUs, so it is worth a branch to avoid one.
  Value* holds = strideHolds(address);
  builder_.choose(builder_.CreateAnd(holds, builder_.allLanes(mask_)), everyLane, [&] {
    return consecutive && access.canMask() ? builder_.choose(holds, masked, oneByOne) : oneByOne();
  });
}

}  // namespace vernier::compiler
