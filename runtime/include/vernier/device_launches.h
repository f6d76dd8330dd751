/* Kernels cannot launch kernels. Thrust and CUB name these calls even where they do not use them. Part of prelude.h. */
#ifndef __VERNIER_DEVICE_LAUNCHES_H__
#define __VERNIER_DEVICE_LAUNCHES_H__

__VERNIER_DEVICE cudaError_t __vernier_refuse_launch() {
  printf("vernier: error: a kernel cannot launch kernels, or wait for them\n");
  return cudaErrorNotSupported;
}

__VERNIER_DEVICE void* cudaGetParameterBuffer(size_t, size_t) { return __vernier_refuse_launch(), nullptr; }
__VERNIER_DEVICE cudaError_t cudaLaunchDevice(void*, void*, dim3, dim3, unsigned, cudaStream_t) {
  return __vernier_refuse_launch();
}
__VERNIER_DEVICE cudaError_t __cudaDeviceSynchronizeDeprecationAvoidance() { return __vernier_refuse_launch(); }

#endif
