// Two devices.

#include <algorithm>
#include <array>
#include <memory>

#include "support.h"

namespace {

using testing::Each;

__device__ int perDevice = 1;
__managed__ int forAllDevices = 1;

__global__ void addFrom(int* to, const int* from) { to[threadInGrid()] += from[threadInGrid()]; }
__global__ void holdUntil(const volatile int* open) {
  while (*open == 0) __nanosleep(1000);
}

class Peers : public testing::Test {
 protected:
  void SetUp() override {
    int count = 0;
    ASSERT_CUDA(cudaGetDeviceCount(&count));
    if (count < 2) GTEST_SKIP() << "there is only one device";
    ASSERT_CUDA(cudaDeviceCanAccessPeer(&reachable, 0, 1));
  }

  void TearDown() override { EXPECT_CUDA(cudaSetDevice(0)); }

  /// Leaves device 0 current.
  static std::unique_ptr<DeviceArray<int>> onSecond(const std::vector<int>& values) {
    EXPECT_CUDA(cudaSetDevice(1));
    auto array = std::make_unique<DeviceArray<int>>(values);
    EXPECT_CUDA(cudaSetDevice(0));
    return array;
  }

  int reachable = 0;
};

TEST_F(Peers, AResetOfOneLeavesTheOtherItsManagedVariables) {
  int value = 0;
  for (const int device : {0, 1}) {
    ASSERT_CUDA(cudaSetDevice(device));
    ASSERT_CUDA(cudaMemcpyFromSymbol(&value, forAllDevices, sizeof value));
  }
  for (const int device : {0, 1}) {
    ASSERT_CUDA(cudaSetDevice(device));
    ASSERT_CUDA(cudaDeviceReset());
    ASSERT_CUDA(cudaSetDevice(1 - device));
    EXPECT_CUDA(cudaMemcpyToSymbol(forAllDevices, &device, sizeof device));
    EXPECT_CUDA(cudaMemcpyFromSymbol(&value, forAllDevices, sizeof value));
    EXPECT_EQ(value, device);
  }
}

TEST_F(Peers, AnExecutablesKernelCannotMoveToAnotherDevice) {
  const DeviceArray<int> values(1);
  int* pointer = values;
  std::array<void*, 2> arguments{static_cast<void*>(&pointer), static_cast<void*>(&pointer)};
  const cudaKernelNodeParams parameters{
      reinterpret_cast<void*>(addFrom), dim3(1), dim3(1), 0, arguments.data(), nullptr};
  cudaGraph_t graph = nullptr;
  cudaGraphNode_t node = nullptr;
  cudaGraphExec_t executable = nullptr;
  ASSERT_CUDA(cudaGraphCreate(&graph, 0));
  ASSERT_CUDA(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &parameters));
  ASSERT_CUDA(cudaGraphInstantiate(&executable, graph, 0));
  ASSERT_CUDA(cudaSetDevice(1));
  EXPECT_FAILS(cudaGraphExecKernelNodeSetParams(executable, node, &parameters), cudaErrorInvalidValue);
  EXPECT_CUDA(cudaGraphExecDestroy(executable));
  EXPECT_CUDA(cudaGraphDestroy(graph));
}

TEST_F(Peers, EachHasItsOwnVariablesAndKnowsItsOwnMemory) {
  const int changed = 2;
  int value = 0;
  ASSERT_CUDA(cudaMemcpyToSymbol(perDevice, &changed, sizeof changed));
  ASSERT_CUDA(cudaSetDevice(1));
  ASSERT_CUDA(cudaMemcpyFromSymbol(&value, perDevice, sizeof value));
  EXPECT_EQ(value, 1);
  cudaPointerAttributes attributes{};
  ASSERT_CUDA(cudaPointerGetAttributes(&attributes, onSecond({0})->data()));
  EXPECT_EQ(attributes.device, 1);
}

TEST_F(Peers, CopiesAndFillsNeedNoAccess) {
  for (const int count : {5, 700001}) {
    const auto values = tabulate(count, [](int i) { return static_cast<int>(scramble(i)); });
    const auto remote = onSecond(values);
    const DeviceArray<int> local(count);
    ASSERT_CUDA(cudaMemcpyPeer(local, 0, *remote, 1, local.bytes()));
    EXPECT_TRUE(local.read() == values);
    ASSERT_CUDA(cudaMemset(*remote, 0, local.bytes()));
    EXPECT_TRUE(remote->read() == std::vector<int>(count));
    ASSERT_CUDA(cudaMemcpyPeerAsync(*remote, 1, local, 0, local.bytes()));
    ASSERT_CUDA(cudaDeviceSynchronize());
    EXPECT_TRUE(remote->read() == values);
  }
}

TEST_F(Peers, ABoxGoesBetweenThem) {
  const auto remote = onSecond(tabulate(8, [](int i) { return i + 1; }));
  const DeviceArray<int> local(4);
  cudaMemcpy3DPeerParms copy{};
  copy.srcDevice = 1;
  copy.srcPtr = make_cudaPitchedPtr(*remote, 8, 2, 2);
  copy.srcPos = make_cudaPos(4, 0, 0);
  copy.dstPtr = make_cudaPitchedPtr(local, 4, 1, 2);
  copy.extent = {4, 2, 2};
  ASSERT_CUDA(cudaMemcpy3DPeer(&copy));
  EXPECT_THAT(local.read(), testing::ElementsAre(2, 4, 6, 8));
}

TEST_F(Peers, AccessCoversEarlierAndLaterAllocationsOrIsRefused) {
  const auto earlier = onSecond(std::vector(64, 10));
  if (reachable == 0) {
    EXPECT_FAILS(cudaDeviceEnablePeerAccess(1, 0), cudaErrorPeerAccessUnsupported);
    return;
  }
  ASSERT_CUDA(cudaDeviceEnablePeerAccess(1, 0));
  EXPECT_FAILS(cudaDeviceEnablePeerAccess(1, 0), cudaErrorPeerAccessAlreadyEnabled);
  const auto later = onSecond(std::vector(1 << 20, 5));
  ASSERT_CUDA(cudaSetDevice(1));
  ASSERT_CUDA(cudaDeviceSynchronize());
  ASSERT_CUDA(cudaSetDevice(0));
  addFrom<<<1, 64>>>(*earlier, *later);
  EXPECT_THAT(earlier->read(), Each(15));
  EXPECT_CUDA(cudaDeviceDisablePeerAccess(1));
  EXPECT_FAILS(cudaDeviceDisablePeerAccess(1), cudaErrorPeerAccessNotEnabled);

  ASSERT_CUDA(cudaSetDevice(1));
  addFrom<<<1, 64>>>(*earlier, *later);
  EXPECT_THAT(earlier->read(), Each(20));
}

TEST_F(Peers, AStreamCanWaitForAnotherDevicesEvent) {
  int* shared = nullptr;
  cudaEvent_t event = nullptr;
  ASSERT_CUDA(cudaHostAlloc(&shared, 4 * sizeof(int), cudaHostAllocPortable));
  std::ranges::copy(std::array{0, 1, 10, 100}, shared);
  ASSERT_CUDA(cudaEventCreate(&event));
  holdUntil<<<1, 1>>>(shared);
  addFrom<<<1, 1>>>(shared + 2, shared + 1);
  ASSERT_CUDA(cudaEventRecord(event));
  ASSERT_CUDA(cudaSetDevice(1));
  ASSERT_CUDA(cudaStreamWaitEvent(nullptr, event));
  addFrom<<<1, 1>>>(shared + 3, shared + 2);
  EXPECT_EQ(cudaStreamQuery(nullptr), cudaErrorNotReady);
  *static_cast<volatile int*>(shared) = 1;
  ASSERT_CUDA(cudaDeviceSynchronize());
  EXPECT_EQ(shared[3], 111);
  EXPECT_CUDA(cudaEventDestroy(event));
  EXPECT_CUDA(cudaFreeHost(shared));
}

}  // namespace
