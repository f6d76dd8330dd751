#include "runtime/observers/sanitizer/heap_blocks.h"

#include <utility>

#include "common/arithmetic.h"
#include "common/text.h"

namespace vernier::sanitizer {

std::string HeapBlock::describe() const {
  return formatted("a block of the device's heap ({} bytes) at {:#x}, from malloc at {}", bytes, start, origin);
}

void HeapBlocks::add(HeapBlock block) {
  const std::lock_guard lock(mutex_);
  const uintptr_t start = block.start;
  byStart_.erase(byStart_.lower_bound(start), byStart_.upper_bound(start + block.bytes));
  byStart_[start] = std::move(block);
}

void HeapBlocks::markFreed(uintptr_t start) {
  const std::lock_guard lock(mutex_);
  byStart_[start].isFreed = true;
}

bool HeapBlocks::isLive(uintptr_t address, uint64_t bytes) const {
  const std::lock_guard lock(mutex_);
  const auto after = byStart_.upper_bound(address);
  if (after == byStart_.begin()) return false;
  const HeapBlock& block = std::prev(after)->second;
  return !block.isFreed && fitsWithin(address - block.start, bytes, block.bytes);
}

std::optional<HeapBlock> HeapBlocks::before(uintptr_t address) const {
  const std::lock_guard lock(mutex_);
  const auto after = byStart_.upper_bound(address);
  return after != byStart_.begin() ? std::optional(std::prev(after)->second) : std::nullopt;
}

std::vector<HeapBlock> HeapBlocks::takeLive() {
  const std::lock_guard lock(mutex_);
  std::vector<HeapBlock> live;
  for (const auto& [start, block] : std::exchange(byStart_, {})) {
    if (!block.isFreed) live.push_back(block);
  }
  return live;
}

}  // namespace vernier::sanitizer
