#include "runtime/core/graphics.h"

#include "common/log.h"
#include "common/shared_library.h"

namespace vernier::core {
namespace {

Result<const interop::Plugin*> loadPlugin() {
  // Found beside this library, through its run path. The plugin is linked never to be unloaded.
  const Result<SharedLibrary> library = SharedLibrary::open(interop::kPluginLibrary);
  if (!library.ok())
    return fail(cudaErrorSharedObjectInitFailed, "cannot load the interop plugin: ", library.error().message);
  auto* entry = library->find<interop::PluginEntry>(interop::kPluginEntry);
  const interop::Plugin* plugin = entry != nullptr ? entry(interop::kInterfaceVersion) : nullptr;
  if (plugin == nullptr)
    return fail(cudaErrorSharedObjectInitFailed, interop::kPluginLibrary, " is from another version of Vernier");
  return plugin;
}

}  // namespace

Result<const interop::Plugin*> interopPlugin() {
  static const auto* const plugin = new Result<const interop::Plugin*>(loadPlugin());
  return *plugin;
}

GraphicsResource::GraphicsResource(Context& context, Allocations& allocations, ArrayTable& arrays,
                                   std::unique_ptr<interop::SharedObject> object, unsigned registerFlags)
    : context_(context),
      allocations_(allocations),
      arrays_(arrays),
      object_(std::move(object)),
      registerFlags_(registerFlags) {
  trace(LogTopic::Interop, object_->isImage() ? "an image" : "a buffer", " takes the ",
        kInteropRouteNames[static_cast<size_t>(object_->route())], " route: ", object_->reason());
}

GraphicsResource::~GraphicsResource() {
  // Unregistering succeeds even when the object or its context has gone.
  if (mapped_) std::ignore = object_->release(access());
  if (!buffer_.empty()) allocations_.remove(buffer_.data());
  for (const auto& [level, array] : levels_) std::ignore = arrays_.remove(array.first);
}

interop::Access GraphicsResource::access() const {
  // The two kinds of flags agree on these values.
  const unsigned flags = mapFlags_ != cudaGraphicsMapFlagsNone ? mapFlags_ : registerFlags_;
  return {.reads = (flags & cudaGraphicsMapFlagsWriteDiscard) == 0,
          .writes = (flags & cudaGraphicsMapFlagsReadOnly) == 0};
}

Status GraphicsResource::expectMapped(bool mapped) const {
  const std::lock_guard lock(mutex_);
  if (mapped == mapped_) return {};
  return mapped ? fail(cudaErrorNotMapped, "the resource is not mapped")
                : fail(cudaErrorAlreadyMapped, "the resource is mapped already");
}

Status GraphicsResource::setMapFlags(unsigned flags) {
  if (flags > cudaGraphicsMapFlagsWriteDiscard)
    return fail(cudaErrorInvalidValue, flags, " is not one of cudaGraphicsMapFlags");
  const std::lock_guard lock(mutex_);
  TRY(expectMapped(false));
  mapFlags_ = flags;
  return {};
}

Status GraphicsResource::map() {
  const std::lock_guard lock(mutex_);
  TRY(expectMapped(false));
  TRY(object_->acquire(access()));
  mapped_ = true;
  for (const auto& [level, array] : levels_) array.second->accessible = true;
  return {};
}

Status GraphicsResource::release(interop::Access access) {
  TRY(object_->release(access));
  mapped_ = false;
  if (!buffer_.empty()) allocations_.remove(std::exchange(buffer_, {}).data());
  for (const auto& [level, array] : levels_) array.second->accessible = false;
  return {};
}

Status GraphicsResource::unmap() {
  const std::lock_guard lock(mutex_);
  TRY(expectMapped(true));
  return release(access());
}

void GraphicsResource::cancelMap() {
  const std::lock_guard lock(mutex_);
  std::ignore = release({.reads = false, .writes = false});
}

Result<std::span<char>> GraphicsResource::pointer() {
  const std::lock_guard lock(mutex_);
  TRY(expectMapped(true));
  if (object_->isImage())
    return fail(cudaErrorNotMappedAsPointer, "the resource is an image; use cudaGraphicsSubResourceGetMappedArray");
  if (buffer_.empty()) {
    const interop::View view = TRY(object_->view(0));
    if (pinnedAt_ != view.address) {
      pinned_ = TRY(context_.device().registerHostMemory({view.address, view.bytes}, device::MemoryKind::Managed));
      pinnedAt_ = view.address;
    }
    const std::span buffer(pinned_->address(), view.bytes);
    if (!allocations_.add({&context_, Origin::Graphics, buffer.data(), buffer.size(), pinned_})) {
      return fail(cudaErrorAlreadyMapped, "the buffer's memory is in use as other device memory");
    }
    buffer_ = buffer;
  }
  return buffer_;
}

Result<cudaArray_t> GraphicsResource::array(unsigned layer, unsigned level) {
  const std::lock_guard lock(mutex_);
  TRY(expectMapped(true));
  if (!object_->isImage())
    return fail(cudaErrorNotMappedAsArray, "the resource is a buffer; use cudaGraphicsResourceGetMappedPointer");
  if (layer != 0) return fail(cudaErrorInvalidValue, "layer ", layer, " was asked for, and the image has only layer 0");
  if (!levels_.contains(level)) {
    const interop::View view = TRY(object_->view(level));
    std::unique_ptr<device::Memory> memory =
        TRY(context_.device().registerHostMemory({view.address, view.bytes}, device::MemoryKind::Managed));
    const unsigned flags =
        (registerFlags_ & cudaGraphicsRegisterFlagsSurfaceLoadStore) != 0 ? cudaArraySurfaceLoadStore : 0;
    auto array = std::make_shared<Array>(context_, ArrayShape{view.format, view.width, view.height, flags},
                                         std::move(memory), view.pitch, Array::Owner::GraphicsResource);
    levels_[level] = {arrays_.add(array), array};
  }
  return levels_[level].first;
}

}  // namespace vernier::core
