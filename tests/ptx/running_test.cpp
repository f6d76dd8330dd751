// Hand-written PTX, for what clang never emits. Each module has a kernel `run`, whose first parameter is its output.

#include <cuda_runtime.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <vernier/compiler_calls.h>

#include <array>

#include "tests/ptx/modules.h"

namespace vernier::tests {
namespace {

using testing::ElementsAre;
using testing::ElementsAreArray;

/// Registers PTX as a compiled program does its device code.
class Registered {
 public:
  explicit Registered(const std::string& module) : text_(ptxModule(module)) {
    __cudaRegisterFunction(handle_, this, nullptr, "run", -1, nullptr, nullptr, nullptr, nullptr, nullptr);
    __cudaRegisterFatBinaryEnd(handle_);
  }
  Registered(const Registered&) = delete;
  Registered& operator=(const Registered&) = delete;
  ~Registered() { __cudaUnregisterFatBinary(handle_); }

  template <typename T, typename... More>
  std::vector<T> run(unsigned threads, size_t count, More... more) const {
    constexpr size_t kDynamicSharedBytes = 64;
    std::vector<T> values(count);
    void* out = nullptr;
    void* arguments[] = {&out, &more...};
    EXPECT_EQ(cudaMalloc(&out, count * sizeof(T)), cudaSuccess);
    EXPECT_EQ(cudaMemset(out, 0, count * sizeof(T)), cudaSuccess);
    cudaLaunchAttribute cooperative{};
    cooperative.id = cudaLaunchAttributeCooperative;
    cooperative.val.cooperative = blocks > 1 ? 1 : 0;
    const cudaLaunchConfig_t configuration{blocks, threads, kDynamicSharedBytes, nullptr, &cooperative, 1};
    EXPECT_EQ(cudaLaunchKernelExC(&configuration, static_cast<const void*>(this), arguments), cudaSuccess);
    EXPECT_EQ(cudaMemcpy(values.data(), out, count * sizeof(T), cudaMemcpyDeviceToHost), cudaSuccess);
    EXPECT_EQ(cudaFree(out), cudaSuccess);
    return values;
  }

  /// More than one make the launch cooperative.
  unsigned blocks = 1;

 private:
  struct Wrapper {
    uint32_t magic = 0x466243b1;
    uint32_t version = 1;
    const char* text;
    const void* unused = nullptr;
  };

  std::string text_;
  Wrapper wrapper_{.text = text_.c_str()};
  void** handle_ = __cudaRegisterFatBinary(&wrapper_);
};

void expectOutput(const std::string& module, unsigned threads, const std::vector<int>& expected) {
  EXPECT_THAT(Registered(module).run<int>(threads, expected.size()), ElementsAreArray(expected));
}

TEST(HandWritten, TheOldestDialectRuns) { expectOutput("old", 2, {4, 7, 10, 15, 4, 8, -30, 17}); }

TEST(HandWritten, VariablesStartWithTheirInitialisers) {
  expectOutput("variables", 1, {2, 0, -1, 17, 11, -3, -12, 8, 42, 14, 0, 31, 5, 0x7fa00001, 0x7fa00002});
}

TEST(HandWritten, EveryKindOfCallArrives) {
  expectOutput("calls", 3, {10, 12, 14, 0, 100, 2,  0, 1, 1,  //
                            -5, -6, -7, 2, 200, 5,  1, 2, 1,  //
                            10, 12, 14, 4, 300, 18, 2, 1, 0});
}

TEST(HandWritten, AddressesSurviveEveryConversion) {
  expectOutput("spaces", 2, {11, 21, 20, 1, 3, 77, 10, 20, 1, 0, 3, 77});
}

TEST(HandWritten, ArithmeticKeepsItsCarriesAndRoundings) {
  expectOutput("arithmetic", 1, {1, 6, 0, -1, 0x3f800001, 127, 0x4380, 32, 32, 32});
}

TEST(HandWritten, WhatCompilersSeldomWriteRuns) {
  constexpr std::array<uint32_t, 3> kGiven{0xff80fe00, 0x00050203, 1000};
  const Registered module("rare");
  const std::vector<int> first = module.run<int>(1, 14, kGiven);
  const auto scaled = static_cast<int>((uint64_t{kGiven[0]} * kGiven[1] + 1001) >> 15);
  EXPECT_THAT(first, ElementsAre(126, 106, -2 * 515 + 1000, -254 * 3 + 1000, (-128 * 515 - 1000) >> 7, scaled, -1,
                                 INT32_MIN, 1, 0, 0, 0, testing::Gt(0), 0));
  EXPECT_EQ(module.run<int>(1, 14, kGiven)[12], first[12] + 1);
}

TEST(HandWritten, WhatLaterTargetsAddedRuns) {
  expectOutput("later", 3,
               {1, 1, 0x00030001, 0x0001ffff, 0x00010002, 0x00050000, 0x40000000, 0x40800000,  //
                0x3f802000, 0x3f800000, 0x3f804000, 0x3f802000, 0x7f7fe000, 0, 3, 8});
}

TEST(HandWritten, ABlockHasReservedSharedMemory) { expectOutput("reserved", 2, {12, 11}); }

TEST(HandWritten, TwoEnvironmentRegistersLeadToTheBarrierOfACooperativeGrid) {
  Registered module("grid");
  module.blocks = 2;
  for (int launch = 0; launch < 3; ++launch) EXPECT_THAT(module.run<int>(1, 4), ElementsAre(7, 8, 8, 7));
}

/// An array, with a surface and a texture whose coordinates are normalised.
struct Image {
  Image(const cudaChannelFormatDesc& format, size_t width, size_t height, const void* texels = nullptr) {
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypeArray;
    EXPECT_EQ(cudaMallocArray(&array, &format, width, height, cudaArraySurfaceLoadStore | cudaArrayTextureGather),
              cudaSuccess);
    resource.res.array.array = array;
    const size_t rowBytes = width * (format.x + format.y + format.z + format.w) / 8;
    if (texels != nullptr)
      EXPECT_EQ(cudaMemcpy2DToArray(array, 0, 0, texels, rowBytes, rowBytes, height, cudaMemcpyHostToDevice),
                cudaSuccess);
    cudaTextureDesc sampling{};
    sampling.normalizedCoords = 1;
    sampling.addressMode[1] = cudaAddressModeMirror;
    EXPECT_EQ(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr), cudaSuccess);
    EXPECT_EQ(cudaCreateSurfaceObject(&surface, &resource), cudaSuccess);
  }
  Image(const Image&) = delete;
  Image& operator=(const Image&) = delete;
  ~Image() {
    EXPECT_EQ(cudaDestroyTextureObject(texture), cudaSuccess);
    EXPECT_EQ(cudaDestroySurfaceObject(surface), cudaSuccess);
    EXPECT_EQ(cudaFreeArray(array), cudaSuccess);
  }

  cudaArray_t array = nullptr;
  cudaTextureObject_t texture = 0;
  cudaSurfaceObject_t surface = 0;
};

TEST(HandWritten, TexturesAndSurfacesAreReadWrittenAndMeasured) {
  constexpr std::array<float, 8> kTexels{1, 2, 3, 4, 5, 6, 7, 8};
  const Image image(cudaCreateChannelDesc<float>(), 4, 2, kTexels.data());
  EXPECT_THAT(Registered("images").run<float>(1, 12, image.texture, image.surface),
              ElementsAreArray<float>({7, 4, 5, 2, 5, 6, 2, 1, 4214, 8, 60, 0}));
}

TEST(HandWritten, SurfacesReduceAndConvertAndFetchesTakeOffsets) {
  constexpr std::array<int, 8> kTexels{1, 2, 3, 4, 5, 6, 7, 8};
  const Image words(cudaCreateChannelDesc<int>(), 4, 2, kTexels.data());
  const Image units({8, 8, 8, 8, cudaChannelFormatKindUnsignedNormalized8X4}, 1, 1);
  const Image halves({16, 16, 16, 16, cudaChannelFormatKindFloat}, 1, 1);
  const std::vector<int> out =
      Registered("formats").run<int>(40, 20, words.texture, words.surface, units.surface, halves.surface);
  const auto part = [&](int first, int count) { return std::vector(&out[first], &out[first] + count); };
  EXPECT_THAT(part(0, 6), ElementsAre(781, -20, -1, -20, INT32_MIN + 5, 8));
  EXPECT_THAT(part(6, 4), ElementsAre(8, 7, 7, 8));
  EXPECT_THAT(part(10, 4), ElementsAre(0x3300ff80, -77, static_cast<int>(0xc0003c00), 0x7c003800));
  EXPECT_THAT(part(14, 6), ElementsAre(0, 1, 0x10d9, 0x10b0, 0x10d2, 0x10b5));
}

}  // namespace
}  // namespace vernier::tests
