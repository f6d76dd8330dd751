// The functions that one kernel becomes on the host, as the stages of the back end hand them on.
#pragma once

#include <llvm/IR/ValueHandle.h>

#include <string>
#include <vector>

#include "compiler/analysis/scheduling/lane_traffic.h"
#include "compiler/analysis/values/shapes.h"

namespace vernier::compiler {

/// The parameters of the functions below, in order. Each kind of function has the first few.
enum EntryParameter : uint8_t { kContext, kParameters, kFrames, kGangX, kGangY, kGangZ };

struct VectorVariant {
  Gang gang;
  abi::HostIsa isa;
  abi::JoinedAxis joined;
  /// At first this runs one gang, whose first thread is at (kGangX, kGangY, kGangZ). runForEachGang makes it an
  /// abi::BlockEntry.
  Function* function = nullptr;
  /// The threads' local variables, which must outlive a barrier.
  std::vector<WeakVH> locals;
  uint64_t frameBytes = 0;
  /// Whether all gangs certainly pass the same barriers.
  bool staysInStep = false;
  /// Whether they would, but for the pauses at which they take turns in a loop. There are no other pauses then.
  bool takesTurnsInStep = false;
  /// How many rows of joined blocks advance side by side.
  unsigned rowsTogether = 1;
  /// Whether it counts on the CPU to flush denormals.
  bool flushesByMode = false;
  /// One of the general path, which becomes an abi::GangEntry. These come after all others.
  bool isGeneral = false;
};

struct HostKernelCode {
  std::string name;
  /// An abi::ThreadEntry.
  Function* thread = nullptr;
  LaneTraffic traffic;
  std::vector<VectorVariant> variants;
  uint64_t dynamicSharedOffset = 0;
  uint64_t stackBytes = 0;
  uint32_t joinedWidth = 0;
  bool maySpin = false;
  bool needsLockstep = false;
  bool gangsMakeCalls = false;
};

}  // namespace vernier::compiler
