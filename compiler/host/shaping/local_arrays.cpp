#include "compiler/host/shaping/local_arrays.h"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/analysis/values/shapes.h"

namespace vernier::compiler {
namespace {

constexpr uint64_t kMostUnrolledBytes = 128;
/// The smallest element that AVX2 can store under a mask.
constexpr uint64_t kWordBytes = 4;

/// The size of the elements of a local array, or 0 for any other memory.
uint64_t elementBytesOf(const Value* address) {
  const auto* variable = dyn_cast<AllocaInst>(getUnderlyingObject(address));
  if (variable == nullptr) return 0;
  Type* type = variable->getAllocatedType();
  while (type->isArrayTy()) type = type->getArrayElementType();
  const uint64_t bytes = type->getScalarSizeInBits() / 8;
  return is_contained({1U, 2U, 4U, 8U}, bytes) ? bytes : 0;
}

/// A struct is copied without the padding at its end, and a byte or two there should not set the size of every piece.
MemIntrinsic* splitOffTail(MemIntrinsic& call, uint64_t bytes) {
  const uint64_t head = alignDown(bytes, kWordBytes);
  if (head == 0 || head == bytes) return nullptr;
  IRBuilder<> builder(call.getNextNode());
  auto* tail = cast<MemIntrinsic>(call.clone());
  const auto afterHead = [&](Value* start) { return builder.CreateConstGEP1_32(builder.getInt8Ty(), start, head); };
  tail->setAttributes({});
  tail->setDest(afterHead(call.getRawDest()));
  if (auto* copy = dyn_cast<MemCpyInst>(tail)) copy->setSource(afterHead(copy->getRawSource()));
  tail->setLength(bytes - head);
  call.setLength(head);
  return builder.Insert(tail);
}

/// Whether another store of that size in the block goes to the same struct. Stores of one size can form a group.
bool hasNeighbourOf(uint64_t bytes, const Instruction& copy, const Value& target) {
  return any_of(*copy.getParent(), [&](const Instruction& other) {
    const auto* store = dyn_cast<StoreInst>(&other);
    return store != nullptr && store->getDataLayout().getTypeStoreSize(store->getAccessType()) == bytes &&
           store->getPointerOperand()->stripInBoundsConstantOffsets() == target.stripInBoundsConstantOffsets();
  });
}

/// The optimiser has made one integer of two fields that are only copied.
void splitPairOfWords(StoreInst& store) {
  auto* load = dyn_cast<LoadInst>(store.getValueOperand());
  if (load == nullptr || !load->getType()->isIntegerTy(64) || !load->hasOneUse() || !load->isSimple() ||
      !store.isSimple() || !hasNeighbourOf(kWordBytes, store, *store.getPointerOperand()))
    return;
  IRBuilder<> reader(load);
  IRBuilder<> writer(&store);
  Type* word = reader.getInt32Ty();
  for (const unsigned index : {0, 1}) {
    Value* value =
        reader.CreateAlignedLoad(word, reader.CreateConstGEP1_32(word, load->getPointerOperand(), index), Align());
    writer.CreateAlignedStore(value, writer.CreateConstGEP1_32(word, store.getPointerOperand(), index), Align());
  }
  store.eraseFromParent();
  load->eraseFromParent();
}

void expand(MemIntrinsic& call) {
  const uint64_t bytes = cast<ConstantInt>(call.getLength())->getZExtValue();
  auto* copy = dyn_cast<MemCpyInst>(&call);
  const uint64_t local =
      std::max(elementBytesOf(call.getRawDest()), copy != nullptr ? elementBytesOf(copy->getRawSource()) : 0);
  if (bytes > kMostUnrolledBytes && local == 0) return;

  IRBuilder<> builder(&call);
  const uint64_t field = hasNeighbourOf(2 * kWordBytes, call, *call.getRawDest()) ? 2 * kWordBytes : kWordBytes;
  const uint64_t step = MinAlign(bytes, local != 0 ? local : field);
  IntegerType* word = builder.getIntNTy(8 * step);
  const auto at = [&](Value* base, Value* index) {
    return builder.CreateGEP(word, base,
                             builder.CreateTrunc(index, call.getDataLayout().getIndexType(base->getType())));
  };
  const auto read = [&](Value* index) {
    if (copy != nullptr) {
      const Align alignment = commonAlignment(copy->getSourceAlign().valueOrOne(), step);
      return static_cast<Value*>(
          builder.CreateAlignedLoad(word, at(copy->getRawSource(), index), alignment, call.isVolatile()));
    }
    return builder.CreateMul(builder.CreateZExt(cast<MemSetInst>(call).getValue(), word),
                             builder.getInt(APInt::getSplat(8 * step, APInt(8, 1))));
  };
  const auto write = [&](Value* value, Value* index) {
    builder.CreateAlignedStore(value, at(call.getRawDest(), index), Align(), call.isVolatile());
  };
  if (bytes > kMostUnrolledBytes) {
    const auto [body, index] = SplitBlockAndInsertSimpleForLoop(builder.getInt64(bytes / step), call.getIterator());
    builder.SetInsertPoint(body);
    write(read(index), index);
  } else {
    // With no load between them, the stores can form a group.
    SmallVector<Value*> words;
    for (uint64_t index = 0; index < bytes / step; ++index) words.push_back(read(builder.getInt64(index)));
    for (const auto [index, value] : enumerate(words)) write(value, builder.getInt64(index));
  }
  call.eraseFromParent();
}

/// A load or a store, with the constant part of its offset in the variable.
struct Access {
  Instruction* instruction;
  uint64_t offset;

  Type* type() const { return getLoadStoreType(instruction); }
  uint64_t bytes() const { return instruction->getDataLayout().getTypeStoreSize(type()); }
  uint64_t offsetInWord() const { return offset % kWordBytes; }

  bool fitsWords() const {
    const bool fits = offsetInWord() + bytes() <= kWordBytes || (bytes() == 2 * kWordBytes && offsetInWord() == 0);
    return fits && (type()->isIntOrPtrTy() || type()->isFloatingPointTy()) && !instruction->isVolatile() &&
           !instruction->isAtomic();
  }
};

/// No other thread sees the variable, so a part of a word can be changed by writing all of it.
void accessByWords(const Access& access) {
  Instruction& old = *access.instruction;
  IRBuilder<> builder(&old);
  const uint64_t count = divideCeil(access.bytes(), kWordBytes);
  const uint64_t shift = 8 * access.offsetInWord();
  IntegerType* word = builder.getInt32Ty();
  IntegerType* span = builder.getIntNTy(8 * kWordBytes * count);
  IntegerType* bits = builder.getIntNTy(old.getDataLayout().getTypeSizeInBits(access.type()));
  const auto address = [&](uint64_t index) {
    return builder.CreatePtrAdd(getLoadStorePointerOperand(&old),
                                builder.getInt64(index * kWordBytes - access.offsetInWord()));
  };
  const auto readWord = [&](uint64_t index) {
    return builder.CreateZExt(builder.CreateFreeze(builder.CreateLoad(word, address(index))), span);
  };

  auto* store = dyn_cast<StoreInst>(&old);
  if (store == nullptr) {
    Value* words = readWord(0);
    if (count == 2) words = builder.CreateOr(words, builder.CreateShl(readWord(1), 32));
    Value* value = builder.CreateTrunc(builder.CreateLShr(words, shift), bits);
    return replaceAndErase(old, builder.CreateBitOrPointerCast(value, access.type()));
  }
  Value* value = builder.CreateFreeze(builder.CreateBitOrPointerCast(store->getValueOperand(), bits));
  Value* words = builder.CreateShl(builder.CreateZExt(value, span), shift);
  if (access.bytes() < kWordBytes) {
    const APInt others = ~APInt::getBitsSet(32, shift, shift + 8 * access.bytes());
    words = builder.CreateOr(words, builder.CreateAnd(readWord(0), others));
  }
  for (uint64_t index = 0; index < count; ++index)
    builder.CreateStore(builder.CreateTrunc(builder.CreateLShr(words, 32 * index), word), address(index));
  old.eraseFromParent();
}

/// How a local variable is used, if only through addresses that can all be found.
class ElementUses {
 public:
  static std::optional<ElementUses> of(AllocaInst& variable) {
    ElementUses uses;
    return uses.collect(variable, 0) && !uses.accesses_.empty() ? std::optional(std::move(uses)) : std::nullopt;
  }

  /// Whether all are pieces of one size, at multiples of it.
  bool stayOnElements() const {
    const uint64_t bytes = accesses_.front().bytes();
    return isPowerOf2_64(bytes) && scales_ % bytes == 0 && all_of(accesses_, [&](const Access& access) {
             return access.bytes() == bytes && access.offset % bytes == 0;
           });
  }

  bool fitWords(const AllocaInst& variable) const {
    return laneStride(variable) == variable.getAllocationSize(variable.getDataLayout()) &&
           (laneStride(variable) | scales_) % kWordBytes == 0 && all_of(accesses_, std::mem_fn(&Access::fitsWords));
  }

  void turnIntoWords() const {
    for (const Access& access : accesses_) {
      if (access.bytes() != kWordBytes) accessByWords(access);
    }
  }

  void interleave(AllocaInst& variable, unsigned lanes) const {
    markInterleaved(variable, accesses_.front().bytes());
    for (GetElementPtrInst* step : steps_) {
      IRBuilder<> builder(step);
      Value* offset =
          builder.CreateMul(emitGEPOffset(&builder, step->getDataLayout(), step, true), builder.getInt64(lanes));
      replaceAndErase(
          *step, builder.Insert(GetElementPtrInst::Create(builder.getInt8Ty(), step->getPointerOperand(), offset)));
    }
  }

 private:
  bool collect(Value& address, uint64_t offset) {
    return all_of(address.uses(), [&](Use& use) {
      auto* user = cast<Instruction>(use.getUser());
      if (auto* step = dyn_cast<GetElementPtrInst>(user)) {
        SmallMapVector<Value*, APInt, 4> scales;
        APInt constant(64, offset);
        if (!step->collectOffset(step->getDataLayout(), 64, scales, constant)) return false;
        for (const APInt& scale : make_second_range(scales)) scales_ |= scale.getZExtValue();
        steps_.push_back(step);
        return collect(*step, constant.getZExtValue());
      }
      if (user->isLifetimeStartOrEnd()) return true;
      if (!isa<LoadInst>(user) && !(isa<StoreInst>(user) && use.getOperandNo() == StoreInst::getPointerOperandIndex()))
        return false;
      accesses_.push_back({user, offset});
      return true;
    });
  }

  SmallVector<GetElementPtrInst*> steps_;
  SmallVector<Access> accesses_;
  /// The union of the bits of all factors of indices.
  uint64_t scales_ = 0;
};

}  // namespace

void expandCopies(Function& function) {
  for (StoreInst* store : allOf<StoreInst>(function)) splitPairOfWords(*store);
  for (MemIntrinsic* call : allOf<MemIntrinsic>(function)) {
    const auto* length = dyn_cast<ConstantInt>(call->getLength());
    if (length == nullptr || !isa<MemCpyInst, MemSetInst>(call)) continue;
    const uint64_t bytes = length->getZExtValue();
    if (MemIntrinsic* tail = bytes <= kMostUnrolledBytes ? splitOffTail(*call, bytes) : nullptr) expand(*tail);
    expand(*call);
  }
}

void interleaveLocalArrays(Function& function, unsigned lanes) {
  for (AllocaInst* variable : allOf<AllocaInst>(function)) {
    std::optional<ElementUses> uses = ElementUses::of(*variable);
    if (uses && !uses->stayOnElements() && uses->fitWords(*variable)) {
      uses->turnIntoWords();
      uses = ElementUses::of(*variable);
    }
    if (uses && uses->stayOnElements()) uses->interleave(*variable, lanes);
  }
}

}  // namespace vernier::compiler
