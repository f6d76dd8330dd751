#include <cuda_gl_interop.h>
#include <scale.h>

#include <algorithm>

#include "runtime/api/boundary.h"

using namespace vernier;
using namespace vernier::api;
using core::GraphicsResource;

namespace {

using Resources = std::vector<std::shared_ptr<GraphicsResource>>;

constexpr unsigned kAccessFlags = cudaGraphicsRegisterFlagsReadOnly | cudaGraphicsRegisterFlagsWriteDiscard;
constexpr unsigned kImageFlags = cudaGraphicsRegisterFlagsSurfaceLoadStore | cudaGraphicsRegisterFlagsTextureGather;

cudaError_t registerCall(const char* name, cudaGraphicsResource_t* resource, unsigned flags, unsigned validFlags,
                         auto share) {
  return apiCall(name, [&](Context& context) -> Status {
    TRY(notNull(static_cast<void*>(resource), "resource"));
    TRY(checkFlags(flags, validFlags));
    if ((flags & kAccessFlags) == kAccessFlags)
      return fail(cudaErrorInvalidValue, "a resource cannot be both read-only and write-discard");
    const interop::Plugin& plugin = *TRY(core::interopPlugin());
    std::unique_ptr<interop::SharedObject> object =
        TRY(share(plugin, {Runtime::settings().interop, context.device().isHost()}));
    return give(resource, runtime().graphicsResources.add(std::make_shared<GraphicsResource>(
                              context, runtime().allocations, runtime().arrays, std::move(object), flags)));
  });
}

/// All are checked before any is changed.
Result<Resources> findResources(int count, const cudaGraphicsResource_t* handles, bool mapped) {
  if (count <= 0) return fail(cudaErrorInvalidValue, "the count of resources is ", count);
  TRY(notNull(static_cast<const void*>(handles), "resources"));
  Resources resources;
  for (cudaGraphicsResource_t handle : std::span(handles, count)) {
    std::shared_ptr<GraphicsResource> resource = TRY(runtime().graphicsResources.find(handle));
    if (std::ranges::find(resources, resource) != resources.end())
      return fail(cudaErrorInvalidResourceHandle, "resource ", handle, " is listed twice");
    TRY(resource->expectMapped(mapped));
    resources.push_back(std::move(resource));
  }
  return resources;
}

}  // namespace

cudaError_t cudaGraphicsGLRegisterBuffer(cudaGraphicsResource_t* resource, GLuint buffer, unsigned flags) {
  return registerCall(
      __func__, resource, flags, kAccessFlags,
      [&](const interop::Plugin& plugin, interop::Request request) { return plugin.shareGlBuffer(buffer, request); });
}

cudaError_t cudaGraphicsGLRegisterImage(cudaGraphicsResource_t* resource, GLuint image, GLenum target, unsigned flags) {
  return registerCall(__func__, resource, flags, kAccessFlags | kImageFlags,
                      [&](const interop::Plugin& plugin, interop::Request request) {
                        return plugin.shareGlImage(image, target, request);
                      });
}

cudaError_t cudaGLSetGLDevice(int device) { return cudaSetDevice(device); }

cudaError_t cudaGraphicsUnregisterResource(cudaGraphicsResource_t resource) {
  return apiCall(__func__, [&](Context&) -> Status {
    const std::shared_ptr<GraphicsResource> removed = TRY(runtime().graphicsResources.remove(resource));
    return removed->expectMapped(false).ok() ? Status() : removed->context().synchronize();
  });
}

cudaError_t cudaGraphicsResourceSetMapFlags(cudaGraphicsResource_t resource, unsigned flags) {
  return apiCall(__func__, [&](Context&) -> Status {
    return TRY(runtime().graphicsResources.find(resource))->setMapFlags(flags);
  });
}

/// A map is complete when it returns, so it is ahead of later work in every stream.
cudaError_t cudaGraphicsMapResources(int count, cudaGraphicsResource_t* resources, cudaStream_t stream) {
  return apiCall(__func__, [&](Context&) -> Status {
    TRY(runtime().stream(stream));
    const Resources found = TRY(findResources(count, resources, false));
    for (size_t index = 0; index < found.size(); ++index) {
      const Status status = found[index]->map();
      if (status.ok()) continue;
      for (const auto& mapped : std::span(found).first(index)) mapped->cancelMap();
      return status;
    }
    return {};
  });
}

cudaError_t cudaGraphicsUnmapResources(int count, cudaGraphicsResource_t* resources, cudaStream_t stream) {
  return apiCall(__func__, [&](Context&) -> Status {
    const Resources found = TRY(findResources(count, resources, true));
    const std::shared_ptr<core::Stream> on = TRY(runtime().stream(stream));
    TRY(on->synchronize());
    for (const auto& resource : found) TRY(resource->unmap());
    return {};
  });
}

cudaError_t cudaGraphicsResourceGetMappedPointer(void** pointer, size_t* bytes, cudaGraphicsResource_t resource) {
  return apiCall(__func__, [&](Context&) -> Status {
    const std::shared_ptr<GraphicsResource> found = TRY(runtime().graphicsResources.find(resource));
    const std::span<char> buffer = TRY(found->pointer());
    if (pointer != nullptr) *pointer = buffer.data();
    if (bytes != nullptr) *bytes = buffer.size();
    return {};
  });
}

cudaError_t cudaGraphicsSubResourceGetMappedArray(cudaArray_t* array, cudaGraphicsResource_t resource, unsigned layer,
                                                  unsigned level) {
  return apiCall(__func__, [&](Context&) -> Status {
    const std::shared_ptr<GraphicsResource> found = TRY(runtime().graphicsResources.find(resource));
    return give(array, TRY(found->array(layer, level)));
  });
}

cudaError_t scaleGraphicsResourceGetRoute(const char** route, const char** reason, cudaGraphicsResource_t resource) {
  return apiCall(__func__, [&](Context&) -> Status {
    const std::shared_ptr<GraphicsResource> found = TRY(runtime().graphicsResources.find(resource));
    TRY(give(route, kInteropRouteNames[static_cast<size_t>(found->object().route())].data()));
    if (reason != nullptr) *reason = found->object().reason().c_str();
    return {};
  });
}
