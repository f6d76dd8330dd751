#include "compiler/checks/accesses.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>

#include <bit>
#include <map>

#include "compiler/checks/source_lines.h"

namespace vernier::compiler {
namespace {

using abi::CheckEvent;

/// A GPU's widest access, and so the most that it needs an address to be a multiple of.
constexpr uint64_t kWidestAccess = 16;
constexpr uint64_t kLongestStep = 1 << 16;

Access accessOf(Instruction& instruction, Value* pointer, CheckEvent event, Type* type, Align alignment) {
  Access access{&instruction, pointer};
  access.site.event = event;
  access.site.bytes = type != nullptr ? instruction.getDataLayout().getTypeStoreSize(type).getFixedValue() : 0;
  access.site.alignment = std::min(alignment.value(), kWidestAccess);
  access.site.isStrong = instruction.isAtomic() || instruction.isVolatile();
  return access;
}

void addTransfer(MemIntrinsic& transfer, SmallVectorImpl<Access>& found) {
  const auto* length = dyn_cast<ConstantInt>(transfer.getLength());
  if (length != nullptr && length->isZero()) return;
  const auto add = [&](Value* pointer, CheckEvent event, MaybeAlign alignment) {
    Access& access = found.emplace_back(accessOf(transfer, pointer, event, nullptr, alignment.valueOrOne()));
    if (length != nullptr && length->getValue().isIntN(31)) {
      access.site.bytes = length->getZExtValue();
    } else {
      access.length = transfer.getLength();
    }
  };
  if (auto* copy = dyn_cast<MemTransferInst>(&transfer))
    add(copy->getRawSource(), CheckEvent::Read, copy->getSourceAlign());
  add(transfer.getRawDest(), CheckEvent::Write, transfer.getDestAlign());
  if (auto* fill = dyn_cast<MemSetInst>(&transfer); fill != nullptr && isa<Constant>(fill->getValue()))
    found.back().stored = fill->getValue();
}

/// Such as the first guess of a loop with atomicCAS, or a look at whether an atomicMin is worth it.
bool preparesAtomic(const LoadInst& load, const DominatorTree& dominators) {
  const Value* pointer = load.getPointerOperand();
  return any_of(pointer->users(), [&](const User* user) {
    const auto* atomic = dyn_cast<Instruction>(user);
    return isa<AtomicRMWInst, AtomicCmpXchgInst>(user) && atomic->getOperand(0) == pointer &&
           atomic->getFunction() == load.getFunction() && dominators.dominates(&load, atomic);
  });
}

SmallVector<Access, 2> accessesOf(Instruction& instruction, const DominatorTree& dominators) {
  SmallVector<Access, 2> found;
  if (auto* load = dyn_cast<LoadInst>(&instruction)) {
    found.push_back(accessOf(*load, load->getPointerOperand(), CheckEvent::Read, load->getType(), load->getAlign()));
    if (!isa<ConstantData>(load->getPointerOperand()) && preparesAtomic(*load, dominators))
      found.back().site.isStrong = true;
  } else if (auto* store = dyn_cast<StoreInst>(&instruction)) {
    found.push_back(
        accessOf(*store, store->getPointerOperand(), CheckEvent::Write, store->getAccessType(), store->getAlign()));
    found.back().stored = store->getValueOperand();
  } else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction)) {
    found.push_back(accessOf(instruction, instruction.getOperand(0), CheckEvent::Update,
                             instruction.getOperand(1)->getType(), Align(kWidestAccess)));
  } else if (auto* transfer = dyn_cast<MemIntrinsic>(&instruction)) {
    addTransfer(*transfer, found);
  }
  return found;
}

/// Collects the plain accesses of a stretch of code, and merges those that differ only by evenly spaced constants.
class Neighbours {
 public:
  explicit Neighbours(std::vector<Access>& merged) : merged_(merged) {}

  void add(const Access& access) {
    const SplitPointer pointer(*access.pointer, access.instruction->getDataLayout());
    const SourceLine place = sourceLineOf(*access.instruction);
    const Key key{pointer.root, pointer.terms, place.file.data(), place.line, access.site.event, access.site.bytes};
    groups_[key].try_emplace(pointer.constant, Member{count_++, access});
  }

  void finish() {
    std::map<size_t, Access> runs;
    for (auto& [key, group] : groups_) {
      for (auto next = group.begin(); next != group.end();) runs.insert(takeRun(next, group.end()));
    }
    append_range(merged_, make_second_range(runs));
    groups_.clear();
  }

 private:
  using Key = std::tuple<Value*, decltype(SplitPointer::terms), const char*, uint32_t, CheckEvent, uint32_t>;
  using Member = std::pair<size_t, Access>;
  using Group = std::map<int64_t, Member>;

  static Member takeRun(Group::iterator& next, Group::iterator end) {
    const auto lowest = next;
    auto earliest = next;
    abi::CheckSite site = lowest->second.second.site;
    for (int64_t last = (next++)->first; next != end; last = (next++)->first, ++site.count) {
      const uint64_t step = next->first - last;
      const bool continues = site.count == 1 ? step >= site.bytes && step <= kLongestStep : step == site.step;
      if (!continues) break;
      site.step = step;
      if (next->second.first < earliest->second.first) earliest = next;
    }
    Member run = earliest->second;
    run.second.site = site;
    run.second.shift = lowest->first - earliest->first;
    // What is stored counts only if it is at the start.
    if (earliest != lowest) run.second.stored = nullptr;
    return run;
  }

  std::vector<Access>& merged_;
  std::map<Key, Group> groups_;
  size_t count_ = 0;
};

}  // namespace

SplitPointer::SplitPointer(Value& pointer, const DataLayout& layout) : root(&pointer) {
  while (true) {
    if (auto* cast = dyn_cast<AddrSpaceCastOperator>(root)) {
      root = cast->getPointerOperand();
      continue;
    }
    auto* step = dyn_cast<GEPOperator>(root);
    if (step == nullptr) return;
    const unsigned bits = layout.getIndexTypeSizeInBits(step->getType());
    SmallMapVector<Value*, APInt, 4> factors;
    APInt offset(bits, 0);
    if (!step->collectOffset(layout, bits, factors, offset)) return;
    for (const auto& [index, factor] : factors) terms.emplace_back(index, factor.getSExtValue());
    constant += offset.getSExtValue();
    root = step->getPointerOperand();
  }
}

std::vector<Access> findAccesses(Function& function, bool keepsOrder) {
  const DominatorTree dominators(function);
  std::vector<Access> found;
  Neighbours neighbours(found);
  for (BasicBlock& block : function) {
    bool wrote = false;
    for (Instruction& instruction : block) {
      const SmallVector<Access, 2> accesses = accessesOf(instruction, dominators);
      if (isa<LoadInst, StoreInst>(instruction) && !accesses.front().site.isStrong) {
        const bool writes = isa<StoreInst>(instruction);
        if (keepsOrder && writes != std::exchange(wrote, writes)) neighbours.finish();
        neighbours.add(accesses.front());
      } else if (!accesses.empty() || instruction.mayHaveSideEffects() || instruction.isTerminator()) {
        neighbours.finish();
        append_range(found, accesses);
      }
    }
  }
  // A type may promise more alignment than the part of it that is accessed needs.
  for (Access& access : found) {
    abi::CheckSite& site = access.site;
    const uint64_t together = site.step == site.bytes ? site.extent() : site.bytes;
    site.alignment = std::min<uint64_t>(site.alignment, std::bit_floor(std::max<uint64_t>(together, 1)));
  }
  return found;
}

}  // namespace vernier::compiler
