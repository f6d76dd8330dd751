/* Built-in variables, printf, assert, and the intrinsics that clang's own headers leave out. Part of prelude.h. */
#ifndef __VERNIER_DEVICE_BASICS_H__
#define __VERNIER_DEVICE_BASICS_H__

#define __VERNIER_BUILTIN_CONVERSIONS(TYPE)                               \
  __device__ inline TYPE::operator dim3() const { return dim3(x, y, z); } \
  __device__ inline TYPE::operator uint3() const { return make_uint3(x, y, z); }
__VERNIER_BUILTIN_CONVERSIONS(__cuda_builtin_threadIdx_t)
__VERNIER_BUILTIN_CONVERSIONS(__cuda_builtin_blockIdx_t)
__VERNIER_BUILTIN_CONVERSIONS(__cuda_builtin_blockDim_t)
__VERNIER_BUILTIN_CONVERSIONS(__cuda_builtin_gridDim_t)
#undef __VERNIER_BUILTIN_CONVERSIONS

extern "C" {
__device__ int printf(const char*, ...);
__device__ __attribute__((noreturn)) void __assertfail(const char*, const char*, unsigned, const char*, size_t);

__VERNIER_DEVICE __attribute__((noreturn)) void __assert_fail(const char* __expression, const char* __file,
                                                              unsigned __line, const char* __function) {
  __assertfail(__expression, __file, __line, __function, sizeof(char));
}
}

namespace std {
using ::clock;
using ::memcpy;
using ::memset;
using ::printf;
}  // namespace std

extern "C" __device__ void __vernier_sleep(unsigned __nanoseconds);
__VERNIER_DEVICE void __nanosleep(unsigned __nanoseconds) { __vernier_sleep(__nanoseconds); }

/* Cache hints change no result, so each is a plain access. */
#define __VERNIER_LOAD(NAME)              \
  template <class T>                      \
  __VERNIER_DEVICE T NAME(const T* __p) { \
    return *__p;                          \
  }
__VERNIER_LOAD(__ldg)
__VERNIER_LOAD(__ldca)
__VERNIER_LOAD(__ldcs)
#undef __VERNIER_LOAD

__VERNIER_DEVICE unsigned long long __vernier_join(unsigned __low, unsigned __high) {
  return (unsigned long long)__high << 32 | __low;
}
__VERNIER_DEVICE unsigned __funnelshift_l(unsigned __low, unsigned __high, unsigned __shift) {
  return __vernier_join(__low, __high) << (__shift & 31) >> 32;
}
__VERNIER_DEVICE unsigned __funnelshift_lc(unsigned __low, unsigned __high, unsigned __shift) {
  return __shift >= 32 ? __low : __funnelshift_l(__low, __high, __shift);
}
__VERNIER_DEVICE unsigned __funnelshift_r(unsigned __low, unsigned __high, unsigned __shift) {
  return __vernier_join(__low, __high) >> (__shift & 31);
}
__VERNIER_DEVICE unsigned __funnelshift_rc(unsigned __low, unsigned __high, unsigned __shift) {
  return __shift >= 32 ? __high : __funnelshift_r(__low, __high, __shift);
}

__VERNIER_DEVICE int __dp4a(int __a, int __b, int __sum) {
  unsigned __total = __sum;
  for (int __shift = 0; __shift < 32; __shift += 8)
    __total += (signed char)(__a >> __shift) * (signed char)(__b >> __shift);
  return __total;
}
__VERNIER_DEVICE unsigned __dp4a(unsigned __a, unsigned __b, unsigned __sum) {
  for (int __shift = 0; __shift < 32; __shift += 8) __sum += (__a >> __shift & 0xff) * (__b >> __shift & 0xff);
  return __sum;
}

#endif
