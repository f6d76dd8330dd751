#pragma once

#include <atomic>
#include <bit>
#include <optional>

#include "runtime/observers/sanitizer/shadow.h"

namespace vernier::sanitizer {

/// Owns a bit for each byte of a range, which says whether it has been written. Any thread may call it.
class WrittenBytes {
 public:
  WrittenBytes(uintptr_t start, size_t bytes) : lines_(start, bytes) {}

  void set(uintptr_t address, uint64_t bytes, bool isWritten) {
    forEachLine(address, bytes, [&](uintptr_t line, uint64_t mask) {
      std::atomic<uint64_t>& bits = lines_.at(line);
      if ((bits.load(std::memory_order_relaxed) & mask) == (isWritten ? mask : 0)) return;
      isWritten ? bits.fetch_or(mask) : bits.fetch_and(~mask);
    });
  }

  std::optional<uintptr_t> firstUnwritten(uintptr_t address, uint64_t bytes) const {
    std::optional<uintptr_t> first;
    forEachLine(address, bytes, [&](uintptr_t line, uint64_t mask) {
      const uint64_t missing = mask & ~lines_.at(line).load(std::memory_order_relaxed);
      if (missing != 0 && !first) first = line + std::countr_zero(missing);
    });
    return first;
  }

 private:
  Shadow<std::atomic<uint64_t>> lines_;
};

}  // namespace vernier::sanitizer
