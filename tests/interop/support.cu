#include "tests/interop/support.h"

namespace {

__global__ void addToBytes(unsigned char* bytes, size_t count) {
  if (threadInGrid() < count) ++bytes[threadInGrid()];
}

template <unsigned Size>
__global__ void addToTexels(cudaSurfaceObject_t surface, unsigned width) {
  struct alignas(Size) Texel {
    unsigned char bytes[Size];
  };
  if (threadInGrid() >= width) return;
  auto texel = surf3Dread<Texel>(surface, threadInGrid() * Size, blockIdx.y, blockIdx.z);
  for (unsigned char& byte : texel.bytes) ++byte;
  surf3Dwrite(texel, surface, threadInGrid() * Size, blockIdx.y, blockIdx.z);
}

struct Shape {
  explicit Shape(cudaArray_t array) {
    cudaChannelFormatDesc format{};
    EXPECT_CUDA(cudaArrayGetInfo(&format, &extent, nullptr, array));
    extent = {extent.width, std::max<size_t>(extent.height, 1), std::max<size_t>(extent.depth, 1)};
    texelBytes = (format.x + format.y + format.z + format.w) / 8;
  }

  cudaExtent extent{};
  size_t texelBytes = 0;
};

}  // namespace

void incrementBytes(void* memory, size_t count, cudaStream_t stream) {
  addToBytes<<<count / 256 + 1, 256, 0, stream>>>(static_cast<unsigned char*>(memory), count);
}

void incrementTexels(cudaArray_t array) {
  const Shape shape(array);
  cudaResourceDesc description{};
  description.res.array.array = array;
  cudaSurfaceObject_t surface = 0;
  ASSERT_CUDA(cudaCreateSurfaceObject(&surface, &description));
  const auto kernel = std::array{addToTexels<1>, addToTexels<2>, addToTexels<4>, addToTexels<8>, addToTexels<16>}.at(
      __builtin_ctz(shape.texelBytes));
  kernel<<<dim3(shape.extent.width / 32 + 1, shape.extent.height, shape.extent.depth), 32>>>(surface,
                                                                                             shape.extent.width);
  EXPECT_CUDA(cudaDestroySurfaceObject(surface));
}

Bytes readArray(cudaArray_t array) {
  const Shape shape(array);
  const auto [width, height, depth] = shape.extent;
  Bytes texels(shape.texelBytes * width * height * depth);
  cudaMemcpy3DParms copy{};
  copy.srcArray = array;
  copy.dstPtr = make_cudaPitchedPtr(texels.data(), width * shape.texelBytes, width, height);
  copy.extent = shape.extent;
  copy.kind = cudaMemcpyDeviceToHost;
  EXPECT_CUDA(cudaMemcpy3D(&copy));
  return texels;
}
