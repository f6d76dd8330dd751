#include "tests/amdsim/gpu/scalar_cache.h"

#include <algorithm>

namespace vernier::amdsim {

const ScalarCache::Line& ScalarCache::lineAt(uint64_t start) {
  if (const auto found = lines_.find(start); found != lines_.end()) return found->second;
  Line line{};
  memory_.load(start, line.bytes.data(), kLineBytes);
  line.outlastsAgentScope = keepsSystemMemory_ && !memory_.isVram(start);
  return lines_[start] = line;
}

void ScalarCache::load(uint64_t address, void* to, size_t bytes) {
  for (size_t done = 0, part = 0; done < bytes; done += part, address += part) {
    const size_t offset = address % kLineBytes;
    part = std::min(bytes - done, kLineBytes - offset);
    std::memcpy(static_cast<char*>(to) + done, &lineAt(address - offset).bytes[offset], part);
  }
}

void ScalarCache::acquireFromAgent() {
  std::erase_if(lines_, [](const auto& each) { return !each.second.outlastsAgentScope; });
}

}  // namespace vernier::amdsim
