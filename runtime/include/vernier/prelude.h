/* nvcc includes this before the first line of every CUDA source file. The order matters: a device overload has to be
 * declared before the standard library declares a constexpr function of the same name. */
#ifndef __VERNIER_PRELUDE_H__
#define __VERNIER_PRELUDE_H__
#pragma clang system_header

#include "../host_defines.h"

#ifndef __CUDACC_RTC__
#include <__clang_cuda_math_forward_declares.h>
#endif

extern "C" {
__device__ void* malloc(__SIZE_TYPE__) __attribute__((nothrow, malloc));
__device__ void free(void*) __attribute__((nothrow));
}

#ifdef __CUDACC_RTC__
#include "freestanding.h"
#else
#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <cmath>
#include <cstdlib>
#include <utility>
#endif

/* For clang's headers. cuda.h has the same. */
#define CUDA_VERSION 12080

#ifdef __CUDACC_RTC_MINIMAL__
#include "../vector_functions.h"
#else
#include "../cuda_runtime.h"
#include "compiler_calls.h"
#endif
#include "built_in_variables.h"

/* NVRTC does not search clang's own folder, but the one above it. */
#ifdef __CUDACC_RTC__
// clang-format off
#define __VERNIER_OF_CLANG(NAME) <include/NAME>
#else
#define __VERNIER_OF_CLANG(NAME) <NAME>
#endif

#include __VERNIER_OF_CLANG(__clang_cuda_libdevice_declares.h)
/* clang's has 32 bits, and turns negative. device_basics.h has CUDA's. */
#define clock __vernier_short_clock
#include __VERNIER_OF_CLANG(__clang_cuda_device_functions.h)
#undef clock
#include __VERNIER_OF_CLANG(__clang_cuda_math.h)
#undef __VERNIER_OF_CLANG
#ifndef __CUDACC_RTC__
#include <__clang_cuda_cmath.h>
#include <__clang_cuda_complex_builtins.h>
#include <new>
#endif
// clang-format on

#define __VERNIER_DEVICE static __device__ __forceinline__

#ifdef __CUDACC_RTC__
#include "freestanding_math.h"
#endif

#include "device_aligned_heap.h"
#include "device_atomics.h"
#include "device_basics.h"
#include "device_integers.h"
#include "device_newer_gpus.h"
#include "device_ordered_atomics.h"
#include "device_overloads.h"
#include "device_warp.h"
#include "gcc_builtins.h"
#include "repairs.h"

#ifndef __CUDACC_RTC_MINIMAL__
#include "device_graphs.h"
#include "device_launches.h"
#include "device_old_names.h"
#include "device_surfaces.h"
#include "device_textures.h"

/* After the fetches that it builds on. */
#include "device_sparse_textures.h"
#endif

#ifndef __CUDACC_RTC__
#include "host_math.h"
#endif

/* Programs test the include guards of the headers that NVIDIA's nvcc brings in. */
#define __COMMON_FUNCTIONS_H__
#define __DEVICE_ATOMIC_FUNCTIONS_H__
#define __DEVICE_FUNCTIONS_H__
#define __DEVICE_LAUNCH_PARAMETERS_H__
#define __MATH_FUNCTIONS_H__

#include "execution_spaces.h"

#ifdef __CUDACC_RTC__
#include "freestanding_macros.h"
#endif

#endif
