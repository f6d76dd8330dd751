// The driver API counts the width of a copy in bytes, and the runtime API in texels where there is an array.
#pragma once

#include "runtime/driver/twins.h"

namespace vernier::driver {

Result<cudaMemcpy3DParms> runtimeForm(const CUDA_MEMCPY3D& copy);
Result<CUDA_MEMCPY3D> driverForm(const cudaMemcpy3DParms& copy);

}  // namespace vernier::driver
