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
