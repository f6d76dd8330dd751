#include "compiler/host/widening/access_groups.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/ValueTracking.h>

#include <map>

#include "compiler/analysis/memory/origins.h"
#include "compiler/analysis/values/likely_strides.h"
#include "compiler/analysis/values/split_address.h"
#include "compiler/host/kernel/kernel_code.h"

namespace vernier::compiler {
namespace {

/// Bounds the time that the search takes.
constexpr size_t kLongestRun = 192;
constexpr size_t kMostConditions = 4;

Value* addressOf(Instruction* access) { return getLoadStorePointerOperand(access); }

bool isPlainAccess(const Instruction& instruction) {
  return isa<LoadInst, StoreInst>(instruction) && !instruction.isVolatile() && !instruction.isAtomic();
}

/// Widens the range of the condition on `value`.
void require(SmallVectorImpl<AccessGroup::Condition>& conditions, Value* value, int64_t lowest, int64_t highest) {
  auto* known = find_if(conditions, [&](const AccessGroup::Condition& each) { return each.value == value; });
  if (known == conditions.end()) return conditions.push_back({value, lowest, highest});
  *known = {value, std::min(known->lowest, lowest), std::max(known->highest, highest)};
}

/// Searches one run of accesses, which has nothing else with an effect in it.
class GroupFinder {
 public:
  GroupFinder(ArrayRef<Instruction*> run, const Divergence& divergence) : divergence_(divergence) {
    std::map<std::vector<SplitAddress::Term>, size_t> families;
    for (Instruction* instruction : run) {
      SplitAddress address = splitAddress(*addressOf(instruction));
      const size_t family = families.try_emplace(address.terms, accesses_.size()).first->second;
      accesses_.push_back({instruction, std::move(address), family, bytesOf(*instruction)});
    }
  }

  std::vector<AccessGroup> find() {
    std::vector<Draft> drafts;
    std::map<std::tuple<size_t, int64_t, bool>, size_t> open;
    for (const Access& access : accesses_) {
      if (!canBeMember(access)) continue;
      const auto [latest, isFirst] = open.try_emplace({access.family, access.bytes, access.writes()});
      if (!isFirst && tryToAdd(drafts[latest->second], access)) continue;
      latest->second = drafts.size();
      drafts.push_back({{&access}, {}});
    }
    std::vector<AccessGroup> groups;
    for (Draft& draft : drafts) {
      if (finish(draft)) groups.push_back(std::move(draft.group));
    }
    return groups;
  }

 private:
  struct Access {
    Instruction* instruction;
    SplitAddress address;
    /// The first access with the same terms.
    size_t family;
    int64_t bytes;

    bool writes() const { return isa<StoreInst>(instruction); }
    int64_t offsetFrom(const Access& other) const { return address.offset - other.address.offset; }
    bool overlaps(const Access& other) const { return offsetFrom(other) < other.bytes && -offsetFrom(other) < bytes; }
  };

  struct Draft {
    /// In the order of the block.
    SmallVector<const Access*> members;
    AccessGroup group;
  };

  std::optional<int64_t> strideOf(const Access& access) const {
    return likelyStride(addressOf(access.instruction), divergence_.shapes());
  }

  /// The lanes of a whole warp may pass values through memory, and so their accesses keep their order.
  bool keepsOrder() const { return divergence_.gang().lanes == abi::kWarpSize; }

  bool canBeMember(const Access& access) const {
    const Type* type = getLoadStoreType(access.instruction);
    const Value* address = addressOf(access.instruction);
    const bool isWidePointer = type->isPointerTy() && access.bytes == 8;
    if (!isWidePointer && !is_contained({8U, 16U, 32U, 64U}, type->getScalarSizeInBits())) return false;
    const std::optional<int64_t> stride = strideOf(access);
    if (!access.writes()) return isInGlobalMemory(*address) && (!stride || std::abs(*stride) > access.bytes);
    return (!stride || std::abs(*stride) > access.bytes) && (!keepsOrder() || divergence_.shapeOf(address).isAffine());
  }

  bool tryToAdd(Draft& draft, const Access& access) const {
    const Access& leader = *draft.members.front();
    const std::optional<int64_t> stride = strideOf(leader);
    const bool keepsToItsElement = stride && (access.writes() || isDense(*stride, access.bytes));
    const int64_t widest = keepsToItsElement ? std::min(kWidestGroup, std::abs(*stride)) : kWidestGroup;
    const auto fitsBeside = [&](const Access* member) {
      const int64_t distance = std::abs(access.offsetFrom(*member));
      return distance != 0 && distance % access.bytes == 0 && distance + access.bytes <= widest;
    };
    AccessGroup group = draft.group;
    if (!all_of(draft.members, fitsBeside) ||
        !(access.writes() ? canDefer(draft, access, group) : canHoist(access, leader)))
      return false;
    requireNoWrap(group, leader, access);
    if (group.indices.size() + group.neighbours.size() > kMostConditions) return false;
    draft.members.push_back(&access);
    draft.group = std::move(group);
    return true;
  }

  static void requireNoWrap(AccessGroup& group, const Access& known, const Access& other) {
    if (std::ranges::is_permutation(known.address.wrapping, other.address.wrapping)) return;
    for (const auto& [from, to] : zip(known.address.indices, other.address.indices)) {
      const int64_t distance = to.constant - from.constant;
      require(group.indices, from.value, std::min<int64_t>(distance, 0), std::max<int64_t>(distance, 0));
    }
  }

  bool canHoist(const Access& load, const Access& leader) const {
    bool passesItsFamily = false;
    for (const Access& passed : ArrayRef(&leader, &load)) {
      if (!passed.writes() || areApart(*passed.instruction, *load.instruction)) continue;
      if (keepsOrder() || passed.family != load.family) return false;
      passesItsFamily = true;
    }
    // An earlier store may be put off until one of those.
    return !passesItsFamily || none_of(ArrayRef(accesses_.data(), &load), [&](const Access& earlier) {
      return earlier.writes() && earlier.family == load.family && earlier.overlaps(load);
    });
  }

  /// Whether the stores so far can wait for `next`. Adds the conditions for that to `group`.
  bool canDefer(const Draft& draft, const Access& next, AccessGroup& group) const {
    const Access& leader = *draft.members.front();
    for (const Access& passed : ArrayRef(draft.members.back() + 1, &next)) {
      if (areApart(*leader.instruction, *passed.instruction)) continue;
      if (keepsOrder()) return false;
      if (passed.family == leader.family) {
        if (any_of(draft.members, [&](const Access* member) { return member->overlaps(passed); })) return false;
        continue;
      }
      const Access& known = accesses_[passed.family];
      if (&known > &leader || !strideOf(known) || !strideOf(leader) ||
          !isInGlobalMemory(*addressOf(known.instruction)) || !isInGlobalMemory(*addressOf(leader.instruction)))
        return false;
      requireNoWrap(group, known, passed);
      for (const Access* member : draft.members) {
        const int64_t meeting = member->offsetFrom(leader) - passed.offsetFrom(known);
        require(group.neighbours, addressOf(known.instruction), meeting - passed.bytes + 1,
                meeting + member->bytes - 1);
      }
    }
    return true;
  }

  /// Says whether the group is worth having.
  bool finish(Draft& draft) const {
    const Access& leader = *draft.members.front();
    AccessGroup& group = draft.group;
    group.leader = leader.instruction;
    group.last = draft.members.back()->instruction;
    for (const Access* member : draft.members)
      group.members.push_back({member->instruction, member->offsetFrom(leader)});
    sort(group.members, [](const auto& one, const auto& other) { return one.offset < other.offset; });

    const int64_t count = std::ssize(group.members);
    const std::optional<int64_t> stride = strideOf(leader);
    group.fillsSpan = count > 1 && count <= kWidestGap && stride == count * leader.bytes;
    if (!leader.writes() && stride && isDense(*stride, leader.bytes)) return group.fillsSpan;
    const auto areClose = [&](const AccessGroup::Member& one, const AccessGroup::Member& next) {
      return next.offset - one.offset <= (leader.writes() ? leader.bytes : 8);
    };
    return group.fillsSpan || (isInGlobalMemory(*addressOf(leader.instruction)) &&
                               std::ranges::adjacent_find(group.members, areClose) != group.members.end());
  }

  const Divergence& divergence_;
  std::vector<Access> accesses_;
};

}  // namespace

bool isInGlobalMemory(const Value& address) {
  return address.getType()->getPointerAddressSpace() != kSharedSpace && !isa<AllocaInst>(getUnderlyingObject(&address));
}

bool areApart(const Instruction& store, const Instruction& other) {
  const Value* written = getLoadStorePointerOperand(&store);
  const Value* used = getLoadStorePointerOperand(&other);
  if (other.hasMetadata(LLVMContext::MD_invariant_load) || getLoadStoreAddressSpace(&other) == kConstantSpace)
    return true;
  const auto isOwnObject = [](const Value* object) {
    const auto* variable = dyn_cast<GlobalVariable>(object);
    return variable != nullptr ? !variable->isDeclaration() : isIdentifiedObject(object);
  };
  const std::array objects{getUnderlyingObject(written), getUnderlyingObject(used)};
  if (objects[0] == objects[1]) return false;
  if (all_of(objects, isOwnObject)) return true;

  // A kernel's parameters are read-only, and what they point at is global memory.
  const Function& function = *store.getFunction();
  const Argument* parameters = function.arg_size() == kFrames ? function.getArg(kParameters) : nullptr;
  if (parameters != nullptr && !(parameters->hasNoAliasAttr() && parameters->onlyReadsMemory())) parameters = nullptr;
  if (objects[1] == parameters) return true;
  const std::array origins{originOf(*written, parameters), originOf(*used, parameters)};
  const auto isLocalBesideOther = [&](unsigned side) {
    return isa<AllocaInst>(objects[side]) && origins[1 - side].space != kGenericSpace;
  };
  const auto isIn = [&](unsigned side, unsigned space) { return origins[side].space == space; };
  return isLocalBesideOther(0) || isLocalBesideOther(1) || (isIn(0, kSharedSpace) && isIn(1, kGlobalSpace)) ||
         (isIn(0, kGlobalSpace) && isIn(1, kSharedSpace));
}

AccessGroups::AccessGroups(const Divergence& divergence) {
  SmallVector<Instruction*> run;
  const auto endRun = [&] {
    if (run.size() > 1) append_range(groups_, GroupFinder(run, divergence).find());
    run.clear();
  };
  for (const Divergence::Step& step : divergence.steps()) {
    for (Instruction& instruction : *step.block) {
      if (isPlainAccess(instruction)) {
        run.push_back(&instruction);
        if (run.size() == kLongestRun) endRun();
      } else if (instruction.mayReadOrWriteMemory() || instruction.mayThrow() || instruction.isTerminator()) {
        endRun();
      }
    }
  }
  for (const AccessGroup& group : groups_) {
    for (const AccessGroup::Member& member : group.members) byMember_[member.access] = &group;
  }
}

}  // namespace vernier::compiler
