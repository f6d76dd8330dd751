/* make_float4 and its kin. */
#ifndef __VECTOR_FUNCTIONS_H__
#define __VECTOR_FUNCTIONS_H__

#include "vector_types.h"

#define __VERNIER_MAKE_VECTOR(TYPE, PARAMETERS, ...)                  \
  static __inline__ __host__ __device__ TYPE make_##TYPE PARAMETERS { \
    const TYPE __v = {__VA_ARGS__};                                   \
    return __v;                                                       \
  }
#define __VERNIER_MAKE_VECTORS(NAME, T)                    \
  __VERNIER_MAKE_VECTOR(NAME##1, (T x), x)                 \
  __VERNIER_MAKE_VECTOR(NAME##2, (T x, T y), x, y)         \
  __VERNIER_MAKE_VECTOR(NAME##3, (T x, T y, T z), x, y, z) \
  __VERNIER_MAKE_VECTOR(NAME##4, (T x, T y, T z, T w), x, y, z, w)
__VERNIER_FOR_VECTOR_TYPES(__VERNIER_MAKE_VECTORS)
#undef __VERNIER_MAKE_VECTORS
#undef __VERNIER_MAKE_VECTOR

#endif
