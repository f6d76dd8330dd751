// Devices, and launches that are refused.

#include <thread>

#include "support.h"

namespace {

__global__ void mark(int* flag) { *flag = 1; }
__global__ void __launch_bounds__(64) markWithBounds(int* flag) { *flag = 1; }

TEST(Devices, PropertiesAgreeWithAttributes) {
  int count = 0;
  ASSERT_CUDA(cudaGetDeviceCount(&count));
  ASSERT_GE(count, 1);
  cudaDeviceProp properties{};
  ASSERT_CUDA(cudaGetDeviceProperties(&properties, 0));
  EXPECT_STRNE(properties.name, "");
  EXPECT_EQ(properties.warpSize, 32);
  EXPECT_EQ(properties.maxThreadsPerBlock, 1024);
  EXPECT_EQ(properties.sharedMemPerBlock, 49152U);
  EXPECT_GE(properties.major, 8);
  int processors = 0;
  ASSERT_CUDA(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0));
  EXPECT_EQ(processors, properties.multiProcessorCount);

  int isOwnPeer = 1;
  ASSERT_CUDA(cudaDeviceCanAccessPeer(&isOwnPeer, 0, 0));
  EXPECT_EQ(isOwnPeer, 0);

  EXPECT_FAILS(cudaSetDevice(count), cudaErrorInvalidDevice);
  EXPECT_FAILS(cudaGetDeviceProperties(&properties, -1), cudaErrorInvalidDevice);
  EXPECT_FAILS(cudaGetDevice(nullptr), cudaErrorInvalidValue);
}

TEST(Launches, ABadConfigurationRunsNothing) {
  const DeviceArray<int> flag(1);
  const std::pair<dim3, dim3> shapes[] = {{0, 1},          {1, 0},          {1, 1025},       {1, {32, 32, 2}},
                                          {1, {1, 1, 65}}, {{1, 65536}, 1}, {0x80000000U, 1}};
  for (const auto& [grid, block] : shapes) {
    mark<<<grid, block>>>(flag);
    EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidConfiguration);
  }
  mark<<<1, 1, 1 << 20>>>(flag);
  EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidValue);
  markWithBounds<<<1, 65>>>(flag);
  EXPECT_NE(cudaGetLastError(), cudaSuccess);
  EXPECT_EQ(flag.read()[0], 0);
}

TEST(Launches, AKernelCanBeLaunchedByItsAddress) {
  const DeviceArray<int> flag(1);
  int* pointer = flag;
  void* arguments[] = {&pointer};
  ASSERT_CUDA(cudaLaunchKernel(markWithBounds, 1, 64, arguments));
  EXPECT_EQ(flag.read()[0], 1);
  EXPECT_NE(cudaLaunchKernel(reinterpret_cast<const void*>(&pointer), 1, 1, arguments, 0, nullptr), cudaSuccess);
  EXPECT_NE(cudaGetLastError(), cudaSuccess);
}

TEST(Errors, TheLastOneStaysUntilItIsTakenAndIsEachThreadsOwn) {
  EXPECT_EQ(cudaSetDevice(-5), cudaErrorInvalidDevice);
  EXPECT_CUDA(cudaDeviceSynchronize());
  std::thread([] { EXPECT_CUDA(cudaGetLastError()); }).join();
  EXPECT_EQ(cudaPeekAtLastError(), cudaErrorInvalidDevice);
  EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidDevice);
  EXPECT_CUDA(cudaPeekAtLastError());
}

TEST(Errors, CodesHaveNamesAndTexts) {
  EXPECT_STREQ(cudaGetErrorName(static_cast<cudaError_t>(700)), "cudaErrorIllegalAddress");
  EXPECT_STREQ(cudaGetErrorString(cudaSuccess), "no error");
  EXPECT_STREQ(cudaGetErrorString(static_cast<cudaError_t>(4321)), "unrecognized error code");
}

__device__ int survivor = 5;

TEST(Devices, AResetStartsAfresh) {
  void* memory = nullptr;
  int value = 6;
  ASSERT_CUDA(cudaMalloc(&memory, 4));
  ASSERT_CUDA(cudaMemcpyToSymbol(survivor, &value, sizeof value));
  ASSERT_CUDA(cudaDeviceReset());
  EXPECT_FAILS(cudaMemset(memory, 0, 4), cudaErrorInvalidValue);
  ASSERT_CUDA(cudaMemcpyFromSymbol(&value, survivor, sizeof value));
  EXPECT_EQ(value, 5);
}

}  // namespace
