// Arrays and surface objects.

#include "runtime/api/boundary.h"

using namespace vernier;
using namespace vernier::api;
using core::Array;

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width, size_t height,
                            unsigned flags) {
  return apiCall(__func__, [&](Context& context) -> Status {
    TRY(notNull(static_cast<void*>(array), "array"));
    TRY(notNull(format, "format"));
    return give(array, runtime().arrays.add(TRY(Array::allocate(context, {*format, width, height, flags}))));
  });
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  return apiCall(__func__, [&](Context&) -> Status {
    if (array == nullptr) return {};
    if (TRY(runtime().arrays.find(array))->owner() != Array::Owner::Application) {
      return fail(cudaErrorArrayIsMapped,
                  "the array belongs to a graphics resource, and goes when that is unregistered");
    }
    const std::shared_ptr<Array> freed = TRY(runtime().arrays.remove(array));
    return freed->context().synchronize();
  });
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* format, cudaExtent* extent, unsigned* flags, cudaArray_t array) {
  return apiCall(__func__, [&](Context&) -> Status {
    const core::ArrayShape shape = TRY(runtime().arrays.find(array))->shape();
    if (format != nullptr) *format = shape.format;
    if (extent != nullptr) *extent = {shape.width, shape.height, 0};
    if (flags != nullptr) *flags = shape.flags;
    return {};
  });
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array) {
  return apiCall(__func__, [&](Context&) -> Status {
    return give(format, TRY(runtime().arrays.find(const_cast<cudaArray_t>(array)))->shape().format);
  });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* surface, const cudaResourceDesc* resource) {
  return apiCall(__func__, [&](Context&) -> Status {
    TRY(notNull(surface, "surface"));
    TRY(notNull(resource, "resource"));
    if (resource->resType != cudaResourceTypeArray) {
      return fail(cudaErrorInvalidValue, "the resource type is ", static_cast<int>(resource->resType),
                  "; a surface needs cudaResourceTypeArray");
    }
    std::shared_ptr<Array> array = TRY(runtime().arrays.find(resource->res.array.array));
    const std::shared_ptr<core::Surface> created =
        TRY(core::Surface::create(std::move(array), resource->res.array.array));
    runtime().surfaces.add(created->handle(), created);
    return give(surface, created->handle());
  });
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface) {
  return apiCall(__func__, [&](Context&) -> Status {
    if (surface == 0) return {};
    const std::shared_ptr<core::Surface> destroyed = TRY(runtime().surfaces.remove(surface));
    destroyed->context().releaseWhenIdle(destroyed);
    return {};
  });
}

cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc* resource, cudaSurfaceObject_t surface) {
  return apiCall(__func__, [&](Context&) -> Status {
    cudaResourceDesc description{};
    description.resType = cudaResourceTypeArray;
    description.res.array.array = TRY(runtime().surfaces.find(surface))->arrayHandle;
    return give(resource, description);
  });
}
