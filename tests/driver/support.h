#pragma once

#include <cuda.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <scale.h>

#include <array>
#include <bit>
#include <vector>

#define EXPECT_DRIVER(call) EXPECT_EQ(call, CUDA_SUCCESS) << lastMessage()

/// The call fails with this code, and with a message that has this text.
#define EXPECT_REFUSED(call, code, text)                  \
  do {                                                    \
    EXPECT_EQ(call, code);                                \
    EXPECT_THAT(lastMessage(), testing::HasSubstr(text)); \
  } while (false)

using testing::ElementsAre;
using testing::HasSubstr;

inline std::string lastMessage() {
  const std::optional<scale::Exception> last = scale::Exception::last();
  return last ? last->what() : "";
}

/// By a library's pair of calls for a result's size and its bytes.
std::string fetch(auto handle, auto getSize, auto get) {
  size_t bytes = 0;
  EXPECT_EQ(getSize(handle, &bytes), 0);
  std::string contents(bytes, '?');
  EXPECT_EQ(get(handle, contents.data()), 0);
  return contents;
}

/// For the structures whose enumerations have no 0.
template <typename T>
T zeroed() {
  return std::bit_cast<T>(std::array<char, sizeof(T)>());
}

/// Each test has a context of its own, whose end frees what the test has made.
class DriverTest : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_EQ(cuInit(0), CUDA_SUCCESS);
    ASSERT_EQ(cuCtxCreate(&context, 0, 0), CUDA_SUCCESS);
  }

  void TearDown() override {
    EXPECT_DRIVER(cuCtxDestroy(context));
    cudaGetLastError();
  }

  static CUmodule loadKernels(const std::string& ending = ".fatbin") {
    CUmodule module = nullptr;
    EXPECT_DRIVER(cuModuleLoad(&module, (VERNIER_KERNELS + ending).c_str()));
    return module;
  }

  static CUfunction find(CUmodule module, const char* name) {
    CUfunction function = nullptr;
    EXPECT_DRIVER(cuModuleGetFunction(&function, module, name));
    return function;
  }

  static CUresult launch(CUfunction function, unsigned threads, auto... arguments) {
    std::array<void*, sizeof...(arguments)> pointers{&arguments...};
    return cuLaunchKernel(function, 1, 1, 1, threads, 1, 1, 0, nullptr, pointers.data(), nullptr);
  }

  template <typename T>
  static CUdeviceptr upload(const std::vector<T>& values) {
    CUdeviceptr pointer = 0;
    EXPECT_DRIVER(cuMemAlloc(&pointer, values.size() * sizeof(T)));
    EXPECT_DRIVER(cuMemcpyHtoD(pointer, values.data(), values.size() * sizeof(T)));
    return pointer;
  }

  template <typename T = int>
  static std::vector<T> download(CUdeviceptr pointer, size_t count) {
    std::vector<T> values(count);
    EXPECT_DRIVER(cuMemcpyDtoH(values.data(), pointer, count * sizeof(T)));
    return values;
  }

  /// What one thread of the kernel stores through its parameter.
  static int resultOf(const std::string& image, const char* kernel = "k") {
    CUmodule module = nullptr;
    EXPECT_DRIVER(cuModuleLoadData(&module, image.data()));
    const CUdeviceptr out = upload<int>({-1});
    EXPECT_DRIVER(launch(find(module, kernel), 1, out));
    return download(out, 1)[0];
  }

  static int attribute(CUdevice_attribute which) {
    int value = -1;
    EXPECT_DRIVER(cuDeviceGetAttribute(&value, which, 0));
    return value;
  }

  CUcontext context = nullptr;
};
