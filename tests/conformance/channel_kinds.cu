// The normalised, block-compressed and NV12 kinds of channel.

#include "support.h"

namespace {

using testing::ElementsAre;
using testing::FloatNear;

static_assert(cudaChannelFormatKindNV12 == 4 && cudaChannelFormatKindUnsignedNormalized8X1 == 5);
static_assert(cudaChannelFormatKindSignedNormalized16X4 == 16 && cudaChannelFormatKindUnsignedBlockCompressed1 == 17);
static_assert(cudaChannelFormatKindUnsignedBlockCompressed7SRGB == 30);

__global__ void sampleAt(cudaTextureObject_t texture, float x, float y, int layer, float level, float4* result) {
  *result = tex2DLayeredLod<float4>(texture, x, y, layer, level);
}

__global__ void sampleFlatAt(cudaTextureObject_t texture, float x, float y, float4* result) {
  *result = tex2D<float4>(texture, x, y);
}

auto is(float red, float green, float blue, float alpha) {
  return ElementsAre(FloatNear(red, 2e-5F), FloatNear(green, 2e-5F), FloatNear(blue, 2e-5F), FloatNear(alpha, 2e-5F));
}

/// A block of BC1 that is all of one colour, given in 5, 6 and 5 bits.
uint2 blockOf(unsigned colour) { return make_uint2(colour, 0); }
constexpr unsigned kRed = 0xf800;
constexpr unsigned kGreen = 0x07e0;
constexpr unsigned kBlue = 0x001f;

class ChannelKinds : public testing::Test {
 protected:
  ChannelKinds() { sampling.readMode = cudaReadModeNormalizedFloat; }

  void TearDown() override { release(); }

  void release() {
    EXPECT_CUDA(resource.resType == cudaResourceTypeArray ? cudaFreeArray(array())
                                                          : cudaFreeMipmappedArray(resource.res.mipmap.mipmap));
    resource = {};
  }

  template <typename Stored>
  void makeArray(cudaChannelFormatDesc format, size_t width, size_t height, const std::vector<Stored>& contents,
                 size_t rows = 1) {
    release();
    const size_t rowBytes = contents.size() / rows * sizeof(Stored);
    ASSERT_CUDA(cudaMallocArray(&resource.res.array.array, &format, width, height));
    ASSERT_CUDA(cudaMemcpy2DToArray(array(), 0, 0, contents.data(), rowBytes, rowBytes, rows, cudaMemcpyHostToDevice));
  }

  std::vector<float> at(float x, float y, const cudaResourceViewDesc* view = nullptr, int layer = 0,
                        float level = 0) const {
    cudaTextureObject_t texture = 0;
    EXPECT_CUDA(cudaCreateTextureObject(&texture, &resource, &sampling, view));
    const DeviceArray<float> result(4);
    auto* texel = reinterpret_cast<float4*>(result.data());
    if (resource.resType == cudaResourceTypeArray) {
      sampleFlatAt<<<1, 1>>>(texture, x, y, texel);
    } else {
      sampleAt<<<1, 1>>>(texture, x, y, layer, level, texel);
    }
    std::vector<float> channels = result.read();
    EXPECT_CUDA(cudaDestroyTextureObject(texture));
    return channels;
  }

  cudaArray_t array() const { return resource.res.array.array; }

  const cudaChannelFormatDesc bc1 = cudaCreateChannelDesc<cudaChannelFormatKindUnsignedBlockCompressed1>();
  cudaResourceDesc resource{};
  cudaTextureDesc sampling{};
};

TEST_F(ChannelKinds, NormalisedKindsAreReadAsFractions) {
  makeArray<uchar4>(cudaCreateChannelDesc<cudaChannelFormatKindUnsignedNormalized8X4>(), 1, 1, {{51, 0, 102, 255}});
  EXPECT_THAT(at(0, 0), is(0.2F, 0, 0.4F, 1));
  makeArray<short2>(cudaCreateChannelDesc<cudaChannelFormatKindSignedNormalized16X2>(), 1, 1, {{-32768, 32767}});
  EXPECT_THAT(at(0, 0), is(-1, 1, 0, 0));
  cudaChannelFormatDesc format{};
  ASSERT_CUDA(cudaGetChannelDesc(&format, array()));
  EXPECT_EQ(format.f, cudaChannelFormatKindSignedNormalized16X2);
}

TEST_F(ChannelKinds, TenBitChannelsAreFiltered) {
  makeArray<unsigned>(cudaCreateChannelDesc<cudaChannelFormatKindUnsignedNormalized1010102>(), 2, 1,
                      {1023 | 341 << 10 | 1U << 30, 1023 << 20 | 3U << 30});
  sampling.addressMode[0] = sampling.addressMode[1] = cudaAddressModeClamp;
  EXPECT_THAT(at(0, 0), is(1, 1 / 3.0F, 0, 1 / 3.0F));
  sampling.filterMode = cudaFilterModeLinear;
  EXPECT_THAT(at(1, 0.5F), is(0.5F, 1 / 6.0F, 0.5F, 2 / 3.0F));
}

TEST_F(ChannelKinds, CompressedTexelsAreFilteredAcrossBlocksAndEndAtTheArraysEdge) {
  makeArray<uint2>(bc1, 6, 5, {blockOf(kRed), blockOf(kGreen), blockOf(kBlue), blockOf(kRed | kBlue)}, 2);
  sampling.addressMode[0] = sampling.addressMode[1] = cudaAddressModeBorder;
  EXPECT_THAT(at(5.5F, 3.5F), is(0, 1, 0, 1));
  EXPECT_THAT(at(6.5F, 3.5F), is(0, 0, 0, 0));
  EXPECT_THAT(at(0.5F, 5.5F), is(0, 0, 0, 0));
  sampling.filterMode = cudaFilterModeLinear;
  EXPECT_THAT(at(4, 4), is(0.5F, 0.25F, 0.5F, 1));
}

TEST_F(ChannelKinds, AViewReadsIntegersAsBlocks) {
  makeArray<uint2>(cudaCreateChannelDesc<uint2>(), 2, 1, {blockOf(kRed), blockOf(kGreen)});
  cudaResourceViewDesc view{};
  view.format = cudaResViewFormatUnsignedBlockCompressed1;
  view.width = 8;
  view.height = 4;
  EXPECT_THAT(at(3.5F, 3.5F, &view), is(1, 0, 0, 1));
  EXPECT_THAT(at(4.5F, 3.5F, &view), is(0, 1, 0, 1));
  cudaTextureObject_t texture = 0;
  view.format = cudaResViewFormatUnsignedBlockCompressed7;
  EXPECT_FAILS(cudaCreateTextureObject(&texture, &resource, &sampling, &view), cudaErrorInvalidValue);
  view = {cudaResViewFormatUnsignedBlockCompressed1, 2, 1, 0, 0, 0, 0, 0};
  EXPECT_FAILS(cudaCreateTextureObject(&texture, &resource, &sampling, &view), cudaErrorInvalidValue);
}

TEST_F(ChannelKinds, EachLevelAndLayerHasWholeBlocksAndA3DCopyCountsTexels) {
  resource.resType = cudaResourceTypeMipmappedArray;
  ASSERT_CUDA(
      cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &bc1, make_cudaExtent(8, 8, 2), 4, cudaArrayLayered));
  for (unsigned level = 0; level < 4; ++level) {
    const size_t across = level == 0 ? 2 : 1;
    std::vector<uint2> blocks(across * across, blockOf(level % 2 != 0 ? kGreen : kRed));
    blocks.resize(2 * blocks.size(), blockOf(kBlue | (level == 3 ? kRed : 0)));
    cudaMemcpy3DParms copy{};
    ASSERT_CUDA(cudaGetMipmappedArrayLevel(&copy.dstArray, resource.res.mipmap.mipmap, level));
    copy.srcPtr = make_cudaPitchedPtr(blocks.data(), across * sizeof(uint2), across, across);
    copy.extent = make_cudaExtent(8 >> level, 8 >> level, 2);
    copy.kind = cudaMemcpyHostToDevice;
    ASSERT_CUDA(cudaMemcpy3D(&copy));
  }
  sampling.normalizedCoords = 1;
  sampling.maxMipmapLevelClamp = 3;
  sampling.mipmapFilterMode = cudaFilterModeLinear;
  EXPECT_THAT(at(0.9F, 0.9F, nullptr, 0, 0.5F), is(0.5F, 0.5F, 0, 1));
  EXPECT_THAT(at(0.9F, 0.9F, nullptr, 1, 0), is(0, 0, 1, 1));
  EXPECT_THAT(at(0.9F, 0.9F, nullptr, 1, 3), is(1, 0, 1, 1));
}

TEST_F(ChannelKinds, ACopyStartsAtABlock) {
  makeArray<uint2>(bc1, 8, 8, {blockOf(1), blockOf(2), blockOf(3), blockOf(4)}, 2);
  uint2 block{};
  cudaMemcpy3DParms copy{};
  copy.srcArray = array();
  copy.srcPos = make_cudaPos(4, 4, 0);
  copy.dstPtr = make_cudaPitchedPtr(&block, sizeof block, 1, 1);
  copy.extent = make_cudaExtent(4, 4, 1);
  copy.kind = cudaMemcpyDeviceToHost;
  ASSERT_CUDA(cudaMemcpy3D(&copy));
  EXPECT_EQ(block.x, 4);
  copy.srcPos.x = 2;
  EXPECT_FAILS(cudaMemcpy3D(&copy), cudaErrorInvalidValue);
  EXPECT_FAILS(cudaMemcpy2DFromArray(&block, sizeof block, array(), 0, 2, sizeof block, 1, cudaMemcpyDeviceToHost),
               cudaErrorInvalidValue);
}

TEST_F(ChannelKinds, Nv12HasTwoPlanesThatGoWithIt) {
  const cudaChannelFormatDesc format = cudaCreateChannelDescNV12();
  cudaArray_t frame = nullptr;
  ASSERT_CUDA(cudaMallocArray(&frame, &format, 4, 2));
  cudaArray_t planes[2]{};
  const unsigned char bytes[]{0, 0, 0, 0, 0, 0, 0, 51, 0, 0, 102, 255};
  for (unsigned plane = 0; plane < 2; ++plane) {
    ASSERT_CUDA(cudaArrayGetPlane(&planes[plane], frame, plane));
    ASSERT_CUDA(cudaMemcpy2DToArray(planes[plane], 0, 0, bytes + 8 * plane, 4, 4, 2 - plane, cudaMemcpyHostToDevice));
  }
  resource.res.array.array = planes[0];
  EXPECT_THAT(at(3, 1), is(0.2F, 0, 0, 0));
  resource.res.array.array = planes[1];
  EXPECT_THAT(at(1, 0), is(0.4F, 1, 0, 0));
  resource = {};

  cudaArray_t again = nullptr;
  EXPECT_CUDA(cudaArrayGetPlane(&again, frame, 1));
  EXPECT_EQ(again, planes[1]);
  EXPECT_FAILS(cudaArrayGetPlane(&again, frame, 2), cudaErrorInvalidValue);
  EXPECT_FAILS(cudaArrayGetPlane(&again, planes[0], 0), cudaErrorInvalidValue);
  EXPECT_FAILS(cudaFreeArray(planes[0]), cudaErrorInvalidValue);
  EXPECT_CUDA(cudaFreeArray(frame));
  EXPECT_FAILS(cudaArrayGetInfo(nullptr, nullptr, nullptr, planes[0]), cudaErrorInvalidResourceHandle);
}

TEST_F(ChannelKinds, AKindIsRefusedWhereItMakesNoSense) {
  cudaArray_t refused = nullptr;
  const cudaChannelFormatDesc tooFew = cudaCreateChannelDesc(8, 8, 0, 0, cudaChannelFormatKindUnsignedBlockCompressed7);
  EXPECT_FAILS(cudaMallocArray(&refused, &tooFew, 4, 4), cudaErrorInvalidChannelDescriptor);
  const cudaChannelFormatDesc nv12 = cudaCreateChannelDescNV12();
  EXPECT_FAILS(cudaMallocArray(&refused, &nv12, 3, 2), cudaErrorInvalidValue);
  makeArray<uint2>(bc1, 4, 4, {blockOf(0)});
  cudaSurfaceObject_t surface = 0;
  EXPECT_FAILS(cudaCreateSurfaceObject(&surface, &resource), cudaErrorInvalidValue);

  const DeviceArray<uint2> block(1);
  cudaResourceDesc linear{};
  linear.resType = cudaResourceTypeLinear;
  linear.res.linear = {block.data(), bc1, block.bytes()};
  cudaTextureObject_t texture = 0;
  EXPECT_FAILS(cudaCreateTextureObject(&texture, &linear, &sampling, nullptr), cudaErrorInvalidChannelDescriptor);
}

}  // namespace
