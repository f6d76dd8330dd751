/* Allocation from the device's heap with more than its usual alignment. Part of prelude.h. */
#ifndef __VERNIER_DEVICE_ALIGNED_HEAP_H__
#define __VERNIER_DEVICE_ALIGNED_HEAP_H__

extern "C" __device__ void* __nv_aligned_device_malloc(size_t __bytes, size_t __alignment);

#ifdef __cpp_aligned_new
#define __VERNIER_ALIGNED(BRACKETS)                                                                    \
  __device__ inline void* operator new BRACKETS(size_t __bytes, std::align_val_t __alignment) {        \
    return __nv_aligned_device_malloc(__bytes, (size_t)__alignment);                                   \
  }                                                                                                    \
  __device__ inline void operator delete BRACKETS(void* __p, std::align_val_t) noexcept { free(__p); } \
  __device__ inline void operator delete BRACKETS(void* __p, size_t, std::align_val_t) noexcept { free(__p); }
__VERNIER_ALIGNED()
__VERNIER_ALIGNED([])
#undef __VERNIER_ALIGNED
#endif

#endif
