/* The end of prelude.h for NVRTC. From here on the macros are those of a compiler that has no host. */
#ifndef __VERNIER_FREESTANDING_MACROS_H__
#define __VERNIER_FREESTANDING_MACROS_H__

#pragma vernier_forget_host
/* The plugin has given these other values than clang did. */
#undef __GNUC__
#undef __GNUG__
#undef __GNUC_PATCHLEVEL__

#undef __NVCC__
#undef __CUDACC_EXTENDED_LAMBDA__
#undef __CUDACC_RELAXED_CONSTEXPR__
#undef CUDA_DOUBLE_MATH_FUNCTIONS
#undef CUDA_VERSION

#define __CUDACC_DEVICE_ATOMIC_BUILTINS__ 1
#define __CUDACC_RTC_BUILTIN_VECTOR_TYPES__ 1
#define __CUDA_MINIMUM_ARCH__ __CUDA_ARCH__
#define __THROW

/* Packages bring NVIDIA's cuda_fp16.h and cuda_bf16.h along. Without these two macros, those leave the bodies of their
 * functions to NVIDIA's NVRTC. They also expect NV_IF_TARGET to be built in. */
#define __FORCE_INCLUDE_CUDA_FP16_HPP_FROM_FP16_H__
#define __FORCE_INCLUDE_CUDA_BF16_HPP_FROM_BF16_H__
#if __has_include(<nv/target>)
#include <nv/target>
#endif

#endif
