// One GPU's page tables, and its cache. The cache never evicts and never notices another's writes, so a missing fence
// always shows:
//
// - What a kernel writes reaches memory only at a system-scope release. For fine-grained memory it is enough that the
//   wave waits for its stores, or that its packet has a release of any scope.
// - What a kernel has read of coarse-grained memory stays as it was until a system-scope acquire.
//
// The command processor and SDMA go past the cache. Any access may throw PageFault or QueueError.
#pragma once

#include <cstring>
#include <functional>
#include <map>
#include <vector>

#include "tests/amdsim/kernel/buffers.h"
#include "tests/amdsim/machine.h"

namespace vernier::amdsim {

enum class Access : uint8_t { Read, Write };

class AddressSpace {
 public:
  explicit AddressSpace(const Machine& machine) : machine_(machine) {}

  void map(const Buffer& buffer);
  /// Writes that were never released are lost.
  void unmap(const Buffer& buffer);
  /// The same, for a buffer that the driver moves or maps afresh, which loses nothing.
  void evict(const Buffer& buffer);

  /// Asked for an address that is not mapped. Null is a page fault.
  std::function<const Buffer*(uint64_t address)> findElsewhere;

  char* direct(uint64_t address, size_t bytes, Access access);
  template <typename T>
  T& direct(uint64_t address, Access access = Access::Write) {
    return *reinterpret_cast<T*>(direct(address, sizeof(T), access));
  }

  bool isVram(uint64_t address) { return find(address, Access::Read).buffer.isVram(); }

  void load(uint64_t address, void* to, size_t bytes);
  void store(uint64_t address, const void* from, size_t bytes);

  struct AtomicPlace {
    char* bytes;
    /// Whether the operation has to cross the bus, which knows only a few.
    bool overBus;
    /// Whether it has to, and the bus knows none. It then changes nothing.
    bool isLost;
  };
  /// Where an aligned read-modify-write happens.
  AtomicPlace atomic(uint64_t address, size_t bytes);

  void waitForStores() { writeBack(dirtyCoherent_); }
  void releaseToSystem();
  void acquireFromSystem() { ++epoch_; }

 private:
  static constexpr size_t kLineBytes = 64;

  struct Line {
    uint64_t dirtyBytes;
    /// The line is valid while this is the cache's epoch.
    uint64_t epoch;
  };

  template <typename T>
  using Zeroed = std::unique_ptr<T[], decltype(&std::free)>;

  struct Mapping {
    explicit Mapping(const Buffer& mapped);

    const Buffer& buffer;
    Zeroed<char> cached;
    Zeroed<Line> lines;
    std::vector<size_t> dirtyLines;
  };

  Mapping& find(uint64_t address, Access access);
  Mapping& lookUp(uint64_t address);
  void countTraffic(const Buffer& buffer, uint64_t address, size_t bytes);
  char* cached(Mapping& mapping, size_t offset) const;
  void markDirty(Mapping& mapping, size_t offset, size_t bytes);
  static void writeBack(std::vector<Mapping*>& mappings);

  const Machine& machine_;
  /// Only for counting: the lines of system memory that a cache of 4 MiB would hold.
  std::vector<uint64_t> heldLines_ = std::vector<uint64_t>((size_t{4} << 20) / kLineBytes);
  std::map<uint64_t, Mapping> mappings_;
  Mapping* latest_ = nullptr;
  std::vector<Mapping*> dirtyCoherent_;
  std::vector<Mapping*> dirtyCoarse_;
  uint64_t epoch_ = 1;
};

}  // namespace vernier::amdsim
