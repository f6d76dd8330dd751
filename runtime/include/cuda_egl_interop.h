/* Shares EGL images and sync objects with kernels. See docs/interop.md. */
#ifndef __CUDA_EGL_INTEROP_H__
#define __CUDA_EGL_INTEROP_H__

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include "cuda_runtime_api.h"

#define CUDA_EGL_MAX_PLANES 3

typedef enum cudaEglFrameType_enum { cudaEglFrameTypeArray = 0, cudaEglFrameTypePitch = 1 } cudaEglFrameType;

/* A name lists channels from the most significant bits down, so ABGR has red in its first byte. */
typedef enum cudaEglColorFormat_enum {
  cudaEglColorFormatYUV420Planar = 0,
  cudaEglColorFormatYUV420SemiPlanar = 1,
  cudaEglColorFormatYUV422Planar = 2,
  cudaEglColorFormatYUV422SemiPlanar = 3,
  cudaEglColorFormatARGB = 6,
  cudaEglColorFormatRGBA = 7,
  cudaEglColorFormatL = 8,
  cudaEglColorFormatR = 9,
  cudaEglColorFormatYUV444Planar = 10,
  cudaEglColorFormatYUV444SemiPlanar = 11,
  cudaEglColorFormatABGR = 14,
  cudaEglColorFormatBGRA = 15,
  cudaEglColorFormatA = 16,
  cudaEglColorFormatRG = 17,
  cudaEglColorFormatYVU420SemiPlanar = 21,
  cudaEglColorFormatY10V10U10_420SemiPlanar = 23
} cudaEglColorFormat;

typedef struct cudaEglPlaneDesc_st {
  unsigned int width, height, depth, pitch, numChannels;
  struct cudaChannelFormatDesc channelDesc;
  unsigned int reserved[4];
} cudaEglPlaneDesc;

typedef struct cudaEglFrame_st {
  union {
    cudaArray_t pArray[CUDA_EGL_MAX_PLANES];
    struct cudaPitchedPtr pPitch[CUDA_EGL_MAX_PLANES];
  } frame;
  cudaEglPlaneDesc planeDesc[CUDA_EGL_MAX_PLANES];
  unsigned int planeCount;
  cudaEglFrameType frameType;
  cudaEglColorFormat eglColorFormat;
} cudaEglFrame;

__VERNIER_API cudaError_t cudaGraphicsEGLRegisterImage(cudaGraphicsResource_t* resource, EGLImageKHR image,
                                                       unsigned int flags);
__VERNIER_API cudaError_t cudaGraphicsResourceGetMappedEglFrame(cudaEglFrame* frame, cudaGraphicsResource_t resource,
                                                                unsigned int index, unsigned int level);
__VERNIER_API cudaError_t cudaEventCreateFromEGLSync(cudaEvent_t* event, EGLSyncKHR sync, unsigned int flags);

#endif
