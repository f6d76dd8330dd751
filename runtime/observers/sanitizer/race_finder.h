#pragma once

#include "runtime/observers/sanitizer/checker.h"

namespace vernier::sanitizer {

/// The memory that an access is in.
struct RacedMemory {
  AccessHistory* history = nullptr;
  /// Null for shared memory, which only one thread of the CPU uses.
  const Region* region = nullptr;
  uintptr_t start = 0;
  uint64_t bytes = 0;
};

/// Compares the accesses of one block at a time, or of a copy, with the history of their memory, and adds them to it.
/// It owns the block's order. Only the thread that runs the block may call it.
class RaceFinder {
 public:
  /// The bytes of a line for which another access of the same kind would change nothing, until time passes.
  struct Settled {
    uint64_t forAll = 0;
    uint64_t forWarp = 0;
  };

  explicit RaceFinder(Work& work) : work_(work) {}

  void beginBlock(uint32_t block, uint32_t threads);
  BlockOrder& order() { return order_; }
  /// A record of the running block, at the present time, with no bytes yet.
  AccessRecord recordFor(const abi::CheckSite* site, AccessKind kind, uint32_t thread) const {
    return {0, site, work_.number, block_, order_.now(), static_cast<uint16_t>(thread), kind, Company::None, 0, 0};
  }
  /// Writes of one value do not race, so it has to be told of each before it is added.
  void noteStoredValues(const Gang& gang) {
    std::copy_n(gang.operands, std::bit_width(gang.lanes), &stored_[gang.firstThread]);
  }
  void forgetStoredValues(const Gang& gang) {
    constexpr uint64_t kUnlikelyValue = 0xa5c3'96e1'7b2d'f04b;
    gang.forEachLane([&](uint32_t lane) { stored_[gang.firstThread + lane] = kUnlikelyValue; });
  }

  Settled add(const RacedMemory& memory, uintptr_t line, const AccessRecord& access);

 private:
  struct Likes;

  void compare(const RacedMemory& memory, uintptr_t line, AccessRecord& earlier, const AccessRecord& access,
               Likes& likes);
  bool isEarlierWork(uint32_t number);
  bool addAfterEarlierWork(const RacedMemory& memory, LineHistory& line, const AccessRecord& access);
  Settled compareAndAdd(const RacedMemory& memory, uintptr_t line, LineHistory& history, const AccessRecord& access);
  bool isOwnBlock(const AccessRecord& record) const { return record.work == work_.number && record.block == block_; }
  bool hasAcquired(const AccessRecord& earlier, uint32_t warp) const;
  /// Those of the bytes at which nothing puts the earlier access before the later.
  uint64_t unordered(const AccessRecord& earlier, const AccessRecord& later, uint64_t bytes);
  uint64_t unorderedInWarp(const AccessRecord& earlier, const AccessRecord& later, uint64_t bytes) const;
  /// Returns the bytes of the record that has taken it.
  uint64_t insert(const RacedMemory& memory, LineHistory& line, const AccessRecord& access);
  void forgetOne(LineHistory& line);
  bool storesSameValue(uintptr_t line, const AccessRecord& earlier, const AccessRecord& later, uint32_t byte) const;
  void reportRace(const RacedMemory& memory, uintptr_t line, const AccessRecord& earlier, const AccessRecord& later,
                  uint64_t bytes);

  Work& work_;
  uint32_t block_ = 0;
  BlockOrder order_;
  /// Some numbers of work, and whether each comes before this.
  std::array<std::pair<uint32_t, bool>, 32> otherWork_{};
  std::array<uint64_t, abi::kMaxBlockThreads> stored_;
};

}  // namespace vernier::sanitizer
