/* Shares OpenGL buffers and textures with kernels, through the driver API. See docs/interop.md. */
#ifndef CUDAGL_H
#define CUDAGL_H

#include <GL/gl.h>

#include "cuda.h"

#ifndef __VERNIER_ALL_VERSIONS
#define cuGLCtxCreate cuGLCtxCreate_v2
#define cuGLGetDevices cuGLGetDevices_v2
#define cuGLMapBufferObject cuGLMapBufferObject_v2
#define cuGLMapBufferObjectAsync cuGLMapBufferObjectAsync_v2
#endif

typedef enum CUGLDeviceList_enum {
  CU_GL_DEVICE_LIST_ALL = 1,
  CU_GL_DEVICE_LIST_CURRENT_FRAME = 2,
  CU_GL_DEVICE_LIST_NEXT_FRAME = 3
} CUGLDeviceList;

typedef enum CUGLmap_flags_enum {
  CU_GL_MAP_RESOURCE_FLAGS_NONE = 0,
  CU_GL_MAP_RESOURCE_FLAGS_READ_ONLY = 1,
  CU_GL_MAP_RESOURCE_FLAGS_WRITE_DISCARD = 2
} CUGLmap_flags;

__VERNIER_DRIVER_API CUresult cuGraphicsGLRegisterBuffer(CUgraphicsResource* resource, GLuint buffer,
                                                         unsigned int flags);
__VERNIER_DRIVER_API CUresult cuGraphicsGLRegisterImage(CUgraphicsResource* resource, GLuint image, GLenum target,
                                                        unsigned int flags);
__VERNIER_DRIVER_API CUresult cuGLGetDevices_v2(unsigned int* count, CUdevice* devices, unsigned int capacity,
                                                CUGLDeviceList list);

/* The older calls */

__VERNIER_DRIVER_API CUresult cuGLInit(void);
__VERNIER_DRIVER_API CUresult cuGLCtxCreate_v2(CUcontext* context, unsigned int flags, CUdevice device);
__VERNIER_DRIVER_API CUresult cuGLRegisterBufferObject(GLuint buffer);
__VERNIER_DRIVER_API CUresult cuGLUnregisterBufferObject(GLuint buffer);
__VERNIER_DRIVER_API CUresult cuGLSetBufferObjectMapFlags(GLuint buffer, unsigned int flags);
__VERNIER_DRIVER_API CUresult cuGLMapBufferObject_v2(CUdeviceptr* pointer, size_t* bytes, GLuint buffer);
__VERNIER_DRIVER_API CUresult cuGLMapBufferObjectAsync_v2(CUdeviceptr* pointer, size_t* bytes, GLuint buffer,
                                                          CUstream stream);
__VERNIER_DRIVER_API CUresult cuGLUnmapBufferObject(GLuint buffer);
__VERNIER_DRIVER_API CUresult cuGLUnmapBufferObjectAsync(GLuint buffer, CUstream stream);

#endif
