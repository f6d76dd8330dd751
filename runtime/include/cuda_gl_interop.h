/* Shares OpenGL buffers and textures with kernels. See docs/interop.md. */
#ifndef __CUDA_GL_INTEROP_H__
#define __CUDA_GL_INTEROP_H__

#include <GL/gl.h>

#include "cuda_runtime_api.h"

__VERNIER_API cudaError_t cudaGraphicsGLRegisterBuffer(cudaGraphicsResource_t* resource, GLuint buffer,
                                                       unsigned int flags);
__VERNIER_API cudaError_t cudaGraphicsGLRegisterImage(cudaGraphicsResource_t* resource, GLuint image, GLenum target,
                                                      unsigned int flags);
__VERNIER_API cudaError_t cudaGLSetGLDevice(int device);

#endif
