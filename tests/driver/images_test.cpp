#include "tests/driver/support.h"

namespace {

class Images : public DriverTest {
 protected:
  static CUDA_RESOURCE_DESC resourceOf(CUarray array) {
    CUDA_RESOURCE_DESC resource{};
    resource.res.array.hArray = array;
    return resource;
  }
};

TEST_F(Images, SmallIntegersAreReadAsFractions) {
  CUarray array = nullptr;
  const CUDA_ARRAY_DESCRIPTOR shape{2, 2, CU_AD_FORMAT_UNSIGNED_INT8, 1};
  EXPECT_DRIVER(cuArrayCreate(&array, &shape));
  const std::array<unsigned char, 4> texels{0, 0, 51, 255};
  auto copy = zeroed<CUDA_MEMCPY2D>();
  copy.srcMemoryType = CU_MEMORYTYPE_HOST;
  copy.srcHost = texels.data();
  copy.dstMemoryType = CU_MEMORYTYPE_ARRAY;
  copy.dstArray = array;
  copy.WidthInBytes = copy.Height = 2;
  EXPECT_DRIVER(cuMemcpy2D(&copy));

  const CUDA_RESOURCE_DESC resource = resourceOf(array);
  CUDA_TEXTURE_DESC sampling{};
  CUtexObject texture = 0;
  EXPECT_DRIVER(cuTexObjectCreate(&texture, &resource, &sampling, nullptr));
  for (const char* form : {".fatbin", ".ptx"}) {
    const CUdeviceptr out = upload<float>({0, 0});
    EXPECT_DRIVER(launch(find(loadKernels(form), "sample"), 2, texture, out));
    EXPECT_THAT(download<float>(out, 2), ElementsAre(testing::FloatEq(0.2F), 1)) << form;
  }

  sampling.flags = CU_TRSF_READ_AS_INTEGER | CU_TRSF_NORMALIZED_COORDINATES;
  EXPECT_DRIVER(cuTexObjectCreate(&texture, &resource, &sampling, nullptr));
  CUDA_TEXTURE_DESC told{};
  EXPECT_DRIVER(cuTexObjectGetTextureDesc(&told, texture));
  EXPECT_EQ(told.flags, sampling.flags);
}

TEST_F(Images, CompressedBlocksAreCopiedInBytesAndRowsOfBlocks) {
  CUarray array = nullptr;
  CUDA_ARRAY_DESCRIPTOR shape{8, 8, CU_AD_FORMAT_BC4_UNORM, 1};
  EXPECT_DRIVER(cuArrayCreate(&array, &shape));
  shape = zeroed<CUDA_ARRAY_DESCRIPTOR>();
  EXPECT_DRIVER(cuArrayGetDescriptor(&shape, array));
  EXPECT_THAT(shape, testing::FieldsAre(8, 8, CU_AD_FORMAT_BC4_UNORM, 1));
  // In the first, all texels are of the first endpoint.
  std::array<uint64_t, 4> blocks{51, 2, 3, 4};
  auto copy = zeroed<CUDA_MEMCPY2D>();
  copy.srcMemoryType = CU_MEMORYTYPE_HOST;
  copy.srcHost = blocks.data();
  copy.dstMemoryType = CU_MEMORYTYPE_ARRAY;
  copy.dstArray = array;
  copy.WidthInBytes = 16;
  copy.Height = 2;
  EXPECT_DRIVER(cuMemcpy2D(&copy));
  copy.dstY = 1;
  EXPECT_REFUSED(cuMemcpy2D(&copy), CUDA_ERROR_INVALID_VALUE, "2 rows of 16 bytes");
  EXPECT_DRIVER(cuMemcpyAtoH(blocks.data(), array, 8, 8));
  EXPECT_EQ(blocks[0], 2);

  const CUDA_RESOURCE_DESC resource = resourceOf(array);
  const CUDA_TEXTURE_DESC sampling{};
  CUtexObject texture = 0;
  EXPECT_DRIVER(cuTexObjectCreate(&texture, &resource, &sampling, nullptr));
  const CUdeviceptr out = upload<float>({0, 0});
  EXPECT_DRIVER(launch(find(loadKernels(), "sample"), 2, texture, out));
  EXPECT_THAT(download<float>(out, 2), testing::Each(testing::FloatEq(0.2F)));
}

TEST_F(Images, Nv12HasPlanesAndOtherVideoFormatsAreRefusedByName) {
  CUarray frame = nullptr;
  CUarray chroma = nullptr;
  CUDA_ARRAY_DESCRIPTOR shape{6, 4, CU_AD_FORMAT_NV12, 3};
  EXPECT_DRIVER(cuArrayCreate(&frame, &shape));
  EXPECT_DRIVER(cuArrayGetPlane(&chroma, frame, 1));
  EXPECT_DRIVER(cuArrayGetDescriptor(&shape, chroma));
  EXPECT_THAT(shape, testing::FieldsAre(3, 2, CU_AD_FORMAT_UNSIGNED_INT8, 2));
  const CUDA_RESOURCE_DESC resource = resourceOf(frame);
  CUsurfObject surface = 0;
  EXPECT_REFUSED(cuSurfObjectCreate(&surface, &resource), CUDA_ERROR_INVALID_VALUE, "cudaChannelFormatKindNV12");
  shape.Format = CU_AD_FORMAT_Y216;
  EXPECT_REFUSED(cuArrayCreate(&frame, &shape), CUDA_ERROR_NOT_SUPPORTED, "CU_AD_FORMAT_Y216");
}

TEST_F(Images, ASurfaceIsWrittenAndCopiedOutInBytes) {
  CUarray array = nullptr;
  const CUDA_ARRAY3D_DESCRIPTOR shape{3, 2, 0, CU_AD_FORMAT_UNSIGNED_INT32, 1, CUDA_ARRAY3D_SURFACE_LDST};
  EXPECT_DRIVER(cuArray3DCreate(&array, &shape));
  const CUDA_RESOURCE_DESC resource = resourceOf(array);
  CUsurfObject surface = 0;
  EXPECT_DRIVER(cuSurfObjectCreate(&surface, &resource));
  EXPECT_DRIVER(launch(find(loadKernels(), "paint"), 3, surface));
  std::array<int, 2> texels{};
  auto copy = zeroed<CUDA_MEMCPY2D>();
  copy.srcMemoryType = CU_MEMORYTYPE_ARRAY;
  copy.srcArray = array;
  copy.srcXInBytes = 4;
  copy.srcY = copy.Height = 1;
  copy.dstMemoryType = CU_MEMORYTYPE_HOST;
  copy.dstHost = texels.data();
  copy.WidthInBytes = 8;
  EXPECT_DRIVER(cuMemcpy2D(&copy));
  EXPECT_THAT(texels, ElementsAre(11, 12));
  copy.WidthInBytes = 6;
  EXPECT_REFUSED(cuMemcpy2D(&copy), CUDA_ERROR_INVALID_VALUE, "a width of 6 bytes");
}

TEST_F(Images, ALevelHasItsOwnShape) {
  CUmipmappedArray whole = nullptr;
  CUarray level = nullptr;
  CUDA_ARRAY3D_DESCRIPTOR shape{8, 0, 0, CU_AD_FORMAT_HALF, 2, 0};
  EXPECT_DRIVER(cuMipmappedArrayCreate(&whole, &shape, 3));
  EXPECT_DRIVER(cuMipmappedArrayGetLevel(&level, whole, 1));
  auto told = zeroed<CUDA_ARRAY_DESCRIPTOR>();
  EXPECT_DRIVER(cuArrayGetDescriptor(&told, level));
  EXPECT_EQ(std::tuple(told.Width, told.Format, told.NumChannels), std::tuple(size_t{4}, CU_AD_FORMAT_HALF, 2U));
  const CUdeviceptr words = upload<int>({5, 6});
  EXPECT_DRIVER(cuMemcpyDtoA(level, 8, words, 8));
  int last = 0;
  EXPECT_DRIVER(cuMemcpyAtoH(&last, level, 12, 4));
  EXPECT_EQ(last, 6);
  shape.NumChannels = 3;
  EXPECT_REFUSED(cuArray3DCreate(&level, &shape), CUDA_ERROR_INVALID_VALUE, "3 channels");
}

}  // namespace
