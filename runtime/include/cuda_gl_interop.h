/* Shares OpenGL buffers and textures with kernels. See docs/interop.md. */
#ifndef __CUDA_GL_INTEROP_H__
#define __CUDA_GL_INTEROP_H__

#include <GL/gl.h>

#include "cuda_runtime_api.h"

enum cudaGLDeviceList { cudaGLDeviceListAll = 1, cudaGLDeviceListCurrentFrame = 2, cudaGLDeviceListNextFrame = 3 };

enum cudaGLMapFlags { cudaGLMapFlagsNone = 0, cudaGLMapFlagsReadOnly = 1, cudaGLMapFlagsWriteDiscard = 2 };

__VERNIER_API cudaError_t cudaGraphicsGLRegisterBuffer(cudaGraphicsResource_t* resource, GLuint buffer,
                                                       unsigned int flags);
__VERNIER_API cudaError_t cudaGraphicsGLRegisterImage(cudaGraphicsResource_t* resource, GLuint image, GLenum target,
                                                      unsigned int flags);
__VERNIER_API cudaError_t cudaGLGetDevices(unsigned int* count, int* devices, unsigned int capacity,
                                           enum cudaGLDeviceList list);

/* The older calls */

__VERNIER_API cudaError_t cudaGLSetGLDevice(int device);
__VERNIER_API cudaError_t cudaGLRegisterBufferObject(GLuint buffer);
__VERNIER_API cudaError_t cudaGLUnregisterBufferObject(GLuint buffer);
__VERNIER_API cudaError_t cudaGLSetBufferObjectMapFlags(GLuint buffer, unsigned int flags);
__VERNIER_API cudaError_t cudaGLMapBufferObject(void** pointer, GLuint buffer);
__VERNIER_API cudaError_t cudaGLMapBufferObjectAsync(void** pointer, GLuint buffer, cudaStream_t stream);
__VERNIER_API cudaError_t cudaGLUnmapBufferObject(GLuint buffer);
__VERNIER_API cudaError_t cudaGLUnmapBufferObjectAsync(GLuint buffer, cudaStream_t stream);

#endif
