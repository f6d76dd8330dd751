#include "runtime/observers/sanitizer/access_history.h"

#include <bit>

namespace vernier::sanitizer {

void AccessHistory::grow(LineHistory& line) {
  const std::lock_guard lock(mutex_);
  std::pmr::polymorphic_allocator<AccessRecord> allocator(&pool_);
  const size_t capacity = std::bit_ceil(line.count + 1U);
  AccessRecord* records = allocator.allocate(capacity);
  std::ranges::copy(line.records(), records);
  if (line.spilled != nullptr) allocator.deallocate(line.spilled, line.capacity);
  spilledBytes_ += (capacity - line.capacity) * sizeof(AccessRecord);
  line.spilled = records;
  line.capacity = capacity;
}

}  // namespace vernier::sanitizer
