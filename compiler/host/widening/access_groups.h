// Loads or stores of one block that are neighbours in each lane: the fields of a struct, the bytes of a pixel, or a
// piece of a row. A gang makes them together, at the first load or at the last store.
#pragma once

#include <deque>

#include "compiler/analysis/values/divergence.h"

namespace vernier::compiler {

/// Up to this many elements apart, a gang's elements are best moved as one span of memory.
inline constexpr int64_t kWidestGap = 4;
/// In bytes, from the start of its first member to the end of its last.
inline constexpr int64_t kWidestGroup = 128;

inline int64_t bytesOf(const Instruction& access) {
  return static_cast<int64_t>(access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access)).getFixedValue());
}

/// Whether a load can take one span of memory that has all lanes' elements.
inline bool isDense(int64_t stride, int64_t bytes) {
  return stride % bytes == 0 && stride >= -bytes && stride <= kWidestGap * bytes;
}

/// As far as its form shows. Shared and local memory have layouts and addresses of their own.
bool isInGlobalMemory(const Value& address);

/// Whether a store can never change what another access of the same thread uses.
bool areApart(const Instruction& store, const Instruction& other);

struct AccessGroup {
  struct Member {
    Instruction* access;
    /// From the leader's address.
    int64_t offset;
  };

  /// A value that is known at the leader, with a range.
  struct Condition {
    Value* value;
    int64_t lowest;
    int64_t highest;
  };

  /// The first and the last in the block.
  Instruction* leader = nullptr;
  Instruction* last = nullptr;
  /// Of one size, by offset.
  SmallVector<Member, 4> members;
  /// Whether they leave no gap between one lane and the next, and are few.
  bool fillsSpan = false;
  /// Indices that must be neither negative nor past 31 bits, with any number in the range added.
  SmallVector<Condition, 1> indices;
  /// Addresses of the accesses that stores move past. Their distance from the leader's must be outside the range.
  SmallVector<Condition, 1> neighbours;
};

/// Finds and owns the groups of one function.
class AccessGroups {
 public:
  explicit AccessGroups(const Divergence& divergence);

  /// Null for an access that is made alone.
  const AccessGroup* of(const Instruction& access) const { return byMember_.lookup(&access); }

 private:
  std::deque<AccessGroup> groups_;
  DenseMap<const Instruction*, const AccessGroup*> byMember_;
};

}  // namespace vernier::compiler
