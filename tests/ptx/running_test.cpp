// Hand-written PTX, for what clang never emits. Each module has a kernel `run`, whose first parameter is its output.

#include <cuda_runtime.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <vernier/compiler_calls.h>

#include <array>

#include "tests/ptx/modules.h"

namespace vernier::tests {
namespace {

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
    EXPECT_EQ(cudaLaunchKernel(static_cast<const void*>(this), 1, threads, arguments, kDynamicSharedBytes, nullptr),
              cudaSuccess);
    EXPECT_EQ(cudaMemcpy(values.data(), out, count * sizeof(T), cudaMemcpyDeviceToHost), cudaSuccess);
    EXPECT_EQ(cudaFree(out), cudaSuccess);
    return values;
  }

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

TEST(HandWritten, TexturesAndSurfacesAreReadWrittenAndMeasured) {
  constexpr std::array<float, 8> kTexels{1, 2, 3, 4, 5, 6, 7, 8};
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray;
  cudaArray_t& array = resource.res.array.array;
  ASSERT_EQ(cudaMallocArray(&array, &format, 4, 2, cudaArraySurfaceLoadStore | cudaArrayTextureGather), cudaSuccess);
  ASSERT_EQ(cudaMemcpy2DToArray(array, 0, 0, kTexels.data(), 16, 16, 2, cudaMemcpyHostToDevice), cudaSuccess);
  cudaTextureDesc sampling{};
  sampling.normalizedCoords = 1;
  cudaTextureObject_t texture = 0;
  cudaSurfaceObject_t surface = 0;
  ASSERT_EQ(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr), cudaSuccess);
  ASSERT_EQ(cudaCreateSurfaceObject(&surface, &resource), cudaSuccess);

  EXPECT_THAT(Registered("images").run<float>(1, 12, texture, surface),
              ElementsAreArray<float>({7, 4, 5, 2, 5, 6, 2, 1, 4214, 8, 60, 0}));
  EXPECT_EQ(cudaDestroyTextureObject(texture), cudaSuccess);
  EXPECT_EQ(cudaDestroySurfaceObject(surface), cudaSuccess);
  EXPECT_EQ(cudaFreeArray(array), cudaSuccess);
}

}  // namespace
}  // namespace vernier::tests
