// Prefetches for the patterns of CUDA code that the CPU does not foresee.
#pragma once

#include "compiler/host/lanes/gang_builder.h"

namespace vernier::compiler {

/// Chooses the distance for each access, by what it knows of the whole kernel.
class Prefetcher {
 public:
  Prefetcher(GangBuilder& builder, const Function& thread);

  /// `address` is lane 0's, of a load or a store of the scalar kernel.
  void prefetchAhead(const Instruction& access, Value* address);

 private:
  GangBuilder& builder_;
  bool hasBarriers_;
  bool readsRow_;
  bool hasFewAccesses_;
};

}  // namespace vernier::compiler
