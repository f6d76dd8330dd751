// The accesses to memory in a function, with the neighbours of one source line taken together.
#pragma once

#include <llvm/ADT/MapVector.h>

#include "common/abi/checks.h"
#include "compiler/support/ir.h"

namespace vernier::compiler {

/// A pointer, as one that no arithmetic leads to and an offset from that.
struct SplitPointer {
  SplitPointer(Value& pointer, const DataLayout& layout);

  Value* root;
  /// Each index with its factor.
  SmallVector<std::pair<Value*, int64_t>, 2> terms;
  int64_t constant = 0;
};

/// `site.count` accesses of one kind.
struct Access {
  /// The first of them to run. Nothing between it and the others orders memory.
  Instruction* instruction;
  /// That instruction's own, and the distance from there to the lowest.
  Value* pointer;
  int64_t shift = 0;
  /// With the event, sizes, alignment and strength filled in.
  abi::CheckSite site{};
  /// For a copy or a fill whose length is no constant.
  Value* length = nullptr;
  /// What the instruction stores, where that is one value.
  Value* stored = nullptr;
};

/// In the order in which they run within each basic block. With `keepsOrder`, no read goes with one from before a
/// write.
std::vector<Access> findAccesses(Function& function, bool keepsOrder);

}  // namespace vernier::compiler
