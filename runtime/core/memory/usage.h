// How many bytes the application has allocated and not freed, on all devices together.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

namespace vernier::core {

enum class MemoryUse : uint8_t { Device, Arrays, Managed, Pinned };

inline constinit std::array<std::atomic<int64_t>, 4> bytesInUse{};

inline void countMemory(MemoryUse use, int64_t change) {
  bytesInUse[static_cast<size_t>(use)].fetch_add(change, std::memory_order_relaxed);
}

}  // namespace vernier::core
