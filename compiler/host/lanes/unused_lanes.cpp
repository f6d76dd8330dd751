#include "compiler/host/lanes/unused_lanes.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>

namespace vernier::compiler {
namespace {

/// 0 for a scalar.
unsigned laneCount(const Value& value) {
  const auto* type = dyn_cast<FixedVectorType>(value.getType());
  return type != nullptr ? type->getNumElements() : 0;
}

/// Whether each lane of the result depends only on that lane of the operands, and poison in another does no harm.
bool keepsLanesApart(const Instruction& instruction) {
  if (const auto* call = dyn_cast<IntrinsicInst>(&instruction))
    return isTriviallyVectorizable(call->getIntrinsicID()) && !call->hasRetAttr(Attribute::NoUndef);
  return isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst, FreezeInst>(instruction) &&
         !instruction.isIntDivRem();
}

APInt lanesReadBy(const Use& use, const DenseMap<const Value*, APInt>& used) {
  const auto& user = *cast<Instruction>(use.getUser());
  const unsigned lanes = laneCount(*use);
  if (const auto* extract = dyn_cast<ExtractElementInst>(&user)) {
    const auto* lane = dyn_cast<ConstantInt>(extract->getIndexOperand());
    if (lane != nullptr && lane->getValue().ult(lanes)) return APInt::getOneBitSet(lanes, lane->getZExtValue());
  }
  const auto ofUser = used.find(&user);
  if (ofUser == used.end()) return APInt::getAllOnes(lanes);
  if (const auto* shuffle = dyn_cast<ShuffleVectorInst>(&user)) {
    std::array<APInt, 2> sides;
    getShuffleDemandedElts(static_cast<int>(lanes), shuffle->getShuffleMask(), ofUser->second, sides[0], sides[1],
                           true);
    return sides[use.getOperandNo()];
  }
  return keepsLanesApart(user) && laneCount(user) == lanes ? ofUser->second : APInt::getAllOnes(lanes);
}

}  // namespace

void dropUnusedLanes(const VectorVariant& variant) {
  DenseMap<const Value*, APInt> used;
  // Users come first in this order, except for phis, which count as reading all lanes.
  for (BasicBlock* block : post_order(variant.function)) {
    for (Instruction& instruction : reverse(*block)) {
      if (laneCount(instruction) == 0) continue;
      APInt lanes = APInt::getZero(laneCount(instruction));
      for (const Use& use : instruction.uses()) lanes |= lanesReadBy(use, used);
      if (lanes.isAllOnes()) continue;
      if (auto* shuffle = dyn_cast<ShuffleVectorInst>(&instruction)) {
        SmallVector<int> sources(shuffle->getShuffleMask());
        for (auto [lane, source] : enumerate(sources)) source = lanes[lane] ? source : PoisonMaskElem;
        shuffle->setShuffleMask(sources);
      }
      used[&instruction] = std::move(lanes);
    }
  }
}

}  // namespace vernier::compiler
