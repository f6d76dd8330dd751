// A texture gives the same values however its memory is laid out, and however a kernel comes by its handle. A GPU's
// sampler reads some of these textures, and code the others.

#include "support.h"

namespace {

using testing::Each;
using testing::ElementsAre;
using testing::FloatNear;
using testing::Pointwise;

class TextureRoutes : public testing::Test {
 protected:
  void TearDown() override {
    for (const cudaTextureObject_t texture : textures_) EXPECT_CUDA(cudaDestroyTextureObject(texture));
    for (cudaArray_t array : arrays_) EXPECT_CUDA(cudaFreeArray(array));
  }

  cudaTextureObject_t create(const cudaResourceDesc& resource, const cudaTextureDesc& sampling) {
    EXPECT_CUDA(cudaCreateTextureObject(&textures_.emplace_back(), &resource, &sampling, nullptr));
    return textures_.back();
  }

  /// Of one row.
  template <typename Texel>
  cudaResourceDesc arrayOf(const std::vector<Texel>& texels) {
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<Texel>();
    const size_t bytes = texels.size() * sizeof(Texel);
    EXPECT_CUDA(cudaMallocArray(&arrays_.emplace_back(), &format, texels.size(), 1, cudaArrayTextureGather));
    EXPECT_CUDA(cudaMemcpy2DToArray(arrays_.back(), 0, 0, texels.data(), bytes, bytes, 1, cudaMemcpyHostToDevice));
    cudaResourceDesc resource{};
    resource.res.array.array = arrays_.back();
    return resource;
  }

  /// Its one texel is 4.
  cudaTextureObject_t withBorder(float border) {
    cudaTextureDesc sampling{};
    sampling.filterMode = cudaFilterModeLinear;
    sampling.addressMode[0] = cudaAddressModeBorder;
    sampling.borderColor[0] = border;
    return create(arrayOf<float>({4}), sampling);
  }

 private:
  std::vector<cudaTextureObject_t> textures_;
  std::vector<cudaArray_t> arrays_;
};

__device__ float3 towardsFace(unsigned face, float s, float t) {
  const float sign = face % 2 == 0 ? 1 : -1;
  if (face / 2 == 0) return {sign, -t, -sign * s};
  return face / 2 == 1 ? float3{s, sign, sign * t} : float3{sign * s, -t, sign};
}

template <unsigned Dimensions, unsigned Flags>
__global__ void readEachTexel(cudaTextureObject_t texture, uint3 size, float lod, int* texels) {
  const auto [width, height, depth] = size;
  const unsigned index = threadInGrid();
  if (index >= width * height * depth) return;
  const unsigned row = index / width;
  const unsigned slice = row / height;
  const float x = (index % width + 0.5F) / width;
  const float y = (row % height + 0.5F) / height;
  constexpr bool kIsLayered = (Flags & cudaArrayLayered) != 0;
  if constexpr ((Flags & cudaArrayCubemap) != 0) {
    const float3 to = towardsFace(slice % 6, 2 * x - 1, 2 * y - 1);
    texels[index] = kIsLayered ? texCubemapLayeredLod<int>(texture, to.x, to.y, to.z, slice / 6, lod)
                               : texCubemapLod<int>(texture, to.x, to.y, to.z, lod);
  } else if constexpr (Dimensions == 1) {
    texels[index] = kIsLayered ? tex1DLayeredLod<int>(texture, x, slice, lod) : tex1DLod<int>(texture, x, lod);
  } else if constexpr (Dimensions == 2) {
    texels[index] = kIsLayered ? tex2DLayeredLod<int>(texture, x, y, slice, lod) : tex2DLod<int>(texture, x, y, lod);
  } else {
    texels[index] = tex3DLod<int>(texture, x, y, (slice + 0.5F) / depth, lod);
  }
}

template <unsigned Dimensions, unsigned Flags>
void checkEachTexel(cudaExtent extent, unsigned levels) {
  SCOPED_TRACE(testing::Message() << extent.width << " by " << extent.height << " by " << extent.depth << ", flags "
                                  << Flags << ", " << levels << " levels");
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
  cudaResourceDesc whole{};
  whole.resType = cudaResourceTypeMipmappedArray;
  ASSERT_CUDA(cudaMallocMipmappedArray(&whole.res.mipmap.mipmap, &format, extent, levels, Flags));
  std::vector<cudaResourceDesc> parts(levels);
  std::vector<uint3> sizes;
  std::vector<std::vector<int>> contents;
  for (unsigned level = 0; level < levels; ++level) {
    cudaMemcpy3DParms copy{};
    ASSERT_CUDA(cudaGetMipmappedArrayLevel(&copy.dstArray, whole.res.mipmap.mipmap, level));
    ASSERT_CUDA(cudaArrayGetInfo(nullptr, &extent, nullptr, copy.dstArray));
    const uint3 size = sizes.emplace_back(
        make_uint3(extent.width, std::max<size_t>(extent.height, 1), std::max<size_t>(extent.depth, 1)));
    contents.push_back(tabulate(size.x * size.y * size.z, [&](int index) -> int { return 100000 * level + index; }));
    copy.srcPtr = make_cudaPitchedPtr(contents.back().data(), size.x * sizeof(int), size.x, size.y);
    copy.extent = make_cudaExtent(size.x, size.y, size.z);
    copy.kind = cudaMemcpyHostToDevice;
    ASSERT_CUDA(cudaMemcpy3D(&copy));
    parts[level].res.array.array = copy.dstArray;
  }

  cudaTextureDesc sampling{};
  sampling.normalizedCoords = 1;
  sampling.maxMipmapLevelClamp = 20;
  const auto check = [&](const cudaResourceDesc& resource, unsigned level, float lod) {
    cudaTextureObject_t texture = 0;
    ASSERT_CUDA(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
    const DeviceArray<int> texels(contents[level].size());
    readEachTexel<Dimensions, Flags><<<contents[level].size() / 64 + 1, 64>>>(texture, sizes[level], lod, texels);
    EXPECT_EQ(texels.read(), contents[level]) << "level " << level << " at " << lod;
    EXPECT_CUDA(cudaDestroyTextureObject(texture));
  };
  for (unsigned level = 0; level < levels; ++level) check(whole, level, static_cast<float>(level));
  check(parts[levels / 2], levels / 2, 0);
  EXPECT_CUDA(cudaFreeMipmappedArray(whole.res.mipmap.mipmap));
}

TEST_F(TextureRoutes, EachTexelOfEachLevelIsFoundInEveryShape) {
  // Half of 129 texels takes more padding when it is rounded up, and 24 leave half of 256 bytes.
  for (const unsigned levels : {1, 3}) {
    checkEachTexel<1, 0>({129, 0, 0}, levels);
    checkEachTexel<1, cudaArrayLayered>({129, 0, 3}, levels);
    checkEachTexel<2, 0>({129, 5, 0}, levels);
    checkEachTexel<2, cudaArrayLayered>({24, 7, 3}, levels);
    checkEachTexel<3, 0>({67, 3, 5}, levels);
    checkEachTexel<2, cudaArrayCubemap>({5, 5, 6}, levels);
    checkEachTexel<2, cudaArrayCubemap | cudaArrayLayered>({5, 5, 12}, levels);
  }
}

__device__ float onEdge(cudaTextureObject_t texture) { return tex2D<float>(texture, 1, 0.5F); }

struct TwoTextures {
  char padding;
  cudaTextureObject_t each[2];
};

__global__ void fromParameters(TwoTextures two, float* results) {
  results[0] = onEdge(two.each[0]);
  results[1] = onEdge(two.each[1]);
}

__global__ void fromMemory(const cudaTextureObject_t* textures, float* results) {
  results[threadIdx.x] = onEdge(textures[threadIdx.x]);
}

__device__ float recursively(cudaTextureObject_t texture, int depth) {
  return depth == 0 ? onEdge(texture) : recursively(texture, depth - 1) * recursively(texture, depth / 2);
}

__global__ void throughCalls(cudaTextureObject_t texture, int depth, float* result) {
  *result = recursively(texture, depth);
}

TEST_F(TextureRoutes, AnyTextureCanComeFromParametersOrMemoryBesideAnyOther) {
  const DeviceArray<float> results(2);
  const cudaTextureObject_t plain = withBorder(0);
  for (const float border : {1, 6}) {
    const cudaTextureObject_t coloured = withBorder(border);
    const float edge = (4 + border) / 2;
    fromParameters<<<1, 1>>>({0, {plain, coloured}}, results);
    EXPECT_THAT(results.read(), ElementsAre(2, edge));
    const DeviceArray<cudaTextureObject_t> handles(std::vector{coloured, plain});
    fromMemory<<<1, 2>>>(handles, results);
    EXPECT_THAT(results.read(), ElementsAre(edge, 2));
    throughCalls<<<1, 1>>>(coloured, 1, results);
    EXPECT_EQ(results.read()[0], edge * edge);
  }
}

TEST_F(TextureRoutes, AGraphReadsATextureThatIsYoungerThanItself) {
  const DeviceArray<float> result(1);
  const DeviceArray<cudaTextureObject_t> handle(1);
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  ASSERT_CUDA(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
  fromMemory<<<1, 1, 0, cudaStreamPerThread>>>(handle, result);
  ASSERT_CUDA(cudaStreamEndCapture(cudaStreamPerThread, &graph));
  ASSERT_CUDA(cudaGraphInstantiateWithFlags(&executable, graph, 0));
  for (const float border : {0, 6}) {
    const cudaTextureObject_t texture = withBorder(border);
    ASSERT_CUDA(cudaMemcpy(handle, &texture, sizeof texture, cudaMemcpyHostToDevice));
    ASSERT_CUDA(cudaGraphLaunch(executable, nullptr));
    EXPECT_THAT(result.read(), Each((4 + border) / 2));
  }
  EXPECT_CUDA(cudaGraphExecDestroy(executable));
  EXPECT_CUDA(cudaGraphDestroy(graph));
}

__global__ void readColour(cudaTextureObject_t texture, float* results) {
  const float4 colour = tex2D<float4>(texture, 0.5F, 0.5F);
  const float channels[]{colour.x, colour.y, colour.z, colour.w};
  results[threadIdx.x] = channels[threadIdx.x];
}

TEST_F(TextureRoutes, SrgbLeavesAlphaAsItIs) {
  cudaTextureDesc sampling{};
  sampling.readMode = cudaReadModeNormalizedFloat;
  sampling.sRGB = 1;
  const DeviceArray<float> results(4);
  readColour<<<1, 4>>>(create(arrayOf<uchar4>({{5, 128, 255, 128}}), sampling), results);
  EXPECT_THAT(results.read(), Pointwise(FloatNear(2e-3F), {0.0015F, 0.2159F, 1.0F, 0.502F}));
  readColour<<<1, 4>>>(create(arrayOf<uchar2>({{255, 128}}), sampling), results);
  EXPECT_NEAR(results.read()[1], 0.2159F, 2e-3F);
}

__global__ void gatherEachChannel(cudaTextureObject_t texture, int* results) {
  const int4 texels = tex2Dgather<int4>(texture, 1, 0.5F, threadIdx.x);
  results[threadIdx.x] = 100 * texels.x + texels.y;
}

TEST_F(TextureRoutes, EachThreadGathersItsOwnChannel) {
  const DeviceArray<int> results(4);
  gatherEachChannel<<<1, 4>>>(create(arrayOf<int4>({{1, 2, 3, 4}, {5, 6, 7, 8}}), {}), results);
  EXPECT_THAT(results.read(), ElementsAre(105, 206, 307, 408));
}

__global__ void fetchAround(cudaTextureObject_t texture, int first, int* results) {
  results[threadIdx.x] = tex1Dfetch<short>(texture, first + threadIdx.x);
}

TEST_F(TextureRoutes, ElementsOutsideLongLinearMemoryAreZeros) {
  constexpr int kCount = 40000;
  const DeviceArray<short> memory(kCount + 1, -7);
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear = {memory, cudaCreateChannelDesc<short>(), kCount * sizeof(short)};
  const cudaTextureObject_t texture = create(resource, {});
  const DeviceArray<int> results(2);
  fetchAround<<<1, 2>>>(texture, -1, results);
  EXPECT_THAT(results.read(), ElementsAre(0, -7));
  fetchAround<<<1, 2>>>(texture, kCount - 1, results);
  EXPECT_THAT(results.read(), ElementsAre(-7, 0));
}

}  // namespace
