// For racecheck: the last accesses to each byte of a range. One record stands for all that a gang did in one line.
#pragma once

#include <memory_resource>
#include <mutex>
#include <span>

#include "common/abi/checks.h"
#include "common/abi/kernel_abi.h"
#include "runtime/device/spin_lock.h"
#include "runtime/observers/sanitizer/shadow.h"

namespace vernier::sanitizer {

/// The lower bit is for writing, and the upper for atomic or volatile.
enum class AccessKind : uint8_t { Read, Write, StrongRead, StrongWrite };

constexpr bool writes(AccessKind kind) { return (static_cast<unsigned>(kind) & 1) != 0; }
constexpr bool isStrong(AccessKind kind) { return kind >= AccessKind::StrongRead; }
constexpr bool conflict(AccessKind one, AccessKind other) {
  return (writes(one) || writes(other)) && !(isStrong(one) && isStrong(other));
}

/// Who else has made the same access to each of a record's bytes, with nothing to order them.
enum class Company : uint8_t { None, OwnWarp, OtherWarps };

struct AccessRecord {
  uint32_t warp() const { return thread / abi::kWarpSize; }
  uint32_t threadAt(uint32_t byte) const { return stride == 0 ? thread : thread + (byte - offset) / stride; }
  bool hasThreadsOf(const AccessRecord& other) const {
    return stride == other.stride &&
           (stride == 0 ? thread == other.thread : thread * stride - offset == other.thread * stride - other.offset);
  }

  uint64_t bytes;
  /// Null for a copy or a fill.
  const abi::CheckSite* site;
  uint32_t work;
  uint32_t block;
  uint32_t time;
  /// Its bytes start `offset` into the line, and those of the next threads `stride` later each. All are of one warp.
  uint16_t thread : 10;
  AccessKind kind : 2;
  Company company : 2;
  uint8_t stride;
  int8_t offset;
};
static_assert(sizeof(AccessRecord) == 32);

/// The records of one line, oldest first. Three need no memory of their own.
struct LineHistory {
  std::span<AccessRecord> records() { return {spilled != nullptr ? spilled : inPlace.data(), count}; }
  bool isFull() const { return count == (spilled != nullptr ? capacity : inPlace.size()); }

  device::SpinLock lock;
  uint16_t count;
  uint16_t capacity;
  AccessRecord* spilled;
  std::array<AccessRecord, 3> inPlace;
};

/// Owns the history of each line of a range. A line that several threads may use is guarded by its own lock.
class AccessHistory {
 public:
  AccessHistory(uintptr_t start, size_t bytes) : lines_(start, bytes), budget_(kLeastBudget + bytes / 16) {}

  LineHistory& at(uintptr_t address) const { return lines_.at(address); }
  /// From then on, a full line should forget an access if it can.
  bool isOverBudget() const { return spilledBytes_.load(std::memory_order_relaxed) > budget_; }

  void append(LineHistory& line, const AccessRecord& record) {
    if (line.isFull()) grow(line);
    ++line.count;
    line.records().back() = record;
  }

 private:
  static constexpr size_t kLeastBudget = size_t{512} << 10;

  void grow(LineHistory& line);

  Shadow<LineHistory> lines_;
  size_t budget_;
  std::atomic<size_t> spilledBytes_ = 0;
  std::mutex mutex_;
  std::pmr::unsynchronized_pool_resource pool_;
};

}  // namespace vernier::sanitizer
