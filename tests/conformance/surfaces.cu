#include <cstring>

#include "support.h"

namespace {

using testing::ElementsAre;

template <typename T>
class Image {
 public:
  Image(size_t width, size_t height) : width_(width), height_(height) {
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<T>();
    EXPECT_CUDA(cudaMallocArray(&array, &format, width, height, cudaArraySurfaceLoadStore));
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array;
    EXPECT_CUDA(cudaCreateSurfaceObject(&surface, &resource));
  }
  ~Image() {
    EXPECT_CUDA(cudaDestroySurfaceObject(surface));
    EXPECT_CUDA(cudaFreeArray(array));
  }

  void write(const void* texels) const {
    EXPECT_CUDA(cudaMemcpy2DToArray(array, 0, 0, texels, rowBytes(), rowBytes(), height_, cudaMemcpyHostToDevice));
  }
  std::vector<T> read() const {
    std::vector<T> texels(width_ * height_);
    EXPECT_CUDA(
        cudaMemcpy2DFromArray(texels.data(), rowBytes(), array, 0, 0, rowBytes(), height_, cudaMemcpyDeviceToHost));
    return texels;
  }

  cudaArray_t array = nullptr;
  cudaSurfaceObject_t surface = 0;

 private:
  size_t rowBytes() const { return width_ * sizeof(T); }

  size_t width_;
  size_t height_;
};

template <typename T>
__global__ void transpose(cudaSurfaceObject_t from, cudaSurfaceObject_t to, int width) {
  const int x = threadInGrid();
  if (x < width) surf2Dwrite(surf2Dread<T>(from, x * sizeof(T), blockIdx.y), to, blockIdx.y * sizeof(T), x);
}

template <typename T>
class Surfaces : public testing::Test {};
using Texels = testing::Types<unsigned char, short, uchar4, float, float2, uint4>;
TYPED_TEST_SUITE(Surfaces, Texels);

TYPED_TEST(Surfaces, KernelsReadAndWriteEachSizeOfTexel) {
  constexpr int kWidth = 67;
  constexpr int kHeight = 5;
  constexpr int kBytes = sizeof(TypeParam);
  const auto bytes = tabulate(kWidth * kHeight * kBytes, [](int i) { return static_cast<char>(scramble(i) % 64); });
  const Image<TypeParam> from(kWidth, kHeight);
  const Image<TypeParam> to(kHeight, kWidth);
  from.write(bytes.data());
  transpose<TypeParam><<<dim3(2, kHeight), 48>>>(from.surface, to.surface, kWidth);
  const std::vector<TypeParam> texels = to.read();
  const char* transposed = reinterpret_cast<const char*>(texels.data());
  for (int i = 0; i < kWidth * kHeight; ++i) {
    ASSERT_EQ(std::memcmp(transposed + (i % kWidth * kHeight + i / kWidth) * kBytes, &bytes[i * kBytes], kBytes), 0)
        << "texel " << i;
  }
}

__global__ void crossTheEdges(cudaSurfaceObject_t surface, int* out) {
  const int x = 4 * (static_cast<int>(threadIdx.x) - 1);
  out[threadIdx.x] = surf2Dread<int>(surface, x, 7, cudaBoundaryModeClamp);
  out[4 + threadIdx.x] = surf2Dread<int>(surface, x, 1, cudaBoundaryModeZero);
  surf2Dwrite(x, surface, x, 0, cudaBoundaryModeZero);
}

TEST(SurfaceEdges, TheyClampOrGiveZero) {
  const int texels[] = {1, 2, 3, 4};
  const Image<int> image(2, 2);
  image.write(texels);
  const DeviceArray<int> out(8);
  crossTheEdges<<<1, 4>>>(image.surface, out);
  EXPECT_THAT(out.read(), ElementsAre(3, 3, 4, 4, 0, 3, 4, 0));
  EXPECT_THAT(image.read(), ElementsAre(0, 4, 3, 4));
}

void readOutOfBounds() {
  const Image<int> image(2, 2);
  transpose<int><<<1, 3>>>(image.surface, image.surface, 3);
  std::exit(cudaDeviceSynchronize() == cudaErrorIllegalAddress ? 0 : 1);
}

TEST(SurfaceEdges, ByDefaultTheyFault) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(readOutOfBounds(), testing::ExitedWithCode(0), "");
}

TEST(Arrays, CopiesReachRectanglesAndRunsOfBytes) {
  const Image<char> image(4, 3);
  const Image<char> other(2, 2);
  image.write("............");
  other.write("abcd");
  ASSERT_CUDA(cudaMemcpyToArray(image.array, 3, 0, "123456", 6, cudaMemcpyHostToDevice));
  ASSERT_CUDA(cudaMemcpy2DArrayToArray(image.array, 2, 1, other.array, 1, 0, 1, 2));
  EXPECT_THAT(image.read(), testing::ElementsAreArray(std::string("...123b56.d.")));
  EXPECT_FAILS(cudaMemcpy2DToArray(image.array, 3, 0, "xx", 2, 2, 1, cudaMemcpyHostToDevice), cudaErrorInvalidValue);

  cudaChannelFormatDesc format{};
  cudaExtent extent{};
  unsigned flags = 0;
  ASSERT_CUDA(cudaArrayGetInfo(&format, &extent, &flags, image.array));
  EXPECT_THAT((std::vector<size_t>{extent.width, extent.height, extent.depth, flags}),
              ElementsAre(4, 3, 0, cudaArraySurfaceLoadStore));
  EXPECT_EQ(format.x, 8);
}

TEST(Arrays, BadFormatsAndSizesAreRefused) {
  cudaArray_t array = nullptr;
  const cudaChannelFormatDesc threeChannels = cudaCreateChannelDesc(8, 8, 8, 0, cudaChannelFormatKindUnsigned);
  const cudaChannelFormatDesc floats = cudaCreateChannelDesc<float>();
  EXPECT_FAILS(cudaMallocArray(&array, &threeChannels, 4, 4), cudaErrorInvalidChannelDescriptor);
  EXPECT_FAILS(cudaMallocArray(&array, &floats, 1 << 30, 4), cudaErrorInvalidValue);
  EXPECT_EQ(array, nullptr);
}

}  // namespace
