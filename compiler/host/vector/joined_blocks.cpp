#include "compiler/host/vector/joined_blocks.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/analysis/flow/markers.h"
#include "compiler/analysis/values/divergence.h"
#include "compiler/analysis/values/likely_strides.h"
#include "compiler/host/vector/unit_strides.h"
#include "compiler/lower/primitives.h"
#include "compiler/support/call_graph.h"

namespace vernier::compiler {
namespace {

using namespace PatternMatch;

/// Of a gather or a scatter, against an access to neighbouring elements.
constexpr uint64_t kScatteredCost = 8;
constexpr unsigned kDeepestCountedLoop = 4;

bool hasAxis(const Value& value) {
  return is_contained({Primitive::ThreadIndex, Primitive::BlockIndex, Primitive::BlockSize, Primitive::GridSize},
                      primitiveOf(value));
}

bool isOfAxis(const Value* value, Primitive primitive, unsigned axis) {
  if (isa<ZExtInst, SExtInst>(value)) value = cast<CastInst>(value)->getOperand(0);
  return primitiveOf(*value) == primitive && dimensionOf(*cast<CallBase>(value)) == axis;
}

/// Whether it is the global index of a block's first thread.
bool isBlockStart(const Value* value, unsigned axis) {
  if (isa<ZExtInst, SExtInst>(value)) value = cast<CastInst>(value)->getOperand(0);
  const auto* product = dyn_cast<MulOperator>(value);
  const auto has = [&](Primitive primitive) {
    return any_of(product->operand_values(), [&](const Value* each) { return isOfAxis(each, primitive, axis); });
  };
  return product != nullptr && has(Primitive::BlockIndex) && has(Primitive::BlockSize);
}

/// If a thread is counted as one further from the start of its block, and the block as starting one earlier, each
/// value changes by some amount. Blocks can be joined if only sums see a value that changes.
class Drifts {
 public:
  Drifts(Function& thread, unsigned axis) : axis_(axis) {
    for (BasicBlock* block : ReversePostOrderTraversal(&thread)) {
      for (Instruction& instruction : *block) {
        if (const std::optional<uint64_t> drift = compute(instruction)) drifts_[&instruction] = *drift;
      }
    }
  }

  bool isLeaf(const Value* value) const {
    return isOfAxis(value, Primitive::ThreadIndex, axis_) || isBlockStart(value, axis_);
  }
  bool drifts(const Value* value) const { return drifts_.lookup(value) != 0; }

  bool noticesDrift(const Instruction& instruction) const {
    if (isLeaf(&instruction) || isOfAxis(&instruction, Primitive::BlockIndex, axis_)) return false;
    return any_of(instruction.operand_values(), [&](const Value* operand) {
      return isOfAxis(operand, Primitive::BlockIndex, axis_) || (drifts(operand) && !drifts_.contains(&instruction));
    });
  }

 private:
  /// Nothing for an instruction that is no sum.
  std::optional<uint64_t> compute(const Instruction& instruction) const {
    if (isLeaf(&instruction)) return isBlockStart(&instruction, axis_) ? -1 : 1;
    if (const auto* address = dyn_cast<GetElementPtrInst>(&instruction)) return ofAddress(*address);
    if (!instruction.getType()->isIntegerTy() || !isa<BinaryOperator, TruncInst>(instruction)) return std::nullopt;
    const auto operand = [&](unsigned index) { return drifts_.lookup(instruction.getOperand(index)); };
    uint64_t constant = 0;
    if (isa<TruncInst>(instruction)) return operand(0);
    if (instruction.getOpcode() == Instruction::Add) return operand(0) + operand(1);
    if (instruction.getOpcode() == Instruction::Sub) return operand(0) - operand(1);
    if (instruction.getType()->getIntegerBitWidth() > 64) return std::nullopt;
    if (match(&instruction, m_Mul(m_Value(), m_ConstantInt(constant)))) return operand(0) * constant;
    if (match(&instruction, m_Shl(m_Value(), m_ConstantInt(constant))) && constant < 64) return operand(0) << constant;
    return std::nullopt;
  }

  std::optional<uint64_t> ofAddress(const GetElementPtrInst& address) const {
    SmallMapVector<Value*, APInt, 4> scales;
    APInt constant(64, 0);
    if (address.getDataLayout().getIndexTypeSizeInBits(address.getType()) != 64 ||
        !address.collectOffset(address.getDataLayout(), 64, scales, constant))
      return std::nullopt;
    uint64_t sum = drifts_.lookup(address.getPointerOperand());
    for (const auto& [index, scale] : scales) {
      if (drifts(index) && !index->getType()->isIntegerTy(64)) return std::nullopt;
      sum += drifts_.lookup(index) * scale.getZExtValue();
    }
    return sum;
  }

  unsigned axis_;
  DenseMap<const Value*, uint64_t> drifts_;
};

/// Every fetch from a texture has this way out, for which the gang's first block is precise enough.
bool failsForNullImage(const Instruction& instruction) {
  const Instruction* fault = primitiveOf(instruction) == Primitive::Exit ? instruction.getPrevNode() : &instruction;
  return fault != nullptr && primitiveOf(*fault) == Primitive::Fault &&
         match(fault->getOperand(0), m_SpecificInt(static_cast<uint64_t>(abi::Fault::BadSurface)));
}

/// Output and failures name the block too.
bool needsItsBlock(Function& thread) {
  return !sharedVariablesOf(reachableFunctions(thread)).empty() || mayRun(thread, [&](const Instruction& each) {
    if (markerOf(each) != Marker::None) return true;
    if (failsForNullImage(each)) return false;
    return primitiveOf(each) != Primitive::None && (!hasAxis(each) || each.getFunction() != &thread);
  });
}

void exchangeWithX(Function& thread, unsigned axis) {
  for (CallInst* call : allOf<CallInst>(thread)) {
    if (!hasAxis(*call) || (dimensionOf(*call) != 0 && dimensionOf(*call) != axis)) continue;
    call->setArgOperand(0, ConstantInt::get(call->getArgOperand(0)->getType(), axis - dimensionOf(*call)));
  }
}

uint64_t costOfAccesses(Function& thread, unsigned lanes, unsigned axis) {
  ValueToValueMapTy unused;
  Function* trial = CloneFunction(&thread, unused);
  for (const auto& [stride, bytes] : findUnitStrides(*trial)) assumeStride(*stride, bytes);
  exchangeWithX(*trial, axis);
  uint64_t cost = 0;
  {
    const Divergence divergence(*trial, {lanes, abi::GangLayout::Rows});
    for (Instruction& access : instructions(*trial)) {
      if (!isa<LoadInst, StoreInst>(access)) continue;
      const std::optional<int64_t> stride = likelyStride(getLoadStorePointerOperand(&access), divergence.shapes());
      if (stride == 0) continue;
      const uint64_t bytes = trial->getDataLayout().getTypeStoreSize(getLoadStoreType(&access));
      const unsigned depth = std::min(divergence.loops().getLoopDepth(access.getParent()), kDeepestCountedLoop);
      cost += (stride ? std::min(divideCeil(std::abs(*stride), bytes), kScatteredCost) : kScatteredCost) << (3 * depth);
    }
  }
  trial->eraseFromParent();
  return cost;
}

}  // namespace

bool canJoinBlocks(Function& thread, unsigned axis) {
  const auto readsIndex = [&](const Instruction& each) { return isOfAxis(&each, Primitive::ThreadIndex, axis); };
  if (none_of(instructions(thread), readsIndex) || needsItsBlock(thread)) return false;
  const Drifts drifts(thread, axis);
  return none_of(instructions(thread), [&](const Instruction& each) { return drifts.noticesDrift(each); });
}

unsigned chooseLaneAxis(Function& thread, unsigned lanes) {
  // A program can tell in what order the lanes of a warp come to an atomic.
  if (mayRun(thread, [](const Instruction& each) { return each.isAtomic(); })) return 0;
  unsigned best = 0;
  std::optional<uint64_t> toBeat;
  for (const unsigned axis : {1, 2}) {
    if (!canJoinBlocks(thread, axis)) continue;
    if (!toBeat) toBeat = costOfAccesses(thread, lanes, 0) / 2;
    if (const uint64_t cost = costOfAccesses(thread, lanes, axis); cost < *toBeat) {
      best = axis;
      toBeat = cost;
    }
  }
  return best;
}

void joinBlocks(Function& thread, unsigned axis) {
  exchangeWithX(thread, axis);
  const Drifts drifts(thread, 0);
  const auto isPartialSum = [&](const Value* value) { return drifts.drifts(value) && !drifts.isLeaf(value); };
  for (Instruction& instruction : instructions(thread)) {
    if (isPartialSum(&instruction) || any_of(instruction.operand_values(), isPartialSum))
      instruction.dropPoisonGeneratingFlags();
  }
}

void joinBlocksAlongBestAxis(Function& thread, unsigned lanes) {
  if (const unsigned axis = chooseLaneAxis(thread, lanes); canJoinBlocks(thread, axis)) joinBlocks(thread, axis);
}

}  // namespace vernier::compiler
