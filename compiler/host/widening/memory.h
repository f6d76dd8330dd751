// Loads and stores of a gang. Consecutive addresses become plain vector accesses, neighbours within a lane
// are made as a group, and the rest become gathers and scatters.
#pragma once

#include "compiler/host/widening/group_widener.h"
#include "compiler/host/widening/prefetches.h"

namespace vernier::compiler {

/// Owns what is planned for the accesses of a whole kernel: its groups, and its prefetches.
class MemoryWidener {
 public:
  MemoryWidener(GangBuilder& builder, const Function& thread)
      : builder_(builder), groups_(builder.divergence()), prefetcher_(builder, thread) {}

  Value* widenLoad(LoadInst& load);
  void widenStore(StoreInst& store);

 private:
  Value* loadByStride(LoadInst& load, const Progression& addresses);
  /// Counts one more access that is written out for each lane.
  bool mayUnroll();
  Value* loadInAllLanes(LoadInst& load);
  Value* loadUnmasked(LoadInst& load);
  Value* gather(LoadInst& load);
  void storeAlone(StoreInst& store);
  void storeLocal(StoreInst& store);
  void scatter(StoreInst& store);

  GangBuilder& builder_;
  AccessGroups groups_;
  LaneAddresses laneAddresses_{builder_};
  GroupWidener groupWidener_{builder_, laneAddresses_};
  Prefetcher prefetcher_;
  unsigned unrolledAccesses_ = 0;
};

}  // namespace vernier::compiler
