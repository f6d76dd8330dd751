#include "compiler/host/widening/sole_lanes.h"

#include <llvm/IR/PatternMatch.h>

#include "compiler/host/lanes/copies.h"

namespace vernier::compiler {
namespace {

using namespace PatternMatch;
using Lane = std::optional<uint64_t>;

constexpr unsigned kDeepestSearch = 4;

/// The only lane in which `value` can equal `wanted`.
Lane laneWhere(const GangBuilder& builder, const Value* value, uint64_t wanted, unsigned depth = 0) {
  if (builder.shapeOf(value).stride == 1 && builder.shapes().cannotWrap(value)) return wanted % builder.lanes();
  if (depth == kDeepestSearch) return std::nullopt;
  const auto inEitherOperand = [&] {
    const Lane lane = laneWhere(builder, cast<User>(value)->getOperand(0), wanted, depth + 1);
    return lane ? lane : laneWhere(builder, cast<User>(value)->getOperand(1), wanted, depth + 1);
  };
  if (wanted == 1 && match(value, m_LogicalAnd())) return inEitherOperand();
  if (wanted == 0 && match(value, m_Or(m_Value(), m_Value()))) return inEitherOperand();
  const Value* index = nullptr;
  uint64_t constant = 0;
  const CmpInst::Predicate meansEqual = wanted == 1 ? CmpInst::ICMP_EQ : CmpInst::ICMP_NE;
  if (match(value, m_SpecificICmp(meansEqual, m_Value(index), m_ConstantInt(constant))))
    return laneWhere(builder, index, constant, depth + 1);
  return std::nullopt;
}

}  // namespace

SoleLanes::SoleLanes(GangBuilder& builder) : builder_(builder) {
  for (const Divergence::Step& step : builder.divergence().steps()) {
    // The ways into a block come before it, apart from those that lead round a loop.
    const auto comingFrom = [&](const BasicBlock* from) -> Lane {
      if (const auto known = lanes_.find(from); known != lanes_.end()) return known->second;
      const auto* branch = dyn_cast<BranchInst>(from->getTerminator());
      if (branch == nullptr || from->getUniqueSuccessor() != nullptr) return std::nullopt;
      return laneWhere(builder, branch->getCondition(), branch->getSuccessor(0) == step.block ? 1 : 0);
    };
    const Loop* loop = builder.divergence().loops().getLoopFor(step.block);
    SmallVector<Lane> arrivals;
    for (const BasicBlock* from : predecessors(step.block)) {
      if (loop == nullptr || loop->getHeader() != step.block || !loop->contains(from))
        arrivals.push_back(comingFrom(from));
    }
    if (const Lane lane = arrivals.empty() ? Lane() : arrivals.front(); lane && all_equal(arrivals))
      lanes_[step.block] = *lane;
  }
}

bool SoleLanes::translate(Instruction& instruction) {
  const auto lane = lanes_.find(instruction.getParent());
  const bool isVaryingLoad = isa<LoadInst>(instruction) && !builder_.shapeOf(&instruction).isAffine();
  if (lane == lanes_.end() || !(isVaryingLoad || isa<StoreInst, AtomicRMWInst>(instruction))) return false;
  if (instruction.getOperand(0)->getType()->isAggregateType()) return false;
  Value* result = copyForLane(builder_, instruction, lane->second);
  if (!result->getType()->isVoidTy()) builder_.define(&instruction, Form::Wide, builder_.broadcast(result));
  return true;
}

}  // namespace vernier::compiler
