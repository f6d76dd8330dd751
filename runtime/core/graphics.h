// Registered graphics objects: CUDA's map and unmap rules, over whichever route the plugin has chosen.
#pragma once

#include <map>
#include <mutex>

#include "runtime/core/allocations.h"
#include "runtime/core/array.h"
#include "runtime/core/handle_table.h"
#include "runtime/interop_interface.h"

namespace vernier::core {

using ArrayTable = HandleTable<cudaArray_t, Array>;

/// Loads the plugin on first use.
Result<const interop::Plugin*> interopPlugin();

/// Thread-safe.
class GraphicsResource {
 public:
  GraphicsResource(Context& context, Allocations& allocations, ArrayTable& arrays,
                   std::unique_ptr<interop::SharedObject> object, unsigned registerFlags);
  /// No queued work may use the resource any more.
  ~GraphicsResource();

  Context& context() const { return context_; }
  const interop::SharedObject& object() const { return *object_; }

  Status setMapFlags(unsigned flags);
  Status expectMapped(bool mapped) const;
  Status map();
  /// Work that uses the resource must have finished.
  Status unmap();
  /// Undoes a map after which nothing was written.
  void cancelMap();

  Result<std::span<char>> pointer();
  Result<cudaArray_t> array(unsigned layer, unsigned level);

 private:
  interop::Access access() const;
  Status release(interop::Access access);

  Context& context_;
  Allocations& allocations_;
  ArrayTable& arrays_;
  std::unique_ptr<interop::SharedObject> object_;
  unsigned registerFlags_;

  mutable std::recursive_mutex mutex_;
  unsigned mapFlags_ = cudaGraphicsMapFlagsNone;
  bool mapped_ = false;
  std::span<char> buffer_;
  /// Kept from one map to the next, and with it the buffer's device address.
  std::shared_ptr<device::Memory> pinned_;
  const char* pinnedAt_ = nullptr;
  /// The levels that have been asked for. A level keeps its handle from one map to the next.
  std::map<unsigned, std::pair<cudaArray_t, std::shared_ptr<Array>>> levels_;
};

}  // namespace vernier::core
