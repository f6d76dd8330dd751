// Which textures a GPU's sampler reads, and when a launch takes the lean variant of its kernel. The conformance suite
// checks the values.

#include <map>

#include "tests/tools/simulated.h"

namespace vernier::tests {
namespace {

constexpr const char* kSupport = R"(
  using Texture = cudaTextureObject_t;
  float* out;
  cudaTextureDesc sampling{{cudaAddressModeWrap, cudaAddressModeMirror}, cudaFilterModeLinear};
  Texture over(const cudaResourceDesc& resource) {
    Texture texture; cudaCreateTextureObject(&texture, &resource, &sampling, nullptr); return texture;
  }
  Texture make(cudaExtent size, unsigned flags = 0, unsigned levels = 1) {
    const auto format = cudaCreateChannelDesc<float>();
    cudaResourceDesc resource{cudaResourceTypeMipmappedArray};
    cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &format, size, levels, flags);
    return over(resource);
  }
  Texture needingCode() {
    sampling.addressMode[0] = cudaAddressModeBorder; sampling.borderColor[0] = 7;
    return make({4, 4, 0});
  }
  #define COUNT(NAME, KERNEL, ARGUMENT) { \
    const auto argument = ARGUMENT; cudaFuncAttributes loaded; cudaFuncGetAttributes(&loaded, KERNEL); \
    cudaDeviceSynchronize(); fputs("launching " NAME "\n", stderr); \
    KERNEL<<<1, 1>>>(argument, out); if (cudaDeviceSynchronize() != cudaSuccess) return 1; }
  #define FETCH(NAME, CALL) __global__ void NAME(Texture t, float* out) { const float x = *out; *out = CALL; }
  FETCH(plane, tex2D<float>(t, x, x))
  __global__ void inMemory(const Texture* t, float* out) { *out = tex2D<float>(*t, *out, *out); }
)";

class AmdTextures : public OnSimulatedGpu {
 protected:
  void build(const std::string& kernels, const std::string& main) const {
    buildProgram(kSupport + kernels, "cudaMalloc(&out, 256); cudaMemset(out, 0, 256); " + main, "-arch=" + GetParam());
  }

  /// The instructions that each COUNT ran.
  std::map<std::string, int> count() const {
    const std::vector<std::string> words = splitList(output(simulated("--count") + R"(./a.out 2>log
      grep -A 1 ^launching log | grep -oP '(?<=launching )\w+|\d+(?= instructions)')"),
                                                     "\n");
    std::map<std::string, int> counts;
    for (size_t index = 0; index + 1 < words.size(); index += 2) counts[words[index]] = std::stoi(words[index + 1]);
    return counts;
  }
};
FOR_SIMULATED_GPUS(AmdTextures);

TEST_P(AmdTextures, TheSamplerReadsEveryShapeThatTheGpuHasOneFor) {
  build(R"(FETCH(line, tex1D<float>(t, x))
           FETCH(layers, tex2DLayered<float>(t, x, x, x))
           FETCH(volume, tex3D<float>(t, x, x, x))
           FETCH(cube, texCubemapLayered<float>(t, 1, x, x, x))
           FETCH(level, tex2DLod<float>(t, x, x, x))
           FETCH(gradient, tex2DGrad<float>(t, x, x, {x, 1}, {1, x}))
           FETCH(gather, tex2Dgather<float4>(t, x, x).z)
           FETCH(element, tex1Dfetch<float>(t, x)))",
        R"(sampling.normalizedCoords = 1; sampling.maxMipmapLevelClamp = 9;
           COUNT("line", line, make({9, 0, 0})) COUNT("plane", plane, make({9, 3, 0}))
           COUNT("layers", layers, make({9, 3, 2}, cudaArrayLayered)) COUNT("volume", volume, make({9, 3, 2}))
           COUNT("cube", cube, make({4, 4, 12}, cudaArrayLayered | cudaArrayCubemap, 2))
           COUNT("level", level, make({9, 3, 0}, 0, 3)) COUNT("gradient", gradient, make({9, 3, 0}, 0, 3))
           COUNT("gather", gather, make({9, 3, 0}, cudaArrayTextureGather))
           cudaResourceDesc linear{cudaResourceTypeLinear}; linear.res.linear = {out, cudaCreateChannelDesc<float>(), 256};
           COUNT("element", element, over(linear)) COUNT("code", plane, needingCode()))");
  std::string bySampler;
  for (const auto& [name, instructions] : count()) {
    if (instructions < (name == "gradient" ? 120 : 50)) bySampler += name + " ";
  }
  const std::map<std::string, std::string> withLess{{"gfx90a", "element layers line plane "}, {"gfx942", "element "}};
  EXPECT_EQ(bySampler, withLess.contains(GetParam()) ? withLess.at(GetParam())
                                                     : "cube element gather gradient layers level line plane volume ");
}

TEST_P(AmdTextures, ATextureThatNeedsCodeCostsOnlyTheLaunchesThatMayReadIt) {
  if (GetParam() == "gfx942") GTEST_SKIP() << "it has no sampler";
  build("", R"(const Texture plain = make({4, 4, 0});
      Texture* stored; cudaMalloc(&stored, sizeof plain); cudaMemcpy(stored, &plain, sizeof plain, cudaMemcpyDefault);
      COUNT("given", plane, plain) COUNT("found", inMemory, stored)
      const Texture other = needingCode();
      COUNT("givenBeside", plane, plain) COUNT("foundBeside", inMemory, stored)
      cudaDestroyTextureObject(other); COUNT("foundAfter", inMemory, stored))");
  std::map<std::string, int> counts = count();
  ASSERT_EQ(counts.size(), 5U);
  EXPECT_EQ(counts["givenBeside"], counts["given"]);
  EXPECT_NE(counts["foundBeside"], counts["found"]);
  EXPECT_EQ(counts["foundAfter"], counts["found"]);
}

TEST_P(AmdTextures, ALeanKernelNamesAHandleThatItCannotRead) {
  if (GetParam() == "gfx942") GTEST_SKIP() << "it has no sampler";
  build("", R"(Texture* stored; cudaMallocHost(&stored, sizeof *stored);
      *stored = getenv("VOLUME") != nullptr ? make({4, 4, 4}) : 0;
      if (getenv("GIVEN") != nullptr) plane<<<1, 1>>>(0, out); else inMemory<<<1, 1>>>(stored, out);
      cudaDeviceSynchronize();)");
  const auto errorWith = [&](const char* variable) {
    return run(simulated() + variable + " SCALE_EXCEPTIONS=2 ./a.out").err;
  };
  EXPECT_THAT(errorWith(""), HasSubstr("invalid surface or texture object"));
  EXPECT_THAT(errorWith("GIVEN=1"), HasSubstr("invalid surface or texture object"));
  EXPECT_THAT(errorWith("VOLUME=1"), HasSubstr("use the fetch for its shape"));
}

}  // namespace
}  // namespace vernier::tests
