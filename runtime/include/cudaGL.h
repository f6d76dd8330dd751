/* Shares OpenGL buffers and textures with kernels, through the driver API. See docs/interop.md. */
#ifndef CUDAGL_H
#define CUDAGL_H

#include <GL/gl.h>

#include "cuda.h"

#ifndef __VERNIER_ALL_VERSIONS
#define cuGLGetDevices cuGLGetDevices_v2
#endif

typedef enum CUGLDeviceList_enum {
  CU_GL_DEVICE_LIST_ALL = 1,
  CU_GL_DEVICE_LIST_CURRENT_FRAME = 2,
  CU_GL_DEVICE_LIST_NEXT_FRAME = 3
} CUGLDeviceList;

__VERNIER_DRIVER_API CUresult cuGraphicsGLRegisterBuffer(CUgraphicsResource* resource, GLuint buffer,
                                                         unsigned int flags);
__VERNIER_DRIVER_API CUresult cuGraphicsGLRegisterImage(CUgraphicsResource* resource, GLuint image, GLenum target,
                                                        unsigned int flags);
__VERNIER_DRIVER_API CUresult cuGLGetDevices_v2(unsigned int* count, CUdevice* devices, unsigned int capacity,
                                                CUGLDeviceList list);

#endif
