#include "compiler/host/widening/memory.h"

#include "compiler/analysis/values/likely_strides.h"
#include "compiler/host/lanes/copies.h"
#include "compiler/host/widening/local_memory.h"

namespace vernier::compiler {
namespace {

/// Each takes long to compile.
constexpr unsigned kMostUnrolledAccesses = 12;

struct Access {
  explicit Access(Instruction& instruction)
      : type(getLoadStoreType(&instruction)),
        bytes(bytesOf(instruction)),
        alignment(getLoadStoreAlignment(&instruction)),
        shared(getLoadStoreAddressSpace(&instruction) == kSharedSpace),
        // No other thread of the CPU sees this block's shared memory.
        plain(shared || (!instruction.isVolatile() && !instruction.isAtomic())) {}

  bool fitsVectors() const {
    return plain && (type->isPointerTy() ||
                     (type->isSingleValueType() && is_contained({8U, 16U, 32U, 64U}, type->getScalarSizeInBits())));
  }
  /// Gathers, scatters and AVX2's masks are only for elements of 4 and 8 bytes.
  bool isWords() const { return bytes >= 4; }

  Type* type;
  int64_t bytes;
  Align alignment;
  bool shared;
  bool plain;
};

}  // namespace

/// Reads every lane, active or not.
Value* MemoryWidener::loadByStride(LoadInst& load, const Progression& addresses) {
  const Access access(load);
  const int lanes = static_cast<int>(builder_.lanes());
  const int gap = static_cast<int>(addresses.stride / access.bytes);
  const auto span = [&](int start, int count) {
    return builder_.CreateAlignedLoad(FixedVectorType::get(access.type, count),
                                      builder_.atLane(addresses.first, access.bytes, start), Align());
  };
  if (gap == 0) return builder_.broadcast(builder_.CreateAlignedLoad(access.type, addresses.first, Align()));
  if (gap == 1) return span(0, lanes);
  if (gap == -1) return builder_.CreateVectorReverse(span(1 - lanes, lanes));

  // Two spans that overlap, so that nothing after the last lane's element is read.
  const int half = static_cast<int>(PowerOf2Ceil(gap)) * lanes / 2;
  const int second = gap * (lanes - 1) + 1 - half;
  SmallVector<int> picks;
  for (int element = 0; element < gap * lanes; element += gap)
    picks.push_back(element < half ? element : half + element - second);
  Value* low = span(0, half);
  return builder_.CreateShuffleVector(low, span(second, half), picks);
}

Value* MemoryWidener::gather(LoadInst& load) {
  const Access access(load);
  const Scattered addresses = scatteredAddresses(builder_, load.getPointerOperand());
  Type* type = builder_.widen(access.type);
  if (access.isWords())
    return builder_.CreateMaskedGather(type, pointersOf(builder_, addresses), access.alignment, builder_.mask(),
                                       Constant::getNullValue(type));

  // The aligned word around an element lies in the element's page, so it can be read too.
  if (access.alignment.value() >= static_cast<uint64_t>(access.bytes)) {
    Type* words = builder_.widen(builder_.getInt32Ty());
    const auto [base, offsets] = addresses;
    Value* pointers = pointersOf(builder_, addresses);
    Value* low =
        base == nullptr
            ? builder_.CreatePtrToInt(pointers, words)
            : builder_.CreateAdd(builder_.broadcast(builder_.CreatePtrToInt(base, builder_.getInt32Ty())), offsets);
    Value* within = builder_.CreateAnd(low, 3);
    pointers = base == nullptr ? builder_.CreatePtrAdd(pointers, builder_.CreateNeg(within))
                               : builder_.CreatePtrAdd(base, builder_.CreateSub(offsets, within));
    Value* around =
        builder_.CreateMaskedGather(words, pointers, Align(4), builder_.mask(), Constant::getNullValue(words));
    Value* elements = builder_.CreateLShr(around, builder_.CreateShl(within, 3));
    return builder_.CreateBitCast(builder_.CreateTrunc(elements, words->getWithNewBitWidth(8 * access.bytes)), type);
  }
  return copyForEachLane(builder_, load);
}

bool MemoryWidener::mayUnroll() { return ++unrolledAccesses_ <= kMostUnrolledAccesses; }

Value* MemoryWidener::loadInAllLanes(LoadInst& load) {
  Value* values = PoisonValue::get(builder_.widen(load.getType()));
  for (const auto [lane, address] : enumerate(laneAddresses_.of(load)))
    values = builder_.CreateInsertElement(values, builder_.CreateAlignedLoad(load.getType(), address, Align()), lane);
  return values;
}

Value* MemoryWidener::loadUnmasked(LoadInst& load) {
  Value* mask = builder_.mask();
  builder_.setMask(Constant::getAllOnesValue(builder_.maskType()));
  Value* values = loadInAllLanes(load);
  builder_.setMask(mask);
  return values;
}

Value* MemoryWidener::widenLoad(LoadInst& load) {
  const Access access(load);
  if (!access.fitsVectors()) return copyForEachLane(builder_, load);
  const auto gathered = [&] { return gather(load); };
  if (const AccessGroup* group = groups_.of(load)) {
    if (group->fillsSpan && group->leader == &load)
      prefetcher_.prefetchAhead(load, progressionOf(builder_, load.getPointerOperand()).first);
    return groupWidener_.load(*group, load, gathered);
  }
  if (!builder_.shapeOf(load.getPointerOperand()).isAffine() && selectsAmongElements(load))
    return loadBySelecting(builder_, load);
  const std::optional<int64_t> stride = likelyStride(load.getPointerOperand(), builder_.shapes());
  if (!stride || !isDense(*stride, access.bytes)) {
    // AVX2 gathers only four of these at once. Without a mask, single loads are quicker.
    if (access.bytes == 8 && !builder_.hasAvx512() && !builder_.shapeOf(load.getPointerOperand()).isAffine() &&
        isInGlobalMemory(*load.getPointerOperand()) && mayUnroll())
      return builder_.choose(builder_.allLanes(builder_.mask()), [&] { return loadUnmasked(load); }, gathered);
    // A gather takes only words, and is slower than loads whose addresses need not be taken out of a vector.
    const Shape shape = builder_.shapeOf(load.getPointerOperand());
    const bool beatsGather = !access.isWords() || (shape.isAffine() && !shape.mayWrap && !builder_.hasAvx512());
    return beatsGather && isInGlobalMemory(*load.getPointerOperand()) && mayUnroll() ? loadInAllLanes(load)
                                                                                     : gathered();
  }
  const Progression addresses = progressionOf(builder_, load.getPointerOperand());
  if (!isDense(addresses.stride, access.bytes)) return gathered();

  const auto whole = [&] { return loadByStride(load, addresses); };
  // One lane is inside shared memory, so the others are at worst in its padding.
  static_assert(kWidestGap * 8 * abi::kWarpSize <= abi::kSharedPaddingBytes);
  const bool isLocalRow = addresses.stride == access.bytes && interleavedElements(load) != 0;
  if (access.shared || isLocalRow || addresses.stride == 0) return builder_.choose(addresses.holds, whole, gathered);
  prefetcher_.prefetchAhead(load, addresses.first);
  if (addresses.stride == access.bytes && (access.isWords() || builder_.hasAvx512())) {
    Type* type = builder_.widen(access.type);
    const auto masked = [&] {
      return builder_.CreateMaskedLoad(type, addresses.first, Align(), builder_.mask(), Constant::getNullValue(type));
    };
    return builder_.choose(addresses.holds, masked, gathered);
  }
  return builder_.choose(canReadSpan(builder_, addresses, access.bytes), whole, gathered);
}

void MemoryWidener::scatter(StoreInst& store) {
  const Access access(store);
  const Scattered addresses = scatteredAddresses(builder_, store.getPointerOperand());
  Value* elements = builder_.wide(store.getValueOperand());
  // Unrolled, this is hardly faster, and takes most of the time that a large kernel compiles for.
  const auto inALoop = [&] {
    builder_.forEachLane(builder_.mask(), {elements, addresses.offsets}, builder_.getVoidTy(),
                         [&](ArrayRef<Value*> lane) {
                           return builder_.CreateAlignedStore(lane[0], pointersOf(builder_, {addresses.base, lane[1]}),
                                                              access.alignment);
                         });
    return nullptr;
  };
  const auto atOnce = [&] {
    return builder_.CreateMaskedScatter(elements, pointersOf(builder_, addresses), access.alignment, builder_.mask()),
           nullptr;
  };
  // A scatter takes as long for one lane as for all, and one lane often stores for its warp.
  const auto hasSeveralLanes = [&] {
    Value* lanes = builder_.maskBits(builder_.mask());
    return builder_.CreateIsNotNull(builder_.CreateAnd(lanes, builder_.CreateNot(builder_.CreateNeg(lanes))));
  };
  builder_.choose(builder_.hasAvx512() && access.isWords() ? hasSeveralLanes() : builder_.getFalse(), atOnce, inALoop);
}

void MemoryWidener::storeAlone(StoreInst& store) {
  const Access access(store);
  const std::optional<int64_t> stride = likelyStride(store.getPointerOperand(), builder_.shapes());
  if (stride != access.bytes) return scatter(store);
  const Progression addresses = progressionOf(builder_, store.getPointerOperand());
  if (addresses.stride != access.bytes) return scatter(store);

  if (!access.shared) prefetcher_.prefetchAhead(store, addresses.first);
  Value* elements = builder_.wide(store.getValueOperand());
  const auto scattered = [&] { return scatter(store), nullptr; };
  const auto masked = [&] {
    return builder_.CreateMaskedStore(elements, addresses.first, Align(), builder_.mask()), nullptr;
  };
  const auto whole = [&] { return builder_.CreateAlignedStore(elements, addresses.first, Align()), nullptr; };
  if (builder_.hasAvx512()) {
    builder_.choose(addresses.holds, masked, scattered);
    return;
  }
  // AVX2's masked store is slow on many CPUs, so it is worth a branch to avoid one.
  builder_.choose(builder_.CreateAnd(addresses.holds, builder_.allLanes(builder_.mask())), whole,
                  [&] { return access.isWords() ? builder_.choose(addresses.holds, masked, scattered) : scattered(); });
}

void MemoryWidener::storeLocal(StoreInst& store) {
  Value* address = store.getPointerOperand();
  if (!builder_.shapeOf(address).isAffine() && selectsAmongElements(store)) return storeBySelecting(builder_, store);
  Value* elements = builder_.wide(store.getValueOperand());
  // The lanes that push onto a stack differ each time, so a loop over them would be mispredicted.
  const auto scattered = [&] {
    const bool isInLoop = builder_.divergence().loops().getLoopFor(store.getParent()) != nullptr;
    if (builder_.hasAvx512() || builder_.shapeOf(address).isAffine() || !isInLoop || !mayUnroll())
      return scatter(store), nullptr;
    return storeInAllLanes(builder_, store), nullptr;
  };
  const std::optional<Progression> row = likelyStride(address, builder_.shapes()) == bytesOf(store)
                                             ? std::optional(progressionOf(builder_, address))
                                             : std::nullopt;
  const auto blended = [&] { return blendInto(builder_, row->first, elements, builder_.mask()), nullptr; };
  builder_.choose(row && row->stride == bytesOf(store) ? row->holds : builder_.getFalse(), blended, scattered);
}

void MemoryWidener::widenStore(StoreInst& store) {
  const bool hasOneAddress = builder_.shapeOf(store.getPointerOperand()).isUniform();
  if (const AccessGroup* group = groups_.of(store)) {
    groupWidener_.store(*group, store, [&] { scatter(store); });
  } else if (hasOneAddress && builder_.shapeOf(store.getValueOperand()).isUniform()) {
    copyForFirstLane(builder_, store);
  } else if (hasOneAddress || !Access(store).fitsVectors()) {
    copyForEachLane(builder_, store);
  } else if (interleavedElements(store) != 0) {
    storeLocal(store);
  } else {
    storeAlone(store);
  }
}

}  // namespace vernier::compiler
