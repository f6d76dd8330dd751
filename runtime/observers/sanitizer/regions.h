// The memory that kernels may use, and what they could use earlier.
#pragma once

#include <map>
#include <mutex>

#include "runtime/core/handles/memory_hook.h"
#include "runtime/core/memory/allocations.h"
#include "runtime/observers/sanitizer/access_history.h"
#include "runtime/observers/sanitizer/heap_blocks.h"
#include "runtime/observers/sanitizer/written_bytes.h"

namespace vernier::sanitizer {

/// It never changes: a new one takes its place, and shares what the tools know of its contents.
struct Region {
  enum class State : uint8_t { Live, Freed, Unmapped };

  bool holds(uintptr_t address, uint64_t length = 1) const {
    return address - start < bytes && length <= bytes - (address - start);
  }
  bool isSeenByHost() const {
    using enum core::Origin;
    return origin == Managed || origin == ManagedVariable || origin == Pinned || origin == Registered;
  }
  /// As in "'grid' (400 bytes) at 0x1000, from cudaMalloc at heat.cu:12 in main".
  std::string describe() const;
  /// As in "4 bytes into" or "0 bytes after", and then the above.
  std::string locate(uintptr_t address) const;

  uintptr_t start = 0;
  size_t bytes = 0;
  State state = State::Live;
  /// None for the runtime's own memory.
  std::optional<core::Origin> origin{};
  std::string what{};
  core::Provenance made{};
  core::Provenance freed{};
  // Each is null unless the tool follows it here.
  std::shared_ptr<WrittenBytes> written{};
  std::shared_ptr<AccessHistory> history{};
  std::shared_ptr<HeapBlocks> heap{};
};

using RegionPointer = std::shared_ptr<const Region>;
/// Those that were not freed at some moment, by address.
using RegionSnapshot = std::vector<RegionPointer>;

/// Owns the regions. A freed one stays until its addresses are used again. Any thread may call it.
class Regions {
 public:
  void apply(core::MemoryEvent event, std::span<const char> range, const core::Allocation* allocation);
  std::shared_ptr<const RegionSnapshot> snapshot();
  /// The one that holds the byte, or null.
  RegionPointer find(uintptr_t address) const;
  /// That one, or else the nearest of the application's. Null if there is none.
  RegionPointer nearest(uintptr_t address) const;

 private:
  void add(Region region);

  mutable std::mutex mutex_;
  std::map<uintptr_t, RegionPointer> byStart_;
  std::shared_ptr<const RegionSnapshot> snapshot_;
};

Regions& regions();

/// As in "4 bytes into", "0 bytes after" or "8 bytes before".
std::string describeOffset(int64_t offset, uint64_t bytes);

}  // namespace vernier::sanitizer
