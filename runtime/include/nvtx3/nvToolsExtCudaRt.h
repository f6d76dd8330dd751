/* Names for the objects of the runtime API, for a profiler. */
#ifndef NVTOOLSEXT_CUDART_V3
#define NVTOOLSEXT_CUDART_V3

#include "../driver_types.h"
#include "../vernier/nvtx_tool.h"
#include "nvToolsExt.h"

__VERNIER_NVTX_NAMES(RUNTIME, 1, nvtxNameCudaDevice, int)
__VERNIER_NVTX_NAMES(RUNTIME, 3, nvtxNameCudaStream, cudaStream_t)
__VERNIER_NVTX_NAMES(RUNTIME, 5, nvtxNameCudaEvent, cudaEvent_t)

#define nvtxNameCudaDevice nvtxNameCudaDeviceA
#define nvtxNameCudaStream nvtxNameCudaStreamA
#define nvtxNameCudaEvent nvtxNameCudaEventA

#endif
