#pragma once

#include "runtime/calls/library_calls.h"
#include "runtime/core/handles/handle_table.h"

namespace vernier::calls {

/// The objects of a library that needs no device. An unknown handle fails with the library's own code.
template <typename Handle, typename Object>
class LibraryHandles {
 public:
  LibraryHandles(const char* kind, int unknown) : table_(kind), unknown_(unknown) {}

  Handle add(std::shared_ptr<Object> object) { return table_.add(std::move(object), {}); }
  Result<std::shared_ptr<Object>> find(Handle handle) const { return withOwnCode(table_.find(handle)); }

  /// Also clears the handle.
  Status destroy(Handle* handle) {
    TRY(withOwnCode(table_.remove(handle != nullptr ? *handle : nullptr)));
    *handle = nullptr;
    return {};
  }

 private:
  Result<std::shared_ptr<Object>> withOwnCode(Result<std::shared_ptr<Object>> object) const {
    if (!object.ok()) return failInLibrary(unknown_, "{}", object.error().message);
    return object;
  }

  core::HandleTable<Handle, Object> table_;
  int unknown_;
};

}  // namespace vernier::calls
