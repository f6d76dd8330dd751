// What kernels have got from malloc.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace vernier::sanitizer {

struct HeapBlock {
  std::string describe() const;

  uintptr_t start = 0;
  uint64_t bytes = 0;
  /// The kernel and the line of the call.
  std::string origin;
  bool isFreed = false;
};

/// Owns the record of each block of one heap. A freed one stays until it is used again. Any thread may call it.
class HeapBlocks {
 public:
  void add(HeapBlock block);
  void markFreed(uintptr_t start);
  bool isLive(uintptr_t address, uint64_t bytes) const;
  /// The last that starts at or before the address.
  std::optional<HeapBlock> before(uintptr_t address) const;
  std::vector<HeapBlock> takeLive();

 private:
  mutable std::mutex mutex_;
  std::map<uintptr_t, HeapBlock> byStart_;
};

}  // namespace vernier::sanitizer
