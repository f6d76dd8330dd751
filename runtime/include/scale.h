/* What Vernier offers beyond CUDA. */
#ifndef __VERNIER_SCALE_H__
#define __VERNIER_SCALE_H__

#include "cuda_runtime_api.h"

/* Sets *result to 1 when the CPU stands in for a GPU, and to 0 otherwise. */
__VERNIER_API cudaError_t scaleIsHostFallback(int* result);

/* The route that a registered resource takes, such as "mapped", and why. Both strings live as long as the resource.
 * `reason` may be null. */
__VERNIER_API cudaError_t scaleGraphicsResourceGetRoute(const char** route, const char** reason,
                                                        cudaGraphicsResource_t resource);

struct scaleDmabufPlane {
  int fd;
  unsigned int offset, pitch;
};

/* `fourcc` and `modifier` are those of <drm_fourcc.h>. A fourcc of 0 means the bytes from the first plane's offset on.
 */
struct scaleDmabufDesc {
  unsigned int width, height, fourcc, planeCount;
  unsigned long long modifier;
  struct scaleDmabufPlane planes[4];
};

/* Makes a graphics resource of any DMABUF, with no copy. The descriptors stay the caller's. Its pointer is the first
 * plane's, and the layers of cudaGraphicsSubResourceGetMappedArray are the planes. It can be used without a map, which
 * only puts a stream behind the work that drivers have queued on the buffer. */
__VERNIER_API cudaError_t scaleGraphicsRegisterDmabuf(cudaGraphicsResource_t* resource,
                                                      const struct scaleDmabufDesc* description, unsigned int flags);

/* Gives a new DMABUF that holds an allocation of cudaMalloc at *offset. It may hold other allocations too. */
__VERNIER_API cudaError_t scaleExportDmabuf(int* fd, size_t* offset, void* pointer);

#ifdef __cplusplus
#include <stdexcept>

namespace scale {

/// What a failing call throws under SCALE_EXCEPTIONS=1.
class __attribute__((visibility("default"))) Exception : public std::runtime_error {
 public:
  Exception(cudaError_t code, const char* message) : std::runtime_error(message), code_(code) {}
  cudaError_t code() const { return code_; }

 private:
  cudaError_t code_;
};

inline bool isHostFallback() {
  int result = 0;
  return scaleIsHostFallback(&result) == cudaSuccess && result != 0;
}

}  // namespace scale
#endif

#endif
