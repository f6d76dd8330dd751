/* Complex numbers for C and for kernels. */
#ifndef CU_COMPLEX_H_
#define CU_COMPLEX_H_

#ifndef __CUDACC_RTC__
#include <math.h>
#endif

#include "vector_functions.h"

typedef float2 cuFloatComplex;
typedef float2 cuComplex;
typedef double2 cuDoubleComplex;

#define __VERNIER_FN static __inline__ __host__ __device__
#define __VERNIER_COMPLEX(C, T, F)                                                                      \
  __VERNIER_FN C make_##C(T re, T im) { return make_##T##2(re, im); }                                   \
  __VERNIER_FN T cuCreal##F(C a) { return a.x; }                                                        \
  __VERNIER_FN T cuCimag##F(C a) { return a.y; }                                                        \
  __VERNIER_FN T cuCabs##F(C a) { return hypot##F(a.x, a.y); }                                          \
  __VERNIER_FN C cuConj##F(C a) { return make_##C(a.x, -a.y); }                                         \
  __VERNIER_FN C cuCadd##F(C a, C b) { return make_##C(a.x + b.x, a.y + b.y); }                         \
  __VERNIER_FN C cuCsub##F(C a, C b) { return make_##C(a.x - b.x, a.y - b.y); }                         \
  __VERNIER_FN C cuCmul##F(C a, C b) { return make_##C(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); } \
  __VERNIER_FN C cuCfma##F(C a, C b, C c) { return cuCadd##F(cuCmul##F(a, b), c); }                     \
  __VERNIER_FN C cuCdiv##F(C a, C b) {                                                                  \
    const T length = cuCabs##F(b);                                                                      \
    const C turned = cuCmul##F(a, make_##C(b.x / length, -b.y / length));                               \
    return make_##C(turned.x / length, turned.y / length);                                              \
  }
__VERNIER_COMPLEX(cuFloatComplex, float, f)
__VERNIER_COMPLEX(cuDoubleComplex, double, )

__VERNIER_FN cuComplex make_cuComplex(float re, float im) { return make_cuFloatComplex(re, im); }
__VERNIER_FN cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex a) { return make_cuDoubleComplex(a.x, a.y); }
__VERNIER_FN cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex a) {
  return make_cuFloatComplex((float)a.x, (float)a.y);
}
#undef __VERNIER_COMPLEX
#undef __VERNIER_FN

#endif
