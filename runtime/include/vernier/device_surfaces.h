/* Reads and writes of surface objects. An x coordinate counts bytes. Part of prelude.h. */
#ifndef __VERNIER_DEVICE_SURFACES_H__
#define __VERNIER_DEVICE_SURFACES_H__

extern "C" {
__device__ void __vernier_surface_read(cudaSurfaceObject_t, int __x, int __y, unsigned __mode, void*, unsigned __bytes);
__device__ void __vernier_surface_write(cudaSurfaceObject_t, int __x, int __y, unsigned __mode, const void*,
                                        unsigned __bytes);
}

#define __VERNIER_CHECK_TEXEL(T)                                       \
  static_assert(sizeof(T) <= 16 && (sizeof(T) & (sizeof(T) - 1)) == 0, \
                "a surface access moves 1, 2, 4, 8 or 16 "             \
                "bytes")

template <class T>
__VERNIER_DEVICE void surf2Dread(T* __texel, cudaSurfaceObject_t __surface, int __x, int __y,
                                 cudaSurfaceBoundaryMode __mode = cudaBoundaryModeTrap) {
  __VERNIER_CHECK_TEXEL(T);
  __vernier_surface_read(__surface, __x, __y, __mode, __texel, sizeof(T));
}

template <class T>
__VERNIER_DEVICE T surf2Dread(cudaSurfaceObject_t __surface, int __x, int __y,
                              cudaSurfaceBoundaryMode __mode = cudaBoundaryModeTrap) {
  T __texel;
  surf2Dread(&__texel, __surface, __x, __y, __mode);
  return __texel;
}

template <class T>
__VERNIER_DEVICE void surf2Dwrite(T __texel, cudaSurfaceObject_t __surface, int __x, int __y,
                                  cudaSurfaceBoundaryMode __mode = cudaBoundaryModeTrap) {
  __VERNIER_CHECK_TEXEL(T);
  __vernier_surface_write(__surface, __x, __y, __mode, &__texel, sizeof(T));
}

template <class T>
__VERNIER_DEVICE void surf1Dread(T* __texel, cudaSurfaceObject_t __surface, int __x,
                                 cudaSurfaceBoundaryMode __mode = cudaBoundaryModeTrap) {
  surf2Dread(__texel, __surface, __x, 0, __mode);
}

template <class T>
__VERNIER_DEVICE T surf1Dread(cudaSurfaceObject_t __surface, int __x,
                              cudaSurfaceBoundaryMode __mode = cudaBoundaryModeTrap) {
  return surf2Dread<T>(__surface, __x, 0, __mode);
}

template <class T>
__VERNIER_DEVICE void surf1Dwrite(T __texel, cudaSurfaceObject_t __surface, int __x,
                                  cudaSurfaceBoundaryMode __mode = cudaBoundaryModeTrap) {
  surf2Dwrite(__texel, __surface, __x, 0, __mode);
}

#undef __VERNIER_CHECK_TEXEL

#endif
