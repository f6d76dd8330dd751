/* With no profiler attached these do nothing, as in CUDA. */
#ifndef __VERNIER_CUDA_PROFILER_API_H__
#define __VERNIER_CUDA_PROFILER_API_H__

#include "cuda_runtime_api.h"

/* Profiling */
__VERNIER_API cudaError_t cudaProfilerStart(void);
__VERNIER_API cudaError_t cudaProfilerStop(void);

#endif
