#include "compiler/host/shaping/joined_blocks.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/analysis/flow/markers.h"
#include "compiler/analysis/values/divergence.h"
#include "compiler/analysis/values/likely_strides.h"
#include "compiler/checks/check_calls.h"
#include "compiler/host/shaping/unit_strides.h"
#include "compiler/lower/primitives.h"
#include "compiler/support/call_graph.h"

namespace vernier::compiler {
namespace {

using namespace PatternMatch;

/// Against an access to neighbouring elements.
constexpr uint64_t kGatherCost = 8;
constexpr uint64_t kScatterCost = 20;
constexpr unsigned kDeepestCountedLoop = 4;

bool hasAxis(const Value& value) {
  return is_contained({Primitive::ThreadIndex, Primitive::BlockIndex, Primitive::BlockSize, Primitive::GridSize},
                      primitiveOf(value));
}

bool isOfAxis(const Value* value, Primitive primitive, unsigned axis) {
  if (isa<ZExtInst, SExtInst>(value)) value = cast<CastInst>(value)->getOperand(0);
  return primitiveOf(*value) == primitive && dimensionOf(*cast<CallBase>(value)) == axis;
}

/// What the block's index is multiplied by, if that is the block's size (0) or a constant.
std::optional<uint64_t> widthInBlockStart(const Value* value, unsigned axis) {
  const Value* left = nullptr;
  const Value* right = nullptr;
  uint64_t constant = 0;
  if (match(value, m_Shl(m_Value(left), m_ConstantInt(constant))) && isOfAxis(left, Primitive::BlockIndex, axis))
    return uint64_t{1} << constant % 64;
  if (!match(value, m_Mul(m_Value(left), m_Value(right)))) return std::nullopt;
  if (isOfAxis(right, Primitive::BlockIndex, axis)) std::swap(left, right);
  if (!isOfAxis(left, Primitive::BlockIndex, axis)) return std::nullopt;
  if (isOfAxis(right, Primitive::BlockSize, axis)) return 0;
  return match(right, m_ConstantInt(constant)) ? std::optional(constant) : std::nullopt;
}

/// So many times the block's size, and a constant.
struct Drift {
  uint64_t widths = 0;
  uint64_t constant = 0;

  Drift operator+(const Drift& other) const { return {widths + other.widths, constant + other.constant}; }
  Drift operator*(uint64_t factor) const { return {widths * factor, constant * factor}; }
  bool operator==(const Drift&) const = default;
};

/// If a thread is counted as part of the block before its own, each value changes by some amount. Blocks can be joined
/// if only sums see a value that changes. `width` is the size of the blocks, or 0 for any.
class Drifts {
 public:
  Drifts(Function& thread, unsigned axis, uint32_t width) : axis_(axis), width_(width) {
    for (BasicBlock* block : ReversePostOrderTraversal(&thread)) {
      for (Instruction& instruction : *block) {
        if (const std::optional<Drift> drift = compute(instruction)) drifts_[&instruction] = *drift;
      }
    }
  }

  /// These stay below 2^31 in joined blocks too.
  bool isLeaf(const Value* value) const {
    if (isa<ZExtInst, SExtInst>(value)) value = cast<CastInst>(value)->getOperand(0);
    const std::optional<uint64_t> width = widthInBlockStart(value, axis_);
    return isOfAxis(value, Primitive::ThreadIndex, axis_) || isOfAxis(value, Primitive::BlockIndex, axis_) ||
           (value->getType()->getScalarSizeInBits() >= 32 && (width == 0 || width == width_));
  }
  bool drifts(const Value* value) const { return drifts_.lookup(value) != Drift(); }

  bool noticesDrift(const Instruction& instruction) const {
    return !drifts_.contains(&instruction) &&
           any_of(instruction.operand_values(), [&](const Value* operand) { return drifts(operand); });
  }

 private:
  Drift timesWidth(uint64_t factor) const { return width_ == 0 ? Drift{factor, 0} : Drift{0, factor * width_}; }

  /// Nothing for an instruction that is no sum.
  std::optional<Drift> compute(const Instruction& instruction) const {
    if (isOfAxis(&instruction, Primitive::ThreadIndex, axis_)) return timesWidth(1);
    if (isOfAxis(&instruction, Primitive::BlockIndex, axis_)) return Drift{0, UINT64_MAX};
    if (isLeaf(&instruction)) return timesWidth(UINT64_MAX);
    if (const auto* address = dyn_cast<GetElementPtrInst>(&instruction)) return ofAddress(*address);
    if (!instruction.getType()->isIntegerTy() || !isa<BinaryOperator, TruncInst>(instruction)) return std::nullopt;
    const auto operand = [&](unsigned index) { return drifts_.lookup(instruction.getOperand(index)); };
    uint64_t constant = 0;
    if (isa<TruncInst>(instruction)) return operand(0);
    if (instruction.getOpcode() == Instruction::Add) return operand(0) + operand(1);
    if (instruction.getOpcode() == Instruction::Sub) return operand(0) + operand(1) * UINT64_MAX;
    if (instruction.getType()->getIntegerBitWidth() > 64) return std::nullopt;
    if (match(&instruction, m_Mul(m_Value(), m_ConstantInt(constant)))) return operand(0) * constant;
    if (match(&instruction, m_Shl(m_Value(), m_ConstantInt(constant))) && constant < 64)
      return operand(0) * (uint64_t{1} << constant);
    for (const unsigned side : {0, 1}) {
      if (isa<MulOperator>(instruction) && isOfAxis(instruction.getOperand(side), Primitive::BlockSize, axis_) &&
          operand(1 - side).widths == 0)
        return timesWidth(operand(1 - side).constant);
    }
    return std::nullopt;
  }

  std::optional<Drift> ofAddress(const GetElementPtrInst& address) const {
    SmallMapVector<Value*, APInt, 4> scales;
    APInt constant(64, 0);
    if (address.getDataLayout().getIndexTypeSizeInBits(address.getType()) != 64 ||
        !address.collectOffset(address.getDataLayout(), 64, scales, constant))
      return std::nullopt;
    Drift sum = drifts_.lookup(address.getPointerOperand());
    for (const auto& [index, scale] : scales) {
      if (drifts(index) && !index->getType()->isIntegerTy(64)) return std::nullopt;
      sum = sum + drifts_.lookup(index) * scale.getZExtValue();
    }
    return sum;
  }

  unsigned axis_;
  uint32_t width_;
  DenseMap<const Value*, Drift> drifts_;
};

/// Every fetch from a texture has this way out, for which the gang's first block is precise enough.
bool failsForNullImage(const Instruction& instruction) {
  const Instruction* fault = primitiveOf(instruction) == Primitive::Exit ? instruction.getPrevNode() : &instruction;
  return fault != nullptr && primitiveOf(*fault) == Primitive::Fault &&
         match(fault->getOperand(0), m_SpecificInt(static_cast<uint64_t>(abi::Fault::BadSurface)));
}

bool usesItsBlock(Function& thread, bool mayPause) {
  return !sharedVariablesOf(reachableFunctions(thread)).empty() || mayRun(thread, [&](const Instruction& each) {
    if (markerOf(each) != Marker::None)
      return !mayPause || markerOf(each) != Marker::Pause || each.getFunction() != &thread;
    if (failsForNullImage(each)) return false;
    if (CheckCall::of(each)) return true;
    return primitiveOf(each) != Primitive::None && (!hasAxis(each) || each.getFunction() != &thread);
  });
}

void exchangeWithX(Function& thread, unsigned axis) {
  for (CallInst* call : allOf<CallInst>(thread)) {
    if (!hasAxis(*call) || (dimensionOf(*call) != 0 && dimensionOf(*call) != axis)) continue;
    call->setArgOperand(0, ConstantInt::get(call->getArgOperand(0)->getType(), axis - dimensionOf(*call)));
  }
}

/// The cost of each load and store, with the lanes along `axis`. The first is that of one round, the second of all.
std::vector<std::pair<uint64_t, uint64_t>> costsOfAccesses(Function& thread, unsigned lanes, unsigned axis) {
  ValueToValueMapTy unused;
  Function* trial = CloneFunction(&thread, unused);
  for (const auto& [stride, bytes] : findUnitStrides(*trial)) assumeStride(*stride, bytes);
  exchangeWithX(*trial, axis);
  std::vector<std::pair<uint64_t, uint64_t>> costs;
  {
    const Divergence divergence(*trial, {lanes, abi::GangLayout::Rows});
    for (Instruction& access : instructions(*trial)) {
      if (!isa<LoadInst, StoreInst>(access)) continue;
      const std::optional<int64_t> stride = likelyStride(getLoadStorePointerOperand(&access), divergence.shapes());
      const uint64_t bytes = trial->getDataLayout().getTypeStoreSize(getLoadStoreType(&access));
      const unsigned depth = std::min(divergence.loops().getLoopDepth(access.getParent()), kDeepestCountedLoop);
      const uint64_t scattered = isa<LoadInst>(access) ? kGatherCost : kScatterCost;
      const uint64_t cost = stride ? std::min(divideCeil(std::abs(*stride), bytes), kGatherCost) : scattered;
      costs.emplace_back(cost, cost << (3 * depth));
    }
  }
  trial->eraseFromParent();
  return costs;
}

uint64_t costOfAccesses(Function& thread, unsigned lanes, unsigned axis) {
  uint64_t sum = 0;
  for (const auto& [once, always] : costsOfAccesses(thread, lanes, axis)) sum += always;
  return sum;
}

}  // namespace

bool needsItsBlock(Function& thread) { return usesItsBlock(thread, false); }

std::optional<uint32_t> joinableWidth(Function& thread, unsigned axis, bool mayPause) {
  const auto readsIndex = [&](const Instruction& each) { return isOfAxis(&each, Primitive::ThreadIndex, axis); };
  if (none_of(instructions(thread), readsIndex) || usesItsBlock(thread, mayPause)) return std::nullopt;
  SmallVector<uint32_t, 2> widths{0};
  for (const Instruction& instruction : instructions(thread)) {
    const uint64_t width = widthInBlockStart(&instruction, axis).value_or(0);
    if (width != 0 && width <= abi::kMaxBlockThreads && widths.size() == 1) widths.push_back(width);
  }
  for (const uint32_t width : widths) {
    const Drifts drifts(thread, axis, width);
    if (none_of(instructions(thread), [&](const Instruction& each) { return drifts.noticesDrift(each); })) return width;
  }
  return std::nullopt;
}

bool usesOnlyBlockIndices(Function& thread) {
  const auto reads = [&](Primitive index) {
    return any_of(instructions(thread), [&](const Instruction& each) { return primitiveOf(each) == index; });
  };
  return reads(Primitive::BlockIndex) && !reads(Primitive::ThreadIndex) && !usesItsBlock(thread, true);
}

void treatBlocksAsThreads(Function& thread) {
  for (CallInst* call : allOf<CallInst>(thread)) {
    if (markerOf(*call) == Marker::Pause) call->eraseFromParent();
  }
  for (CallInst* block : allOf<CallInst>(thread)) {
    if (primitiveOf(*block) != Primitive::BlockIndex) continue;
    IRBuilder<> builder(block);
    const auto read = [&](Primitive which) {
      return createPrimitive(builder, which, block->getType(), {block->getArgOperand(0)});
    };
    Value* index = read(Primitive::BlockIndex);
    Value* start = builder.CreateMul(index, read(Primitive::BlockSize));
    replaceAndErase(*block, builder.CreateAdd(start, read(Primitive::ThreadIndex), "", true, true));
  }
}

unsigned chooseLaneAxis(Function& thread, unsigned lanes) {
  // A program can tell in what order the lanes of a warp come to an atomic.
  if (mayRun(thread, [](const Instruction& each) { return each.isAtomic(); })) return 0;
  unsigned best = 0;
  std::optional<uint64_t> toBeat;
  for (const unsigned axis : {1, 2}) {
    if (!joinableWidth(thread, axis)) continue;
    if (!toBeat) toBeat = costOfAccesses(thread, lanes, 0) / 2;
    if (const uint64_t cost = costOfAccesses(thread, lanes, axis); cost < *toBeat) {
      best = axis;
      toBeat = cost;
    }
  }
  return best;
}

bool crossesRows(Function& thread, unsigned lanes) {
  const auto readsRow = [](const Instruction& each) { return isOfAxis(&each, Primitive::ThreadIndex, 1); };
  if (none_of(instructions(thread), readsRow)) return false;
  const auto isScattered = [](const auto& cost) { return cost.first >= kGatherCost; };
  const auto alongX = costsOfAccesses(thread, lanes, 0);
  return any_of(alongX, isScattered) && any_of(zip(alongX, costsOfAccesses(thread, lanes, 1)), [&](const auto& both) {
           return isScattered(std::get<0>(both)) && std::get<1>(both).first == 1;
         });
}

void joinBlocks(Function& thread, unsigned axis, uint32_t width) {
  exchangeWithX(thread, axis);
  const Drifts drifts(thread, 0, width);
  const auto isPartialSum = [&](const Value* value) { return drifts.drifts(value) && !drifts.isLeaf(value); };
  for (Instruction& instruction : instructions(thread)) {
    if (isPartialSum(&instruction) || any_of(instruction.operand_values(), isPartialSum))
      instruction.dropPoisonGeneratingFlags();
  }
}

void joinBlocksAlongBestAxis(Function& thread, unsigned lanes) {
  const unsigned axis = chooseLaneAxis(thread, lanes);
  if (const std::optional<uint32_t> width = joinableWidth(thread, axis)) joinBlocks(thread, axis, *width);
}

}  // namespace vernier::compiler
