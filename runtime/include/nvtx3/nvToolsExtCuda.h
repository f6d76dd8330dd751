/* Names for the objects of the driver API, for a profiler. */
#ifndef NVTOOLSEXT_CUDA_V3
#define NVTOOLSEXT_CUDA_V3

#include "../cuda.h"
#include "../vernier/nvtx_tool.h"
#include "nvToolsExt.h"

__VERNIER_NVTX_NAMES(DRIVER, 1, nvtxNameCuDevice, CUdevice)
__VERNIER_NVTX_NAMES(DRIVER, 3, nvtxNameCuContext, CUcontext)
__VERNIER_NVTX_NAMES(DRIVER, 5, nvtxNameCuStream, CUstream)
__VERNIER_NVTX_NAMES(DRIVER, 7, nvtxNameCuEvent, CUevent)

#define nvtxNameCuDevice nvtxNameCuDeviceA
#define nvtxNameCuContext nvtxNameCuContextA
#define nvtxNameCuStream nvtxNameCuStreamA
#define nvtxNameCuEvent nvtxNameCuEventA

#endif
