#include "runtime/core/modules/program.h"

#include <dlfcn.h>

#include <filesystem>

#include "runtime/core/modules/nvidia_builds.h"

namespace vernier::core {
namespace {

/// That of the program or the library which holds it.
std::string nameOfCodeAt(const void* address) {
  Dl_info file{};
  const bool isKnown = dladdr(address, &file) != 0 && file.dli_fname != nullptr && *file.dli_fname != '\0';
  return isKnown ? std::filesystem::path(file.dli_fname).filename().native() : "the device code";
}

}  // namespace

auto& Program::entryOf(auto& table, const auto* key) {
  const std::lock_guard lock(tablesMutex_);
  return table[key];
}

Result<OwnedContainer> Program::link(const std::string& target) const {
  if (Result<Container> ready = readEmbeddedContainer(container_); ready.ok() && !ready->needsLinking())
    return OwnedContainer{ready.take()};
  const auto compile = [&]() -> Result<std::string> {
    return linkContainers(TRY(containersIn(ModuleImage{nameOfCodeAt(container_), container_})), target);
  };
  Result<std::string> linked = compile();
  if (linked.ok()) return OwnedContainer::read(linked.take());
  return embeddedContainerVersion(container_) == 0 ? reportedOnce(linked.error()) : linked.error();
}

Result<LoadedModule*> Program::loadedIn(Context& context) {
  if (!managed_) return fail(cudaErrorInvalidResourceHandle, "the module has been unloaded");
  if (owner_ != nullptr && owner_ != &context)
    return fail(cudaErrorInvalidResourceHandle, "the module was loaded in another context than the current one");
  device::Device& device = context.device();
  const OwnedContainer& linked = *TRY(linked_.get([&] { return link(device.target()); }));
  ModuleCode& code = **TRY(entryOf(code_, &device).get([&] { return ModuleCode::create(linked.container, device); }));
  const auto load = [&]() -> Result<std::unique_ptr<LoadedModule>> {
    return std::make_unique<LoadedModule>(code, context, *managed_, allocations_, [this](const std::string& name) {
      return references_.findByName(this, name);
    });
  };
  return TRY(entryOf(loaded_, &context).get(load))->get();
}

std::optional<std::string> Program::managedVariableAt(const void* address) {
  const std::shared_lock lock(inUse_);
  return managed_ ? managed_->nameAt(address) : std::nullopt;
}

void Program::unloadFrom(const Context& context) {
  std::shared_lock shared(inUse_);
  if (managed_) managed_->disconnect(context);
  // The reset of a context does not wait for a compile that only others need.
  if (const std::lock_guard lock(tablesMutex_); !loaded_.contains(&context)) return;
  shared.unlock();
  const std::lock_guard exclusive(inUse_);
  loaded_.erase(&context);
}

void Program::close() {
  const std::lock_guard exclusive(inUse_);
  loaded_.clear();
  code_.clear();
  managed_.reset();
}

}  // namespace vernier::core
