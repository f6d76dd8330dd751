#include "compiler/analysis/values/likely_strides.h"

#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

namespace vernier::compiler {
namespace {

using namespace PatternMatch;
using Stride = std::optional<int64_t>;

constexpr unsigned kMostVisited = 64;
constexpr int64_t kLargestFactor = 1 << 12;
/// With a shorter period, most gangs would cross from one period to the next.
constexpr uint64_t kShortestPeriod = 32;

/// One search back through the operands of a value, with the strides that it has guessed so far.
class StrideGuesser {
 public:
  explicit StrideGuesser(const Shapes& shapes) : shapes_(shapes) {}

  Stride guess(const Value* value) {
    if (const Shape shape = shapes_.of(value); shape.isAffine()) return shape.stride;
    if (const auto known = strides_.find(value); known != strides_.end()) return known->second;
    if (strides_.size() > kMostVisited || isa<Argument>(value)) return std::nullopt;
    // A cycle leaves the choice to the other values of its phi.
    strides_[value] = 0;
    Stride stride = compute(*cast<Instruction>(value));
    if (stride && std::abs(*stride) > kLargestFactor) stride.reset();
    return strides_[value] = stride;
  }

 private:
  Stride compute(const Instruction& instruction) {
    if (const auto* address = dyn_cast<GetElementPtrInst>(&instruction)) return ofAddress(*address);
    if (const auto* operation = dyn_cast<BinaryOperator>(&instruction)) return ofBinary(*operation);
    if (const auto* phi = dyn_cast<PHINode>(&instruction)) return ofChoice(phi->incoming_values());
    if (const auto* bound = dyn_cast<MinMaxIntrinsic>(&instruction)) return ofChoice(bound->args());
    if (isa<SelectInst>(instruction)) return ofChoice(drop_begin(instruction.operands()));
    if (isa<SExtInst, ZExtInst, TruncInst, FreezeInst, AddrSpaceCastInst>(instruction)) {
      const bool isNarrow = instruction.getType()->isIntegerTy() && instruction.getType()->getIntegerBitWidth() < 32;
      return isNarrow ? std::nullopt : guess(instruction.getOperand(0));
    }
    return std::nullopt;
  }

  /// Most lanes take the value that moves, and not its bound.
  Stride ofChoice(iterator_range<const Use*> choices) {
    int64_t moving = 0;
    for (const Value* choice : choices) {
      const Stride stride = guess(choice);
      if (!stride) return std::nullopt;
      // A mirrored index comes from a few lanes at the edge.
      if (moving <= 0 && *stride != 0) moving = *stride;
    }
    return moving;
  }

  Stride ofBinary(const BinaryOperator& operation) {
    const Stride left = guess(operation.getOperand(0));
    const Stride right = guess(operation.getOperand(1));
    if (!left || !right || !operation.getType()->isIntegerTy()) return std::nullopt;
    if (*left == 0 && *right == 0) return 0;
    if (match(&operation, m_AddLike(m_Value(), m_Value()))) return *left + *right;
    if (operation.getOpcode() == Instruction::Sub) return *left - *right;
    if (*right != 0) return std::nullopt;

    const auto* constant = dyn_cast<ConstantInt>(operation.getOperand(1));
    const uint64_t number = constant != nullptr ? constant->getLimitedValue() : 0;
    const auto ifLong = [&](uint64_t period, int64_t stride) {
      return constant == nullptr || period >= kShortestPeriod ? Stride(stride) : std::nullopt;
    };
    switch (operation.getOpcode()) {
      case Instruction::Mul:
        return constant != nullptr && number <= kLargestFactor ? Stride(*left * static_cast<int64_t>(number))
                                                               : std::nullopt;
      case Instruction::Shl: return constant != nullptr && number < 12 ? Stride(*left << number) : std::nullopt;
      case Instruction::URem:
      case Instruction::SRem: return ifLong(number, *left);
      case Instruction::UDiv:
      case Instruction::SDiv: return *left == 1 ? ifLong(number, 0) : std::nullopt;
      case Instruction::LShr:
      case Instruction::AShr: return *left == 1 ? ifLong(uint64_t{1} << number % 64, 0) : std::nullopt;
      case Instruction::And:
        if (constant != nullptr && *left == 1 && number % kShortestPeriod == 0) return 0;
        return ifLong(number ^ (number + 1), *left);
      default: return std::nullopt;
    }
  }

  Stride ofAddress(const GetElementPtrInst& address) {
    Stride sum = guess(address.getPointerOperand());
    for (auto step = gep_type_begin(address); sum && step != gep_type_end(address); ++step) {
      const Stride index = guess(step.getOperand());
      if (!index) return std::nullopt;
      if (*index != 0)
        *sum += *index * static_cast<int64_t>(step.getSequentialElementStride(address.getDataLayout()).getFixedValue());
    }
    return sum;
  }

  const Shapes& shapes_;
  DenseMap<const Value*, Stride> strides_;
};

}  // namespace

std::optional<int64_t> likelyStride(const Value* value, const Shapes& shapes) {
  return StrideGuesser(shapes).guess(value);
}

}  // namespace vernier::compiler
