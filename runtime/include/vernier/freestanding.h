/* NVRTC has no standard headers, and its programs define names such as int64_t and std::is_same themselves. This is the
 * little that takes the place of those headers. Part of prelude.h. */
#ifndef __VERNIER_FREESTANDING_H__
#define __VERNIER_FREESTANDING_H__

typedef __SIZE_TYPE__ size_t;
typedef __PTRDIFF_TYPE__ ptrdiff_t;
typedef long clock_t;
typedef __builtin_va_list va_list;

#define NULL 0
#define va_start __builtin_va_start
#define va_arg __builtin_va_arg
#define va_copy __builtin_va_copy
#define va_end __builtin_va_end

/* For clang's math header alone. freestanding_math.h takes them back. */
#define INT_MAX __INT_MAX__
#define INT_MIN (-__INT_MAX__ - 1)
#define HUGE_VAL __builtin_huge_val()
#define HUGE_VALF __builtin_huge_valf()

#define assert(...) ((__VA_ARGS__) ? (void)0 : __assert_fail(#__VA_ARGS__, __FILE__, __LINE__, __PRETTY_FUNCTION__))

__device__ inline void* operator new(size_t __bytes) { return malloc(__bytes != 0 ? __bytes : 1); }
__device__ inline void* operator new[](size_t __bytes) { return operator new(__bytes); }
__device__ inline void* operator new(size_t, void* __place) noexcept { return __place; }
__device__ inline void* operator new[](size_t, void* __place) noexcept { return __place; }
__device__ inline void operator delete(void* __p) noexcept { free(__p); }
__device__ inline void operator delete[](void* __p) noexcept { free(__p); }
__device__ inline void operator delete(void* __p, size_t) noexcept { free(__p); }
__device__ inline void operator delete[](void* __p, size_t) noexcept { free(__p); }

namespace std {
using ::ptrdiff_t;
using ::size_t;

#ifdef __cpp_aligned_new
enum class align_val_t : size_t {};
#endif

#ifndef __VERNIER_NO_MOVE_FORWARD__
template <class T>
struct __vernier_unreferenced {
  typedef T __type;
};
template <class T>
struct __vernier_unreferenced<T&> {
  typedef T __type;
};
template <class T>
struct __vernier_unreferenced<T&&> {
  typedef T __type;
};

template <class T>
constexpr typename __vernier_unreferenced<T>::__type&& move(T&& __value) noexcept {
  return static_cast<typename __vernier_unreferenced<T>::__type&&>(__value);
}

template <class T>
constexpr T&& forward(typename __vernier_unreferenced<T>::__type& __value) noexcept {
  return static_cast<T&&>(__value);
}

template <class T>
constexpr T&& forward(typename __vernier_unreferenced<T>::__type&& __value) noexcept {
  return static_cast<T&&>(__value);
}
#endif

#ifndef __VERNIER_NO_INITIALIZER_LIST__
template <class T>
class initializer_list {
 public:
  typedef T value_type;
  typedef const T* iterator;
  typedef const T* const_iterator;

  constexpr initializer_list() noexcept : __first(nullptr), __count(0) {}
  constexpr size_t size() const noexcept { return __count; }
  constexpr const T* begin() const noexcept { return __first; }
  constexpr const T* end() const noexcept { return __first + __count; }

 private:
  const T* __first;
  size_t __count;
};
#endif
}  // namespace std

#endif
