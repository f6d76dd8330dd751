#include "compiler/analysis/memory/memory_uses.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include "common/abi/kernel_abi.h"
#include "compiler/lower/primitives.h"
#include "compiler/support/call_graph.h"

namespace vernier::compiler {
namespace {

using namespace PatternMatch;

/// Blocks of two dimensions are seldom narrower, and their loops step by their width.
constexpr int64_t kNarrowRow = 8;
constexpr unsigned kMostBranchesAround = 32;

/// Calls `use(pointer, writes, bytes)` for each piece of memory that the instruction names.
template <typename Use>
void forEachAccess(const Instruction& instruction, Use use) {
  const auto sizeOf = [&](const Value* value) -> int64_t {
    return instruction.getDataLayout().getTypeStoreSize(value->getType());
  };
  if (const auto* load = dyn_cast<LoadInst>(&instruction)) {
    if (!load->hasMetadata(LLVMContext::MD_invariant_load)) use(*load->getPointerOperand(), false, sizeOf(load));
  } else if (const auto* store = dyn_cast<StoreInst>(&instruction)) {
    use(*store->getPointerOperand(), true, sizeOf(store->getValueOperand()));
  } else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction)) {
    use(*instruction.getOperand(0), true, sizeOf(instruction.getOperand(1)));
  } else if (const auto* block = dyn_cast<MemIntrinsic>(&instruction)) {
    const auto* length = dyn_cast<ConstantInt>(block->getLength());
    const int64_t bytes = length != nullptr ? length->getLimitedValue(INT32_MAX) : 0;
    if (const auto* copy = dyn_cast<MemTransferInst>(block)) use(*copy->getRawSource(), false, bytes);
    use(*block->getRawDest(), true, bytes);
  } else if (usesTile(instruction)) {
    use(*instruction.getOperand(kTileArgument), traitsOf(instruction).effect == Effect::WritesTile, 0);
  }
}

bool isUpdate(const SharedUse& use) { return isa<AtomicRMWInst, AtomicCmpXchgInst>(use.instruction); }

/// Such as a block's size, or a row's length times an index: what threads step by to stay out of each other's way.
bool isWideStep(const Value& value) {
  return is_contained({Primitive::BlockSize, Primitive::GridSize}, primitiveOf(value)) ||
         match(&value, m_Mul(m_Value(), m_Value()));
}

bool usesShared(const Instruction& instruction, bool onlyWrites) {
  if (isLibrary(*instruction.getFunction())) return false;
  bool found = traitsOf(instruction).effect == Effect::Prints;
  forEachAccess(instruction, [&](const Value& pointer, bool writes, int64_t) {
    found = found || ((writes || !onlyWrites) && originOf(pointer, nullptr).kind != Origin::Kind::Unshared);
  });
  return found;
}

bool mayReachShared(const CallBase& call) {
  return mayRun(call, [](const Instruction& each) { return usesShared(each, false); });
}

}  // namespace

bool areOrdered(const SharedUse& one, const SharedUse& other) {
  if (!one.writes && !other.writes) return false;
  if (one.soleLaneBranch != nullptr && one.soleLaneBranch == other.soleLaneBranch) return false;
  if (!isUpdate(one) || !isUpdate(other)) return true;
  return one.instruction != other.instruction && !(one.instruction->use_empty() && other.instruction->use_empty());
}

bool writesShared(const Instruction& instruction) { return usesShared(instruction, true); }

bool entersUserCode(const CallBase& call) {
  const Function* callee = call.getCalledFunction();
  return callee == nullptr || (!callee->isDeclaration() && !isLibrary(*callee));
}

MemoryUses::MemoryUses(Function& function, const Value* parameters)
    : function_(function),
      dominators_(function),
      loops_(dominators_),
      sums_(function, loops_, parameters != nullptr || isKernel(function)) {
  for (const Instruction& instruction : instructions(function)) {
    if (isThreadIndex(instruction)) dimensions_ |= 1U << dimensionOf(cast<CallBase>(instruction));
  }
  for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function)) {
    const size_t firstOfBlock = uses_.size();
    for (Instruction& instruction : *block) {
      const unsigned first = uses_.size();
      addUsesOf(instruction, parameters);
      if (uses_.size() != first) ranges_[&instruction] = {first, uses_.size() - first};
    }
    if (uses_.size() == firstOfBlock) continue;
    const BasicBlock* branch = findSoleLaneBranch(*block);
    for (SharedUse& use : drop_begin(uses_, firstOfBlock)) use.soleLaneBranch = branch;
  }
}

void MemoryUses::addUsesOf(Instruction& instruction, const Value* parameters) {
  forEachAccess(instruction, [&](const Value& pointer, bool writes, int64_t bytes) {
    add(instruction, pointer, writes, bytes, parameters);
  });
  const auto* call = dyn_cast<CallBase>(&instruction);
  if (call == nullptr) return;
  if (traitsOf(*call).effect == Effect::Prints) {
    uses_.push_back({.instruction = &instruction, .origin = {Origin::Kind::Output}, .writes = true});
  } else if (entersUserCode(*call) && !call->doesNotAccessMemory() && mayReachShared(*call)) {
    uses_.push_back({.instruction = &instruction, .writes = mayRun(instruction, writesShared)});
  }
}

void MemoryUses::add(Instruction& instruction, const Value& pointer, bool writes, int64_t bytes,
                     const Value* parameters) {
  const Origin origin = originOf(pointer, parameters);
  if (origin.kind == Origin::Kind::Unshared) return;
  // A base that each thread finds for itself says nothing of where the thread is.
  const bool baseIsCommon = origin.base != nullptr && !sums_.differs(*origin.base);
  SharedUse use{&instruction, origin, writes, sums_.of(pointer, baseIsCommon ? origin.base : nullptr), bytes};
  use.spacing = sums_.spacingOf(use.address);
  if (bytes == 0 || (use.spacing && use.spacing->dimensions != dimensions_)) use.spacing.reset();
  uses_.push_back(std::move(use));
}

ArrayRef<SharedUse> MemoryUses::of(const Instruction& instruction) const {
  const auto [first, count] = ranges_.lookup(&instruction);
  return all().slice(first, count);
}

const BasicBlock* MemoryUses::findSoleLaneBranch(const BasicBlock& block) const {
  const BasicBlock* outermost = nullptr;
  const DomTreeNode* node = dominators_[&block];
  for (unsigned tries = 0; node != nullptr && tries < kMostBranchesAround; ++tries, node = node->getIDom()) {
    const BasicBlock* before = node->getBlock()->getSinglePredecessor();
    const auto* branch = before != nullptr ? dyn_cast<BranchInst>(before->getTerminator()) : nullptr;
    if (branch != nullptr && branch->isConditional() &&
        picksOneLane(*branch->getCondition(), branch->getSuccessor(0) == node->getBlock()))
      outermost = node->getBlock();
  }
  return outermost;
}

/// It must be the same lane each time, so lanes that take turns by a loop's counter do not count.
bool MemoryUses::picksOneLane(const Value& condition, bool taken) const {
  const Value* left = nullptr;
  const Value* right = nullptr;
  if (taken ? match(&condition, m_LogicalAnd(m_Value(left), m_Value(right)))
            : match(&condition, m_LogicalOr(m_Value(left), m_Value(right))))
    return (isa<ICmpInst>(left) && picksOneLane(*left, taken)) || (isa<ICmpInst>(right) && picksOneLane(*right, taken));
  if (!match(&condition, m_SpecificICmp(taken ? CmpInst::ICMP_EQ : CmpInst::ICMP_NE, m_Value(left), m_Value(right))))
    return false;
  const Value* whole = nullptr;
  if (match(left, m_And(m_Value(whole), m_SpecificInt(abi::kWarpSize - 1)))) left = whole;
  const Sum difference = sums_.of(*left).minus(sums_.of(*right));
  const auto isInLoop = [&](const Sum::Term& term) {
    const auto* instruction = dyn_cast<Instruction>(term.value);
    return instruction != nullptr && primitiveOf(*instruction) == Primitive::None && loops_[instruction->getParent()];
  };
  if (any_of(difference.terms, isInLoop)) return false;
  if (isLaneIndex(*left)) return !sums_.differs(*right);
  const std::optional<Spacing> spacing = sums_.spacingOf(difference);
  return spacing && spacing->dimensions == dimensions_;
}

int64_t MemoryUses::lanesInARow() const { return readsRows() ? kNarrowRow : abi::kWarpSize; }

/// A term may pick a field of the lane's own element, or lead past those of all its neighbours.
bool MemoryUses::avoidsOtherLanes(const Sum::Term& term, int64_t stride) const {
  if (term.value->getType()->isPointerTy() || sums_.differs(*term.value)) return false;
  const int64_t distance = std::abs(term.factor);
  return distance < stride || distance >= lanesInARow() * stride || isWideStep(*term.value);
}

/// For a term that changes from one round of a loop to the next.
bool MemoryUses::roundsAvoidOtherLanes(const Sum::Term& term, int64_t stride) const {
  const std::optional<Sums::Counter> counter = sums_.counterOf(*term.value);
  if (!counter) return avoidsOtherLanes(term, stride);
  const Sum& step = counter->step;
  if (!isInt<32>(term.factor) || !isInt<32>(step.offset)) return true;
  const int64_t distance = std::abs(step.offset * term.factor);
  return (distance < stride || distance >= lanesInARow() * stride) && all_of(step.terms, [&](const Sum::Term& part) {
           return !isInt<32>(part.factor) || avoidsOtherLanes({part.value, part.factor * term.factor}, stride);
         });
}

/// A counter that steps over the other lanes' elements stands in for its start.
Sum MemoryUses::inFirstRound(const Sum& sum, int64_t stride) const {
  Sum first = sum;
  for (const Sum::Term& term : sum.terms) {
    const std::optional<Sums::Counter> counter = sums_.counterOf(*term.value);
    if (!counter || !sums_.differs(*term.value) || !isInt<16>(term.factor) || !roundsAvoidOtherLanes(term, stride))
      continue;
    first.add(term.value, -term.factor);
    first.offset += counter->start.offset * term.factor;
    for (const Sum::Term& part : counter->start.terms) first.add(part.value, part.factor * term.factor);
  }
  return first;
}

bool MemoryUses::changesBetween(const Value& value, const SharedUse& one, const SharedUse& other) const {
  const auto* instruction = dyn_cast<Instruction>(&value);
  if (instruction == nullptr || isThreadIndex(value)) return false;
  const Loop* loop = loops_[instruction->getParent()];
  return loop != nullptr && loop->contains(one.instruction) && loop->contains(other.instruction);
}

bool MemoryUses::lanesMayMeet(const SharedUse& one, const SharedUse& other) const {
  if (one.bytes == 0 || other.bytes == 0) return true;
  Sum apart = other.address.minus(one.address);
  const auto changes = [&](const Sum::Term& term) { return changesBetween(*term.value, one, other); };
  if (!sums_.differs(one.address) && !sums_.differs(other.address)) {
    return !apart.terms.empty() || any_of(one.address.terms, changes) ||
           (apart.offset < one.bytes && -apart.offset < other.bytes);
  }
  if (!one.spacing || !other.spacing) return true;
  const int64_t stride = std::abs(one.spacing->stride);
  apart = inFirstRound(apart, stride);
  if (sums_.differs(apart)) return true;
  if (stride == 0 || one.instruction == other.instruction) return false;

  const int64_t span = std::max(one.bytes, apart.offset + other.bytes) - std::min<int64_t>(0, apart.offset);
  if (span > stride && std::abs(apart.offset) < abi::kWarpSize * stride) return true;
  return any_of(apart.terms, [&](const Sum::Term& term) { return !avoidsOtherLanes(term, stride); }) ||
         any_of(one.address.terms,
                [&](const Sum::Term& term) { return changes(term) && !roundsAvoidOtherLanes(term, stride); });
}

}  // namespace vernier::compiler
