#include "compiler/analysis/values/split_address.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/PatternMatch.h>

#include <map>

#include "compiler/analysis/values/shapes.h"

namespace vernier::compiler {
namespace {

using namespace PatternMatch;

constexpr unsigned kDeepestSum = 10;
/// The product of three such numbers cannot overflow.
constexpr unsigned kFactorBits = 18;

/// Adds up the parts of one address.
class AddressSplitter {
 public:
  SplitAddress split(Value& address) {
    Value* root = &address;
    for (unsigned steps = 0; steps < kDeepestSum && isa<GEPOperator>(root) && addStep(*cast<GEPOperator>(root));
         ++steps)
      root = cast<GEPOperator>(root)->getPointerOperand();
    factors_[{0, root}] = 1;
    for (const auto& [term, factor] : factors_) result_.terms.emplace_back(term.first, term.second, factor);
    return std::move(result_);
  }

 private:
  bool addStep(GEPOperator& step) {
    const auto* instruction = dyn_cast<Instruction>(&step);
    if (instruction == nullptr) return false;
    const unsigned bits = instruction->getDataLayout().getIndexTypeSizeInBits(step.getType());
    SmallMapVector<Value*, APInt, 4> scales;
    APInt constant(bits, 0);
    const auto fits = [&](const auto& index) {
      return index.first->getType()->isIntegerTy(bits) && index.second.isSignedIntN(kFactorBits);
    };
    if (!step.collectOffset(instruction->getDataLayout(), bits, scales, constant) || !constant.isSignedIntN(32) ||
        !all_of(scales, fits))
      return false;
    result_.offset += constant.getSExtValue();
    for (const auto& [index, scale] : scales) result_.offset += add(*index, scale.getSExtValue(), 0, 0);
    return true;
  }

  /// Returns the constant part of `value` times `factor`. `index` numbers the narrow index that it is in.
  int64_t add(Value& value, int64_t factor, unsigned index, unsigned depth) {
    const APInt* constant = nullptr;
    const auto isSmall = [&] { return constant->isSignedIntN(kFactorBits); };
    const auto part = [&](Value* operand, int64_t times) {
      const auto* checked = dyn_cast<OverflowingBinaryOperator>(&value);
      if (index != 0 && checked != nullptr && !checked->hasNoSignedWrap())
        result_.wrapping.emplace_back(index, &value, factor);
      return add(*operand, factor * times, index, depth + 1);
    };
    Value* left = nullptr;
    Value* right = nullptr;
    if (depth < kDeepestSum && isInt<kFactorBits>(factor)) {
      if (match(&value, m_APInt(constant)) && isSmall()) return factor * constant->getSExtValue();
      if (match(&value, m_AddLike(m_Value(left), m_Value(right))) ||
          match(&value, m_Sub(m_Value(left), m_Value(right)))) {
        const int64_t first = part(left, 1);
        return first + part(right, isa<SubOperator>(value) ? -1 : 1);
      }
      if (match(&value, m_Mul(m_Value(left), m_APInt(constant))) && isSmall())
        return part(left, constant->getSExtValue());
      if (match(&value, m_Shl(m_Value(left), m_APInt(constant))) && constant->ult(kFactorBits - 1))
        return part(left, int64_t{1} << constant->getZExtValue());
      if (isa<SExtInst, ZExtInst>(value) && cast<CastInst>(value).getSrcTy()->isIntegerTy(32))
        return factor * addNarrowIndex(cast<CastInst>(value), factor, depth);
    }
    factors_[{index, &value}] += factor;
    return 0;
  }

  int64_t addNarrowIndex(CastInst& extension, int64_t factor, unsigned depth) {
    const unsigned index = result_.indices.size() + 1;
    factors_[{index, nullptr}] = factor;
    if (!extendsSign(extension)) result_.wrapping.emplace_back(index, &extension, 1);
    const int64_t constant = add(*extension.getOperand(0), 1, index, depth + 1);
    result_.indices.push_back({extension.getOperand(0), constant});
    return constant;
  }

  std::map<std::pair<unsigned, const Value*>, int64_t> factors_;
  SplitAddress result_;
};

}  // namespace

SplitAddress splitAddress(Value& address) { return AddressSplitter().split(address); }

}  // namespace vernier::compiler
