/* The atomic functions. All are relaxed, as in CUDA. Part of prelude.h. */
#ifndef __VERNIER_DEVICE_ATOMICS_H__
#define __VERNIER_DEVICE_ATOMICS_H__

/* clang drops an atomic's scope on this target, so the scope travels as an annotation of the function. */
#define __VERNIER_SCOPED(SCOPE) static __device__ inline __attribute__((annotate("vernier.scope." #SCOPE)))

#define __VERNIER_ATOMIC_SCOPES(NAME, T, PARAMETERS, ...)                                                     \
  __VERNIER_SCOPED(device) T NAME PARAMETERS{__VA_ARGS__} __VERNIER_SCOPED(block) T NAME##_block PARAMETERS { \
    __VA_ARGS__                                                                                               \
  }                                                                                                           \
  static __device__ inline T NAME##_system PARAMETERS { __VA_ARGS__ }
#define __VERNIER_ATOMIC(NAME, OPERATION, T) \
  __VERNIER_ATOMIC_SCOPES(NAME, T, (T * __p, T __v), return __atomic_fetch_##OPERATION(__p, __v, __ATOMIC_RELAXED);)
#define __VERNIER_ATOMIC_EXCHANGE(T)                                \
  __VERNIER_ATOMIC_SCOPES(atomicExch, T, (T * __p, T __v), T __old; \
                          __atomic_exchange(__p, &__v, &__old, __ATOMIC_RELAXED); return __old;)
#define __VERNIER_ATOMIC_CAS(T)                                                                                     \
  __VERNIER_ATOMIC_SCOPES(atomicCAS, T, (T * __p, T __old, T __v),                                                  \
                          __atomic_compare_exchange_n(__p, &__old, __v, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED); \
                          return __old;)
#define __VERNIER_ATOMIC_INTEGER(T)   \
  __VERNIER_ATOMIC(atomicMin, min, T) \
  __VERNIER_ATOMIC(atomicMax, max, T) \
  __VERNIER_ATOMIC(atomicAnd, and, T) \
  __VERNIER_ATOMIC(atomicOr, or, T)   \
  __VERNIER_ATOMIC(atomicXor, xor, T)

__VERNIER_ATOMIC_INTEGER(int)
__VERNIER_ATOMIC_INTEGER(unsigned)
__VERNIER_ATOMIC_INTEGER(long long)
__VERNIER_ATOMIC_INTEGER(unsigned long long)
__VERNIER_ATOMIC(atomicAdd, add, int)
__VERNIER_ATOMIC(atomicAdd, add, unsigned)
__VERNIER_ATOMIC(atomicAdd, add, unsigned long long)
__VERNIER_ATOMIC(atomicAdd, add, float)
__VERNIER_ATOMIC(atomicAdd, add, double)
__VERNIER_ATOMIC(atomicSub, sub, int)
__VERNIER_ATOMIC(atomicSub, sub, unsigned)
__VERNIER_ATOMIC(atomicInc, uinc, unsigned)
__VERNIER_ATOMIC(atomicDec, udec, unsigned)
__VERNIER_ATOMIC_EXCHANGE(int)
__VERNIER_ATOMIC_EXCHANGE(unsigned)
__VERNIER_ATOMIC_EXCHANGE(unsigned long long)
__VERNIER_ATOMIC_EXCHANGE(float)
__VERNIER_ATOMIC_CAS(int)
__VERNIER_ATOMIC_CAS(unsigned)
__VERNIER_ATOMIC_CAS(unsigned long long)
__VERNIER_ATOMIC_CAS(unsigned short)

#undef __VERNIER_ATOMIC_INTEGER
#undef __VERNIER_ATOMIC_CAS
#undef __VERNIER_ATOMIC_EXCHANGE
#undef __VERNIER_ATOMIC
#undef __VERNIER_ATOMIC_SCOPES
#undef __VERNIER_SCOPED

#endif
