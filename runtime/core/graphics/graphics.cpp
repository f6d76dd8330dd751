#include "runtime/core/graphics/graphics.h"

#include <algorithm>

#include "common/log.h"
#include "common/system/sync_file.h"
#include "runtime/core/graphics/exchange.h"

namespace vernier::core {

GraphicsResource::GraphicsResource(Context& context, GraphicsTables tables,
                                   std::unique_ptr<interop::SharedObject> object, unsigned registerFlags)
    : context_(context), tables_(tables), object_(std::move(object)), registerFlags_(registerFlags) {
  trace(LogTopic::Interop, "{} takes the {} route: {}", object_->kind() == Kind::Buffer ? "a buffer" : "an image",
        kInteropRouteNames[static_cast<size_t>(object_->route)], object_->reason);
}

GraphicsResource::~GraphicsResource() {
  unlist();
  if (mipmapped_ != nullptr) std::ignore = tables_.mipmappedArrays.remove(mipmapped_);
}

Status GraphicsResource::expectMapped(bool mapped) const {
  const std::lock_guard lock(mutex_);
  if (mapped == mapping_.isMapped()) return {};
  return mapped ? fail(cudaErrorNotMapped, "the resource is not mapped")
                : fail(cudaErrorAlreadyMapped, "the resource is mapped already");
}

Status GraphicsResource::setMapFlags(unsigned flags) {
  if (flags > cudaGraphicsMapFlagsWriteDiscard)
    return fail(cudaErrorInvalidValue, "{} is not one of cudaGraphicsMapFlags", flags);
  const std::lock_guard lock(mutex_);
  TRY(expectMapped(false));
  mapFlags_ = flags;
  return {};
}

Status GraphicsResource::map(Stream& stream) {
  const std::lock_guard lock(mutex_);
  TRY(expectMapped(false));
  // The two kinds of flags agree on this value.
  const unsigned flags = mapFlags_ != cudaGraphicsMapFlagsNone ? mapFlags_ : registerFlags_;
  OwnedFd fence = TRY(mapping_.map((flags & cudaGraphicsMapFlagsReadOnly) != 0));
  Status status = object_->moves != movesFollowed_ ? followMove() : Status();
  if (status.ok() && !awaitSyncFile(fence, 0)) {
    status = waitInStream(stream, [shared = std::make_shared<OwnedFd>(std::move(fence))] {
      awaitSyncFile(*shared, -1);
      return Status();
    });
  }
  if (!status.ok()) mapping_.cancelMap();
  return status;
}

/// Only an object that is used in place can move, and that has layers only if it is tiled.
Status GraphicsResource::followMove() {
  unlist();
  for (const auto& [array, level] : arrays_) {
    interop::View view = TRY(object_->view(level));
    view.storage.layout.firstLayer = array->storage().layout.firstLayer;
    TRY(array->moveTo(std::move(view.storage), view.pitch, view.slicePitch));
  }
  movesFollowed_ = object_->moves;
  return {};
}

Status GraphicsResource::unmap() {
  const std::lock_guard lock(mutex_);
  TRY(expectMapped(true));
  TRY(mapping_.unmap());
  // Once GL has freed it, other memory may get its address.
  if (mapping_.isBorrowed()) unlist();
  return {};
}

void GraphicsResource::cancelMap() {
  const std::lock_guard lock(mutex_);
  mapping_.cancelMap();
}

Status GraphicsResource::list(const interop::Storage& storage) {
  if (std::ranges::find(listed_, storage.address) != listed_.end()) return {};
  if (!tables_.allocations.add(allocationOf(context_, Origin::Graphics, storage)))
    return fail(cudaErrorAlreadyMapped, "the resource's memory is in use as other device memory");
  listed_.push_back(storage.address);
  return {};
}

void GraphicsResource::unlist() {
  for (const char* address : listed_) tables_.allocations.remove(address);
  listed_.clear();
}

Result<std::span<char>> GraphicsResource::pointer() {
  const std::lock_guard lock(mutex_);
  if (!isFrame()) TRY(expectMapped(true));
  const bool isImage = object_->kind() == Kind::Image;
  const interop::Storage storage = isImage ? interop::Storage() : TRY(object_->view(0)).storage;
  if (isImage || storage.isTiled())
    return fail(cudaErrorNotMappedAsPointer, "the resource is an image; use cudaGraphicsSubResourceGetMappedArray");
  TRY(list(storage));
  mapping_.handOut(allocationOf(context_, Origin::Graphics, storage));
  return std::span(storage.address, storage.bytes);
}

Result<std::vector<interop::View>> GraphicsResource::planes() {
  const std::lock_guard lock(mutex_);
  if (!isFrame()) return fail(cudaErrorInvalidValue, "the resource is neither an EGL image nor a DMABUF");
  std::vector<interop::View> views;
  for (unsigned plane = 0; plane < TRY(object_->viewCount()); ++plane) {
    const interop::View& view = views.emplace_back(TRY(object_->view(plane)));
    if (!view.storage.isTiled()) TRY(list(view.storage));
    // A copy is kept in step around the work that names it, and the array is what knows the plane's addresses.
    if (object_->mirror() != nullptr && view.extent.width != 0) TRY(array(plane, 0));
  }
  return views;
}

Status GraphicsResource::expectImage() const {
  if (!isFrame()) TRY(expectMapped(true));
  if (object_->kind() != Kind::Buffer) return {};
  return fail(cudaErrorNotMappedAsArray, "the resource is a buffer; use cudaGraphicsResourceGetMappedPointer");
}

Result<std::shared_ptr<Array>> GraphicsResource::arrayOf(const interop::View& view, unsigned level) {
  if (view.extent.width == 0) return fail(cudaErrorNotMappedAsArray, "the DMABUF was registered with no format");
  unsigned flags = view.flags;
  if ((registerFlags_ & cudaGraphicsRegisterFlagsSurfaceLoadStore) != 0) flags |= cudaArraySurfaceLoadStore;
  if ((registerFlags_ & cudaGraphicsRegisterFlagsTextureGather) != 0) flags |= cudaArrayTextureGather;
  const ArrayShape shape{view.format, view.extent.width, view.extent.height, view.extent.depth, flags};
  std::shared_ptr<Array> array =
      TRY(Array::over(context_, shape, view.storage, view.pitch, view.slicePitch, Array::Owner::GraphicsResource));
  arrays_.emplace_back(array, level);
  mapping_.handOut(array);
  return array;
}

Result<cudaArray_t> GraphicsResource::array(unsigned layer, unsigned level) {
  const std::lock_guard lock(mutex_);
  const ExchangeScope exchange(Exchange::Kind::Refresh, *object_);
  TRY(expectImage());
  if (const auto found = layers_.find({layer, level}); found != layers_.end()) return found->second.handle;
  if (isFrame() && level != 0)
    return fail(cudaErrorInvalidValue, "level {} was asked for, and a frame has only level 0", level);
  interop::View view = TRY(object_->view(isFrame() ? layer : level));
  const size_t layers = view.flags != 0 ? view.extent.depth : 1;
  if (!isFrame() && layer >= layers)
    return fail(cudaErrorInvalidValue, "layer {} was asked for, and the image's last is {}", layer, layers - 1);
  if (view.flags != 0) {
    view.storage.skipLayers(layer, view.slicePitch);
    view.extent.depth = view.flags = 0;
  }
  return layers_.try_emplace({layer, level}, tables_.arrays, TRY(arrayOf(view, level))).first->second.handle;
}

Result<cudaMipmappedArray_t> GraphicsResource::mipmappedArray() {
  const std::lock_guard lock(mutex_);
  const ExchangeScope exchange(Exchange::Kind::Refresh, *object_);
  TRY(expectImage());
  if (mipmapped_ != nullptr) return mipmapped_;
  auto whole = std::make_shared<MipmappedArray>();
  const unsigned levels = isFrame() ? 1 : TRY(object_->viewCount());
  for (unsigned level = 0; level < levels; ++level)
    whole->levels.push_back(
        std::make_unique<ListedArray>(tables_.arrays, TRY(arrayOf(TRY(object_->view(level)), level))));
  return mipmapped_ = tables_.mipmappedArrays.add(std::move(whole), {});
}

}  // namespace vernier::core
