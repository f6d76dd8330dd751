// The calls for EGL and OpenGL that differ from the runtime API's.

#include <cudaEGL.h>
#include <cuda_egl_interop.h>

#include <algorithm>

#include "runtime/driver/twins.h"

using namespace vernier;
using namespace vernier::driver;

namespace {

CUarray_format formatOf(const cudaChannelFormatDesc& texel) {
  if (texel.f == cudaChannelFormatKindFloat) return CU_AD_FORMAT_HALF;
  if (texel.x == 32) return CU_AD_FORMAT_UNSIGNED_INT32;
  return texel.x == 16 ? CU_AD_FORMAT_UNSIGNED_INT16 : CU_AD_FORMAT_UNSIGNED_INT8;
}

/// A CUeglFrame has room for one pitch, and its reader works out the others from that.
bool havePitchesInProportion(std::span<const cudaEglPlaneDesc> planes) {
  const cudaEglPlaneDesc& first = planes.front();
  return std::ranges::all_of(planes, [&](const cudaEglPlaneDesc& plane) {
    const unsigned narrowing = plane.width < first.width ? 2 : 1;
    return size_t{plane.pitch} * narrowing * first.numChannels == size_t{first.pitch} * plane.numChannels;
  });
}

/// `map` is the runtime API's call, which does not tell the size.
CUresult mapCall(const char* name, size_t* bytes, GLuint buffer, auto map) {
  return contextCall(name, [&](Context&) -> Status {
    TRY(map());
    const std::lock_guard lock(runtime().glBuffersMutex);
    return inner(cudaGraphicsResourceGetMappedPointer, nullptr, bytes, runtime().glBuffers[buffer]);
  });
}

}  // namespace

CUresult cuGraphicsResourceGetMappedEglFrame(CUeglFrame* frame, CUgraphicsResource resource, unsigned index,
                                             unsigned level) {
  return driverCall(__func__, [&]() -> Status {
    cudaEglFrame same{};
    TRY(innerTwin(cudaGraphicsResourceGetMappedEglFrame, &same, resource, index, level));
    const bool isPitched =
        same.frameType == cudaEglFrameTypePitch && havePitchesInProportion({same.planeDesc, same.planeCount});
    const cudaEglPlaneDesc& first = same.planeDesc[0];
    CUeglFrame result{.frame = {},
                      .width = first.width,
                      .height = first.height,
                      .depth = first.depth,
                      .pitch = first.pitch,
                      .planeCount = same.planeCount,
                      .numChannels = first.numChannels,
                      .frameType = isPitched ? CU_EGL_FRAME_TYPE_PITCH : CU_EGL_FRAME_TYPE_ARRAY,
                      .eglColorFormat = twin<CUeglColorFormat>(same.eglColorFormat),
                      .cuFormat = formatOf(first.channelDesc)};
    for (unsigned plane = 0; plane < same.planeCount; ++plane) {
      if (isPitched) {
        result.frame.pPitch[plane] = same.frame.pPitch[plane].ptr;
      } else {
        TRY(innerTwin(cudaGraphicsSubResourceGetMappedArray, &result.frame.pArray[plane], resource, plane, 0U));
      }
    }
    return give(frame, result);
  });
}

/// Every context can share objects with OpenGL.
CUresult cuGLInit() {
  return contextCall(__func__, [](Context&) { return Status(); });
}

CUresult cuGLMapBufferObject_v2(CUdeviceptr* pointer, size_t* bytes, GLuint buffer) {
  return mapCall(__func__, bytes, buffer, [&] { return innerTwin(cudaGLMapBufferObject, pointer, buffer); });
}

CUresult cuGLMapBufferObjectAsync_v2(CUdeviceptr* pointer, size_t* bytes, GLuint buffer, CUstream stream) {
  return mapCall(__func__, bytes, buffer,
                 [&] { return innerTwin(cudaGLMapBufferObjectAsync, pointer, buffer, stream); });
}
