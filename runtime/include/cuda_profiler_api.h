/* These bound what `scaleenv --trace` and `--profile` record. */
#ifndef __CUDA_PROFILER_API_H__
#define __CUDA_PROFILER_API_H__

#include "cuda_runtime_api.h"

#include "vernier/calls/cuda_profiler_api.h"

#endif
