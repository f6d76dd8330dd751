/* What the compiler writes into source that clang has refused and NVIDIA's nvcc takes. The same text may serve other
 * types too, in a template or a macro, so each function leaves those as they are. */
#ifndef __VERNIER_REPAIRS_H__
#define __VERNIER_REPAIRS_H__

/* In a template __func__ depends on its parameters, and then so does the whole expression. */
#define __VERNIER_WHEN_INSTANTIATED(...) (__func__, __VA_ARGS__)
#define __VERNIER_NEVER_INSTANTIATED(message, ...) static_assert(false, message);
#define __VERNIER_NOT_ON_HOST(...) __builtin_trap();
/* In this form clang takes whatever it can work out for a constant. */
#define __VERNIER_FOLDED(...) (__builtin_constant_p(__VA_ARGS__) ? (__VA_ARGS__) : (__VA_ARGS__))

/* The plugin has clang read C++20 between these two. */
#define __VERNIER_CXX20_START
#define __VERNIER_CXX20_END

__device__ int __vernier_vprintf(const char*, __builtin_va_list) __asm__("vprintf");
__device__ inline int __vernier_printf(const char* __format, ...) {
  __builtin_va_list __arguments;
  __builtin_va_start(__arguments, __format);
  return __vernier_vprintf(__format, __arguments);
}

template <class T>
__host__ __device__ constexpr decltype(+T()) __vernier_abs(T __x) {
  return __x <= 0 ? 0 - __x : __x;
}
template <class T, class R = decltype(ceil(T()))>
__host__ __device__ constexpr R __vernier_ceil(T __x) {
  return __x > -9e18 && __x < 9e18 ? R(__builtin_copysign((long long)__x + ((long long)__x < __x), __x)) : __x;
}

struct __vernier_launch {
  __host__ __device__ __vernier_launch(dim3 __g, dim3 __b, size_t __bytes = 0, struct CUstream_st* __s = 0)
      : __grid(__g), __block(__b), __shared(__bytes), __stream(__s) {}
  dim3 __grid, __block;
  size_t __shared;
  struct CUstream_st* __stream;
};

/* `a + __vernier_unchecked() + b` is `a + b` with a value where C++ has none, and likewise for the other operators.
 * Integers wrap around, a shift can lose all bits, and reals can be divided by zero. */
template <class T>
struct __vernier_left_operand {
#define __VERNIER_OPERATOR(op, ...)                          \
  template <class U, class R = decltype(T() op U())>         \
  __host__ __device__ constexpr R operator op(U __b) const { \
    return __VA_ARGS__;                                      \
  }
#define __VERNIER_WRAPPED(op) __is_integral(R) ? R(__uint128_t(__a) op __uint128_t(__b)) : __a op __b
  __VERNIER_OPERATOR(+, __VERNIER_WRAPPED(+))
  __VERNIER_OPERATOR(-, __VERNIER_WRAPPED(-))
  __VERNIER_OPERATOR(*, __VERNIER_WRAPPED(*))
  __VERNIER_OPERATOR(<<, __b >= 0 && __uint128_t(__b) >= 8 * sizeof(R) ? 0 : R(__uint128_t(__a) << __b))
  __VERNIER_OPERATOR(>>, __b >= 0 && __uint128_t(__b) >= 8 * sizeof(R) ? -R(__a < 0) : __a >> __b)
  __VERNIER_OPERATOR(/, __is_integral(R) || __b != 0 ? __a / __b
                        : __a == 0 || __a != __a
                            ? R(__builtin_nan(""))
                            : R(__builtin_copysign(__builtin_inf(), __a) * __builtin_copysign(1, __b)))
#undef __VERNIER_WRAPPED
#undef __VERNIER_OPERATOR
  T __a;
};
struct __vernier_unchecked {
#define __VERNIER_OPERATOR(op)                                                                                   \
  template <class T>                                                                                             \
  friend __host__ __device__ constexpr __vernier_left_operand<decltype(+T())> operator op(T __a,                 \
                                                                                          __vernier_unchecked) { \
    return {+__a};                                                                                               \
  }
  __VERNIER_OPERATOR(+)
  __VERNIER_OPERATOR(-)
  __VERNIER_OPERATOR(*)
  __VERNIER_OPERATOR(/)
  __VERNIER_OPERATOR(<<)
  __VERNIER_OPERATOR(>>)
#undef __VERNIER_OPERATOR
};

template <class T>
using __vernier_class = __remove_cvref(T);

template <class T>
__host__ __device__ constexpr T __vernier_address(T __value) {
  return __value;
}
template <class T>
__host__ __device__ __UINTPTR_TYPE__ __vernier_address(T* __pointer) {
  return (__UINTPTR_TYPE__)__pointer;
}

template <class T>
__host__ __device__ T& __vernier_writable(const T& __value) {
  return const_cast<T&>(__value);
}

/* A pointer to void that counts in bytes. Pointer is a reference if it can be assigned to. */
template <class Pointer>
struct __vernier_byte_pointer {
  typedef __remove_cvref(Pointer) __result;
  __host__ __device__ operator __result() const { return __pointer; }
  __host__ __device__ __result operator+(__PTRDIFF_TYPE__ __n) const { return (__result)((char*)__pointer + __n); }
  __host__ __device__ __result operator-(__PTRDIFF_TYPE__ __n) const { return *this + -__n; }
  __host__ __device__ __result& operator+=(__PTRDIFF_TYPE__ __n) const { return __pointer = *this + __n; }
  __host__ __device__ __result& operator-=(__PTRDIFF_TYPE__ __n) const { return __pointer = *this - __n; }
  friend __host__ __device__ __result operator+(__PTRDIFF_TYPE__ __n, __vernier_byte_pointer __p) { return __p + __n; }
  Pointer __pointer;
};
template <class T, class Pointee = __remove_cv(__remove_pointer(__remove_cvref(T)))>
struct __vernier_in_bytes {
  typedef T __type;
};
template <class T>
struct __vernier_in_bytes<T, void> {
  typedef __vernier_byte_pointer<T> __type;
};
template <class T>
__host__ __device__ typename __vernier_in_bytes<T>::__type __vernier_bytes(T&& __value) {
  return {static_cast<T&&>(__value)};
}

/* These initialise an array of variable size, and give a null pointer. */
#define __VERNIER_CLEAR(array, bytes, ...) (__builtin_memset((void*)array, 0, bytes), nullptr)
template <class T, class Value, __SIZE_TYPE__ Count>
__host__
__device__ decltype(nullptr) __vernier_fill(T* __array, __SIZE_TYPE__ __bytes, const Value (&__values)[Count]) {
  __builtin_memset((void*)__array, 0, __bytes);
  for (__SIZE_TYPE__ __i = 0; __i < Count && __i < __bytes / sizeof(T); ++__i) __array[__i] = __values[__i];
  return nullptr;
}

#endif
