// Every range of memory that a device knows, by the address that the application uses.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <shared_mutex>

#include "runtime/core/context.h"

namespace vernier::core {

enum class Origin : uint8_t { Device, Managed, Pinned, Registered, Variable, Graphics };

struct Allocation {
  Context* context = nullptr;
  Origin origin = Origin::Device;
  char* address = nullptr;
  size_t bytes = 0;
  /// Null for a variable, which its module owns.
  std::shared_ptr<device::Memory> memory;

  bool isHostMemory() const { return origin == Origin::Pinned || origin == Origin::Registered; }
  size_t offsetOf(const void* pointer) const { return static_cast<const char*>(pointer) - address; }
  /// Where kernels find the byte at `pointer`.
  char* deviceAddress(const void* pointer) const { return (memory ? memory->address() : address) + offsetOf(pointer); }
  /// Fails unless `length` bytes from `pointer` on lie inside.
  Status checkRange(const void* pointer, size_t length) const;
};

/// Thread-safe.
class Allocations {
 public:
  /// False, and no change, if it overlaps one that is there.
  bool add(Allocation allocation);
  /// The one that holds the byte.
  std::optional<Allocation> find(const void* pointer) const;

  /// The one that starts at the pointer, if it has one of these origins. Otherwise an error that says what is there.
  Result<Allocation> findStart(const void* pointer, std::initializer_list<Origin> origins) const;
  /// False if none starts there.
  bool remove(const void* pointer);
  void removeAllOf(const Context& context);

 private:
  mutable std::shared_mutex mutex_;
  std::map<const char*, Allocation> byAddress_;
};

}  // namespace vernier::core
