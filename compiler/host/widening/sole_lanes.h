// Under `if (threadIdx.x == 0)` or `if (lane == 31)` it is known which lane is active, and it needs no vectors.
#pragma once

#include "compiler/host/lanes/gang_builder.h"

namespace vernier::compiler {

/// Owns, for each block that only one lane of a gang can reach, the number of that lane.
class SoleLanes {
 public:
  explicit SoleLanes(GangBuilder& builder);

  /// Translates an access to memory in such a block, and returns false for any other instruction.
  bool translate(Instruction& instruction);

 private:
  GangBuilder& builder_;
  DenseMap<const BasicBlock*, uint64_t> lanes_;
};

}  // namespace vernier::compiler
