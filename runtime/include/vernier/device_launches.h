/* Kernels cannot launch kernels, and the compiler says so if one reaches these calls. Thrust and CUB name them even
 * where they do not use them. Part of prelude.h. */
#ifndef __VERNIER_DEVICE_LAUNCHES_H__
#define __VERNIER_DEVICE_LAUNCHES_H__

extern "C" {
__device__ void* cudaGetParameterBuffer(size_t, size_t);
__device__ cudaError_t cudaLaunchDevice(void*, void*, dim3, dim3, unsigned, cudaStream_t);
__device__ cudaError_t __cudaDeviceSynchronizeDeprecationAvoidance();
}

#endif
