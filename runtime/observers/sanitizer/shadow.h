// What the tools know of memory is kept by line: 64 bytes, which have a bit each in a mask.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace vernier::sanitizer {

inline constexpr uint32_t kLineBytes = 64;

/// The bits from `first` up to `end`, which is greater and at most 64.
constexpr uint64_t maskOf(uint64_t first, uint64_t end) {
  return ~uint64_t{0} >> (kLineBytes - (end - first)) << first;
}

/// Calls `visit(line, mask)` for each line of the range, with the address of the line's start.
template <typename Visit>
void forEachLine(uintptr_t address, uint64_t bytes, Visit visit) {
  const uintptr_t end = address + bytes;
  for (uintptr_t line = address / kLineBytes * kLineBytes; address < end; address = line += kLineBytes)
    visit(line, maskOf(address - line, std::min<uint64_t>(end - line, kLineBytes)));
}

/// Owns zeroed memory, which takes pages only where it is touched. The process ends if there is none.
class ZeroedMemory {
 public:
  explicit ZeroedMemory(size_t bytes);
  ZeroedMemory(const ZeroedMemory&) = delete;
  ZeroedMemory& operator=(const ZeroedMemory&) = delete;
  ~ZeroedMemory();

  void* data() const { return data_; }

 private:
  size_t bytes_;
  void* data_;
};

/// Owns an entry for each line of a range, which starts as zero bytes.
template <typename Entry>
class Shadow {
 public:
  Shadow(uintptr_t start, size_t bytes)
      : firstLine_(start / kLineBytes), memory_((bytes / kLineBytes + 2) * sizeof(Entry)) {}

  Entry& at(uintptr_t address) const { return static_cast<Entry*>(memory_.data())[address / kLineBytes - firstLine_]; }

 private:
  uintptr_t firstLine_;
  ZeroedMemory memory_;
};

}  // namespace vernier::sanitizer
