#include "runtime/driver/boundary.h"

namespace vernier::driver {

CUresult finishCall(const char* name, const Status& status) {
  if (status.ok() || api::driverErrorName(status.error().code) != nullptr)
    return static_cast<CUresult>(api::finishCall(name, status));
  const CUresult code =
      status.error().code == cudaErrorInvalidDeviceFunction ? CUDA_ERROR_INVALID_HANDLE : CUDA_ERROR_INVALID_VALUE;
  return static_cast<CUresult>(api::finishCall(name, Error{code, status.error().message}));
}

}  // namespace vernier::driver
