/* The built-in variables, for editors and host compilers that read device code. nvcc has its own. */
#ifndef __DEVICE_LAUNCH_PARAMETERS_H__
#define __DEVICE_LAUNCH_PARAMETERS_H__

#include "vector_types.h"

#if !defined(__CUDA__) && !defined(__CUDACC_RTC__)
#ifdef __cplusplus
extern "C" {
#endif
extern const uint3 threadIdx, blockIdx;
extern const dim3 blockDim, gridDim;
extern const int warpSize;
#ifdef __cplusplus
}
#endif
#endif

#endif
