// EGL streams, in both APIs. They are declared so that a program with another way to get its frames can be built.

#include <cudaEGL.h>
#include <cuda_egl_interop.h>

#include "runtime/driver/boundary.h"

using namespace vernier;

namespace {

Status refusal() {
  return fail(cudaErrorNotSupported, "EGL streams need NVIDIA's EGL; share each frame as an EGL image or a DMABUF");
}

cudaError_t runtimeRefusal(const char* name) {
  return api::apiCall(name, [](core::Context&) { return refusal(); });
}

CUresult driverRefusal(const char* name) { return driver::finishCall(name, refusal()); }

}  // namespace

cudaError_t cudaEGLStreamConsumerConnect(cudaEglStreamConnection* /*connection*/, EGLStreamKHR /*eglStream*/) {
  return runtimeRefusal(__func__);
}
cudaError_t cudaEGLStreamConsumerConnectWithFlags(cudaEglStreamConnection* /*connection*/, EGLStreamKHR /*eglStream*/,
                                                  unsigned /*flags*/) {
  return runtimeRefusal(__func__);
}
cudaError_t cudaEGLStreamConsumerDisconnect(cudaEglStreamConnection* /*connection*/) {
  return runtimeRefusal(__func__);
}
cudaError_t cudaEGLStreamConsumerAcquireFrame(cudaEglStreamConnection* /*connection*/,
                                              cudaGraphicsResource_t* /*resource*/, cudaStream_t* /*stream*/,
                                              unsigned /*timeout*/) {
  return runtimeRefusal(__func__);
}
cudaError_t cudaEGLStreamConsumerReleaseFrame(cudaEglStreamConnection* /*connection*/,
                                              cudaGraphicsResource_t /*resource*/, cudaStream_t* /*stream*/) {
  return runtimeRefusal(__func__);
}
cudaError_t cudaEGLStreamProducerConnect(cudaEglStreamConnection* /*connection*/, EGLStreamKHR /*eglStream*/,
                                         EGLint /*width*/, EGLint /*height*/) {
  return runtimeRefusal(__func__);
}
cudaError_t cudaEGLStreamProducerDisconnect(cudaEglStreamConnection* /*connection*/) {
  return runtimeRefusal(__func__);
}
cudaError_t cudaEGLStreamProducerPresentFrame(cudaEglStreamConnection* /*connection*/, cudaEglFrame /*frame*/,
                                              cudaStream_t* /*stream*/) {
  return runtimeRefusal(__func__);
}
cudaError_t cudaEGLStreamProducerReturnFrame(cudaEglStreamConnection* /*connection*/, cudaEglFrame* /*frame*/,
                                             cudaStream_t* /*stream*/) {
  return runtimeRefusal(__func__);
}

CUresult cuEGLStreamConsumerConnect(CUeglStreamConnection* /*connection*/, EGLStreamKHR /*eglStream*/) {
  return driverRefusal(__func__);
}
CUresult cuEGLStreamConsumerConnectWithFlags(CUeglStreamConnection* /*connection*/, EGLStreamKHR /*eglStream*/,
                                             unsigned /*flags*/) {
  return driverRefusal(__func__);
}
CUresult cuEGLStreamConsumerDisconnect(CUeglStreamConnection* /*connection*/) { return driverRefusal(__func__); }
CUresult cuEGLStreamConsumerAcquireFrame(CUeglStreamConnection* /*connection*/, CUgraphicsResource* /*resource*/,
                                         CUstream* /*stream*/, unsigned /*timeout*/) {
  return driverRefusal(__func__);
}
CUresult cuEGLStreamConsumerReleaseFrame(CUeglStreamConnection* /*connection*/, CUgraphicsResource /*resource*/,
                                         CUstream* /*stream*/) {
  return driverRefusal(__func__);
}
CUresult cuEGLStreamProducerConnect(CUeglStreamConnection* /*connection*/, EGLStreamKHR /*eglStream*/, EGLint /*width*/,
                                    EGLint /*height*/) {
  return driverRefusal(__func__);
}
CUresult cuEGLStreamProducerDisconnect(CUeglStreamConnection* /*connection*/) { return driverRefusal(__func__); }
CUresult cuEGLStreamProducerPresentFrame(CUeglStreamConnection* /*connection*/, CUeglFrame /*frame*/,
                                         CUstream* /*stream*/) {
  return driverRefusal(__func__);
}
CUresult cuEGLStreamProducerReturnFrame(CUeglStreamConnection* /*connection*/, CUeglFrame* /*frame*/,
                                        CUstream* /*stream*/) {
  return driverRefusal(__func__);
}
