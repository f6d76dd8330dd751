// One container of device code, and all that has been made of it.
#pragma once

#include <shared_mutex>

#include "runtime/core/modules/loaded_module.h"
#include "runtime/core/modules/references.h"

namespace vernier::core {

/// Owns the container's code for each device, and its loaded form in each context. It borrows the container until it
/// is closed. Any thread may call it.
class Program : public std::enable_shared_from_this<Program> {
 public:
  /// One with an owner can be used only in that context.
  Program(const void* container, const Context* owner, Allocations& allocations, const References& references)
      : container_(container),
        owner_(owner),
        allocations_(allocations),
        references_(references),
        managed_(std::in_place, allocations) {}

  const void* container() const { return container_; }

  /// Calls `action` with the module as it is loaded in the context. It is not unloaded before that returns.
  auto use(Context& context, auto action) -> decltype(action(std::declval<LoadedModule&>())) {
    const std::shared_lock lock(inUse_);
    return action(*TRY(loadedIn(context)));
  }
  std::optional<std::string> managedVariableAt(const void* address);

  /// A pointer through which NVIDIA's host code reaches a managed variable.
  struct ManagedPointer {
    void** pointer;
    size_t bytes;
  };
  /// Filled while the program is registered, before anything else uses it.
  std::vector<ManagedPointer> managedPointers;
  std::once_flag setsManagedPointers;

  /// These two wait for the threads that are using it.
  void unloadFrom(const Context& context);
  void close();

 private:
  Result<LoadedModule*> loadedIn(Context& context);
  Result<OwnedContainer> link(const std::string& target) const;
  /// The entry for the key, which is made if there is none.
  auto& entryOf(auto& table, const auto* key);

  const void* container_;
  const Context* owner_;
  Allocations& allocations_;
  const References& references_;
  std::shared_mutex inUse_;
  /// Nothing once it is closed.
  std::optional<ManagedVariables> managed_;
  Once<OwnedContainer> linked_;
  /// Guards the two tables, but not what is in their entries.
  std::mutex tablesMutex_;
  std::map<const device::Device*, Once<std::unique_ptr<ModuleCode>>> code_;
  std::map<const Context*, Once<std::unique_ptr<LoadedModule>>> loaded_;
};

}  // namespace vernier::core
