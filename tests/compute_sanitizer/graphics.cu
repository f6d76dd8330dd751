// More cases for memcheck. The comments are as in memcheck.cu.

#define GL_GLEXT_PROTOTYPES
#include <cuda_gl_interop.h>

#include "tests/compute_sanitizer/support.h"
#include "tests/interop/headless_context.h"

namespace {

__global__ void fill(int* out) {
  // unmappedBuffer: Invalid __global__ write * a graphics resource that is not mapped
  out[threadIdx.x] = 1;
}

CASE(unmappedBuffer) {
  GLuint buffer = 0;
  glCreateBuffers(1, &buffer);
  glNamedBufferData(buffer, 128, nullptr, GL_DYNAMIC_DRAW);
  cudaGraphicsResource_t resource = nullptr;
  cudaGraphicsGLRegisterBuffer(&resource, buffer, 0);
  void* pointer = nullptr;
  size_t bytes = 0;
  for (int frame = 0; frame < 2; ++frame) {
    cudaGraphicsMapResources(1, &resource);
    cudaGraphicsResourceGetMappedPointer(&pointer, &bytes, resource);
    cudaMemset(pointer, 0, bytes);
    cudaGraphicsUnmapResources(1, &resource);
  }
  fill<<<1, 32>>>(static_cast<int*>(pointer));
}

__global__ void paint(cudaSurfaceObject_t surface) { surf2Dwrite(1.0F, surface, 0, 0); }

CASE(unmappedTexture) {
  GLuint texture = 0;
  glCreateTextures(GL_TEXTURE_2D, 1, &texture);
  glTextureStorage2D(texture, 1, GL_R32F, 8, 8);
  cudaGraphicsResource_t resource = nullptr;
  cudaGraphicsGLRegisterImage(&resource, texture, GL_TEXTURE_2D, cudaGraphicsRegisterFlagsSurfaceLoadStore);
  cudaGraphicsMapResources(1, &resource);
  cudaResourceDesc description{};
  cudaGraphicsSubResourceGetMappedArray(&description.res.array.array, resource, 0, 0);
  cudaSurfaceObject_t surface = 0;
  cudaCreateSurfaceObject(&surface, &description);
  paint<<<1, 1>>>(surface);
  cudaGraphicsUnmapResources(1, &resource);
  void* arguments[]{&surface};
  // unmappedTexture: Invalid use of a graphics resource that is not mapped
  cudaLaunchKernel(paint, 1, 1, arguments);
}

}  // namespace

int main(int argc, char** argv) { return makeHeadlessContext() ? runCases(argc, argv) : 2; }
