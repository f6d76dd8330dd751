// The one place at which an observer learns what memory kernels may use.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>

namespace vernier::core {

struct Allocation;

enum class MemoryEvent : uint8_t {
  // These come with the allocation.
  Added,
  Changed,
  Removed,
  /// With its context, and not by the application.
  Destroyed,
  /// The heap of malloc in kernels, and other memory of the runtime's that kernels use. It lasts until it is reused.
  HeapAdded,
  InternalAdded,
  // Of a graphics buffer, by its first byte.
  Mapped,
  Unmapped,
  /// Work that is about to be queued names a graphics resource that is not mapped, and no kernel's checks will see it.
  NamedWhileUnmapped,
};

/// It may run under the runtime's locks, and must not call the runtime.
using MemoryHook = void (*)(MemoryEvent event, std::span<const char> range, const Allocation* allocation);

/// Null while nothing observes.
inline constinit std::atomic<MemoryHook> memoryHook = nullptr;

inline void tellOfMemory(MemoryEvent event, std::span<const char> range, const Allocation* allocation = nullptr) {
  if (const MemoryHook hook = memoryHook.load(std::memory_order_relaxed)) hook(event, range, allocation);
}

}  // namespace vernier::core
