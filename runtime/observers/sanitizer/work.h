// One launch, copy or fill, as the checkers see it.
#pragma once

#include <set>
#include <unordered_map>

#include "runtime/device/device.h"
#include "runtime/observers/sanitizer/block_order.h"
#include "runtime/observers/sanitizer/regions.h"
#include "runtime/observers/sanitizer/stream_order.h"

namespace vernier::sanitizer {

/// What is public is filled in before it runs. Any thread may call it.
class Work {
 public:
  /// The region that it finds at the address, in whatever state. Null if there is none.
  const Region* regionAt(uintptr_t address);
  /// The launch goes on, and fails at its end with the first such error.
  void failLater(Error error);
  /// Lets go of what only running work needs, and returns that error.
  std::optional<Error> finish();

  void publish(uint32_t blockNumber, const Fences& fences);
  /// Whether the block has followed an access of that time with a fence for the whole device.
  bool hasPublished(uint32_t blockNumber, std::optional<uint32_t> warp, uint32_t time) const;

  /// Null for a copy or a fill.
  std::shared_ptr<const device::Kernel> kernel;
  core::Provenance call;
  device::Dimensions grid{1, 1, 1};
  device::Dimensions block{1, 1, 1};
  /// 0 for the legacy default stream.
  uint64_t stream = 0;
  /// As they were when it was submitted, since the application may free memory in the order of a stream.
  std::shared_ptr<const RegionSnapshot> regionsAtSubmission;
  Moment moment;
  /// Only racecheck numbers work, from 1.
  uint32_t number = 0;
  /// Whether it passes the filters.
  bool isReported = true;
  /// Whether a host function has submitted it, as for a child grid. It then has the moment of that function.
  bool isNested = false;
  /// Whether it has used a flag that the host can set. It may then have waited for all that the host knows of.
  std::atomic<bool> pollsHost = false;

 private:
  struct Rare {
    std::unordered_map<uint32_t, Fences> fencesByBlock;
    std::set<RegionPointer> laterRegions;
    std::optional<Error> error;
  };

  Rare& rare();

  mutable device::SpinLock lock_;
  std::unique_ptr<Rare> rare_;
};

/// Gives the work its number, and keeps it for good, since the history of memory may name it.
void remember(const std::shared_ptr<Work>& work);
const Work& workNumbered(uint32_t number);

}  // namespace vernier::sanitizer
