// Gradients, resource views and seamless cube maps.

#include "support.h"

namespace {

using testing::ElementsAre;

class TextureLevels : public testing::Test {
 protected:
  /// Each texel of a slice holds 10 times its level plus its slice.
  void makeArray(unsigned side, unsigned slices, unsigned flags, unsigned levels) {
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    ASSERT_CUDA(cudaMallocMipmappedArray(&array_, &format, make_cudaExtent(side, side, slices), levels, flags));
    for (unsigned level = 0; level < levels; ++level, side /= 2) {
      std::vector<float> texels = tabulate(side * side * slices, [&](int index) -> float {
        const int slice = index / (side * side);
        return 10 * level + slice;
      });
      cudaMemcpy3DParms copy{};
      ASSERT_CUDA(cudaGetMipmappedArrayLevel(&copy.dstArray, array_, level));
      copy.srcPtr = make_cudaPitchedPtr(texels.data(), side * sizeof(float), side, side);
      copy.extent = make_cudaExtent(side, side, slices);
      copy.kind = cudaMemcpyHostToDevice;
      ASSERT_CUDA(cudaMemcpy3D(&copy));
    }
    sampling.normalizedCoords = 1;
    sampling.maxMipmapLevelClamp = 9;
  }

  std::vector<float> fetch(void (*kernel)(cudaTextureObject_t, float*), const cudaResourceViewDesc* view = nullptr) {
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypeMipmappedArray;
    resource.res.mipmap.mipmap = array_;
    cudaTextureObject_t texture = 0;
    EXPECT_CUDA(cudaCreateTextureObject(&texture, &resource, &sampling, view));
    const DeviceArray<float> results(3);
    kernel<<<1, 3>>>(texture, results);
    EXPECT_CUDA(cudaDestroyTextureObject(texture));
    return results.read();
  }

  void TearDown() override { EXPECT_CUDA(cudaFreeMipmappedArray(array_)); }

  cudaTextureDesc sampling{};

 private:
  cudaMipmappedArray_t array_ = nullptr;
};

__global__ void withGradients(cudaTextureObject_t texture, float* results) {
  const float step = (1 << threadIdx.x) / 16.0F;
  results[threadIdx.x] = tex2DLayeredGrad<float>(texture, 0.5F, 0.5F, 1, make_float2(0.01F, 0), make_float2(0, step));
}

TEST_F(TextureLevels, TheLongerGradientChoosesTheLevel) {
  makeArray(16, 2, cudaArrayLayered, 4);
  EXPECT_THAT(fetch(withGradients), ElementsAre(1, 11, 21));
}

__global__ void byLevelAndLayer(cudaTextureObject_t texture, float* results) {
  results[threadIdx.x] = tex2DLayeredLod<float>(texture, 0.5F, 0.5F, threadIdx.x, threadIdx.x);
}

TEST_F(TextureLevels, AViewShowsOnlyItsLevelsAndLayers) {
  makeArray(16, 5, cudaArrayLayered, 4);
  cudaResourceViewDesc view{};
  view.format = cudaResViewFormatFloat1;
  view.width = view.height = 16;
  view.depth = 5;
  view.firstMipmapLevel = 1;
  view.lastMipmapLevel = view.firstLayer = 2;
  view.lastLayer = 3;
  EXPECT_THAT(fetch(byLevelAndLayer, &view), ElementsAre(12, 23, 23));
}

__global__ void byLevel(cudaTextureObject_t texture, float* results) {
  results[threadIdx.x] = threadIdx.x == 0 ? tex2DLayered<float>(texture, 0.5F, 0.5F, 0)
                                          : tex2DLayeredLod<float>(texture, 0.5F, 0.5F, 0, 2.0F * threadIdx.x);
}

TEST_F(TextureLevels, TheBiasIsAddedBeforeTheLevelIsClamped) {
  makeArray(16, 1, cudaArrayLayered, 5);
  sampling.mipmapFilterMode = cudaFilterModeLinear;
  sampling.mipmapLevelBias = -0.75F;
  sampling.minMipmapLevelClamp = 0.5F;
  sampling.maxMipmapLevelClamp = 3;
  EXPECT_THAT(fetch(byLevel), ElementsAre(5, 12.5, 30));
}

/// Just on the +x side of its edges with +y, -y and -z.
__global__ void atEdges(cudaTextureObject_t texture, float* results) {
  results[threadIdx.x] = texCubemap<float>(texture, 1.0001F, threadIdx.x == 0 ? 1 : (threadIdx.x == 1 ? -1 : 0),
                                           threadIdx.x == 2 ? -1 : 0);
}

TEST_F(TextureLevels, ASeamlessCubeFiltersAcrossItsEdges) {
  makeArray(4, 6, cudaArrayCubemap, 1);
  sampling.filterMode = cudaFilterModeLinear;
  std::ranges::fill(sampling.addressMode, cudaAddressModeClamp);
  EXPECT_THAT(fetch(atEdges), testing::Each(0));
  sampling.seamlessCubemap = 1;
  EXPECT_THAT(fetch(atEdges), ElementsAre(1, 1.5, 2.5));
}

}  // namespace
