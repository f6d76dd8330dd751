#include "compiler/amdgpu/kept_values.h"

#include <llvm/ADT/BitVector.h>

namespace vernier::compiler {
namespace {

/// Which variables hold a value that one thread may still load. Sets have a bit for each variable.
class Liveness {
 public:
  Liveness(const Function& machine, std::span<AllocaInst* const> variables, const Resumptions& resumptions)
      : resumptions_(resumptions), conflicts_(variables.size(), BitVector(variables.size())) {
    for (const auto [number, variable] : enumerate(variables)) numbers_[variable] = number;
    for (bool changed = true; changed;) {
      changed = false;
      for (const BasicBlock& block : reverse(machine)) {
        const BitVector live = walkBack(block);
        changed |= std::exchange(atStart_[&block], live) != live;
      }
    }
  }

  /// Those that are live where this one is stored, and those that are stored where it is live.
  const BitVector& conflictsOf(size_t number) const { return conflicts_[number]; }

 private:
  BitVector atEnd(const BasicBlock& block) const {
    BitVector live(conflicts_.size());
    if (const auto resumption = resumptions_.find(&block); resumption != resumptions_.end())
      return live |= atStart_.lookup(resumption->second);
    for (const BasicBlock* next : successors(&block)) live |= atStart_.lookup(next);
    return live;
  }

  BitVector walkBack(const BasicBlock& block) {
    BitVector live = atEnd(block);
    for (const Instruction& instruction : reverse(block)) {
      const auto found = numbers_.find(getLoadStorePointerOperand(&instruction));
      if (found == numbers_.end()) continue;
      const unsigned number = found->second;
      live[number] = isa<LoadInst>(instruction);
      if (isa<LoadInst>(instruction)) continue;
      conflicts_[number] |= live;
      for (const unsigned other : live.set_bits()) conflicts_[other].set(number);
    }
    return live;
  }

  const Resumptions& resumptions_;
  DenseMap<const Value*, unsigned> numbers_;
  DenseMap<const BasicBlock*, BitVector> atStart_;
  std::vector<BitVector> conflicts_;
};

/// The optimiser has yet to find out which memory a generic pointer leads to.
bool mayMerge(const AllocaInst& variable) {
  const Type* type = variable.getAllocatedType();
  return type->isPtrOrPtrVectorTy() ? type->getPointerAddressSpace() != kGenericSpace : !type->isAggregateType();
}

}  // namespace

void mergeKeptValues(Function& machine, std::span<AllocaInst* const> variables, const Resumptions& resumptions) {
  struct Home {
    AllocaInst* variable;
    BitVector conflicts;
  };
  const Liveness liveness(machine, variables, resumptions);
  std::vector<Home> homes;
  for (size_t number = 0; number < variables.size(); ++number) {
    AllocaInst* variable = variables[number];
    if (!mayMerge(*variable)) continue;
    const auto home = find_if(homes, [&](const Home& each) {
      return each.variable->getAllocatedType() == variable->getAllocatedType() && !each.conflicts[number];
    });
    if (home == homes.end()) {
      homes.push_back({variable, liveness.conflictsOf(number)});
    } else {
      home->conflicts |= liveness.conflictsOf(number);
      replaceAndErase(*variable, home->variable);
    }
  }
}

}  // namespace vernier::compiler
