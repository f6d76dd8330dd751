#include "compiler/host/shaping/unit_strides.h"

#include <llvm/Analysis/ValueTracking.h>

#include "compiler/host/kernel/kernel_code.h"

namespace vernier::compiler {
namespace {

constexpr size_t kMostTerms = 32;

/// An address as a sum of bytes.
struct Terms {
  /// Of the parameters that some index is multiplied by, the last.
  Instruction* lastFactor = nullptr;
  /// Whether an index is scaled in another way, as beside a pitch.
  bool hasOtherIndex = false;
};

bool addsBytes(const Value& value) {
  if (const auto* address = dyn_cast<GetElementPtrInst>(&value)) return address->getSourceElementType()->isIntegerTy(8);
  return isa<AddOperator, SubOperator, IntToPtrInst, PtrToIntInst, AddrSpaceCastInst>(value);
}

bool isFixed(const Value& value) {
  if (isa<ShlOperator>(value)) return all_of(cast<User>(value).operands(), [](Value* each) { return isFixed(*each); });
  return isa<Constant>(value) || parameterOffsetOf(value);
}

Instruction* parameterFactorOf(Value& value) {
  if (!isa<MulOperator>(value)) return nullptr;
  for (Value* factor : cast<User>(value).operands()) {
    if (parameterOffsetOf(*factor)) return cast<Instruction>(factor);
  }
  return nullptr;
}

Terms termsOf(Value& address) {
  Terms terms;
  SmallVector<Value*> found{&address};
  for (size_t next = 0; next < found.size(); ++next) {
    Value& term = *found[next];
    if (addsBytes(term) && found.size() < kMostTerms) {
      append_range(found, cast<User>(term).operand_values());
    } else if (Instruction* factor = parameterFactorOf(term)) {
      if (terms.lastFactor == nullptr || parameterOffsetOf(*factor) > parameterOffsetOf(*terms.lastFactor))
        terms.lastFactor = factor;
    } else if (!isFixed(term)) {
      terms.hasOtherIndex = true;
    }
  }
  return terms;
}

}  // namespace

std::optional<int64_t> parameterOffsetOf(const Value& value) {
  const auto* load = dyn_cast<LoadInst>(&value);
  if (load == nullptr || !load->isSimple()) return std::nullopt;
  int64_t offset = 0;
  const Value* base = GetPointerBaseWithConstantOffset(load->getPointerOperand(), offset, load->getDataLayout());
  const Argument& parameters = *load->getFunction()->getArg(kParameters);
  const uint64_t end = offset + load->getDataLayout().getTypeStoreSize(load->getType());
  const bool isInside = base == &parameters && offset >= 0 && end <= parameters.getDereferenceableBytes();
  return isInside ? std::optional(offset) : std::nullopt;
}

MapVector<Instruction*, uint64_t> findUnitStrides(Function& thread) {
  MapVector<Instruction*, uint64_t> strides;
  for (Instruction& access : instructions(thread)) {
    Value* address = getLoadStorePointerOperand(&access);
    if (address == nullptr) continue;
    const Terms terms = termsOf(*address);
    if (terms.lastFactor == nullptr) continue;
    const uint64_t bytes = terms.hasOtherIndex ? 0 : thread.getDataLayout().getTypeStoreSize(getLoadStoreType(&access));
    uint64_t& likely = strides.try_emplace(terms.lastFactor, bytes).first->second;
    if (likely != bytes) likely = 0;
  }
  // Among single bytes, any width of a row looks the same.
  strides.remove_if([](const auto& stride) { return stride.second <= 1; });
  return strides;
}

void assumeStride(Instruction& stride, uint64_t bytes) {
  for (User* user : SmallVector<User*>(stride.users())) {
    if (auto* product = dyn_cast<BinaryOperator>(user); product != nullptr && product->getOperand(0) == &stride)
      product->swapOperands();
  }
  stride.replaceAllUsesWith(ConstantInt::get(stride.getType(), bytes));
}

}  // namespace vernier::compiler
