#include <thread>

#include "tests/driver/support.h"

namespace {

class Contexts : public DriverTest {
 protected:
  static CUcontext current() {
    CUcontext found = nullptr;
    EXPECT_DRIVER(cuCtxGetCurrent(&found));
    return found;
  }

  static bool isPrimaryActive() {
    unsigned flags = 0;
    int isActive = 0;
    EXPECT_DRIVER(cuDevicePrimaryCtxGetState(0, &flags, &isActive));
    return isActive != 0;
  }

  static void onNewThread(auto body) { std::thread(body).join(); }
};

TEST_F(Contexts, BothApisDescribeOneDevice) {
  cudaDeviceProp properties{};
  ASSERT_EQ(cudaGetDeviceProperties(&properties, 0), cudaSuccess);
  std::array<char, 4> name{};
  EXPECT_DRIVER(cuDeviceGetName(name.data(), name.size(), 0));
  EXPECT_EQ(name.data(), std::string(properties.name, 3));
  EXPECT_EQ(attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT), properties.multiProcessorCount);
  for (int each = 1; each < CU_DEVICE_ATTRIBUTE_MAX; ++each) attribute(static_cast<CUdevice_attribute>(each));
  int value = 0;
  EXPECT_REFUSED(cuDeviceGetAttribute(&value, CU_DEVICE_ATTRIBUTE_MAX, 0), CUDA_ERROR_INVALID_VALUE,
                 "CUdevice_attribute");
  EXPECT_REFUSED(cuDeviceGet(&value, 77), CUDA_ERROR_INVALID_DEVICE, "cuDeviceGet: there is no device 77");
}

TEST_F(Contexts, EachThreadHasAStack) {
  CUcontext second = nullptr;
  CUcontext popped = nullptr;
  EXPECT_DRIVER(cuCtxCreate(&second, CU_CTX_SCHED_YIELD, 0));
  EXPECT_EQ(current(), second);
  EXPECT_DRIVER(cuCtxPopCurrent(&popped));
  EXPECT_EQ(popped, second);
  EXPECT_EQ(current(), context);
  onNewThread([&] {
    CUdeviceptr pointer = 0;
    EXPECT_EQ(current(), nullptr);
    EXPECT_REFUSED(cuMemAlloc(&pointer, 4), CUDA_ERROR_INVALID_CONTEXT, "cuMemAlloc: no context is current");
    EXPECT_EQ(cuStreamSynchronize(nullptr), CUDA_ERROR_INVALID_CONTEXT);
    EXPECT_EQ(cuCtxPopCurrent(nullptr), CUDA_ERROR_INVALID_CONTEXT);
    EXPECT_DRIVER(cuCtxPushCurrent(second));
    unsigned flags = 0;
    EXPECT_DRIVER(cuCtxGetFlags(&flags));
    EXPECT_EQ(flags, CU_CTX_SCHED_YIELD);
    onNewThread([&] { EXPECT_DRIVER(cuCtxDestroy(second)); });
    EXPECT_EQ(cuMemAlloc(&pointer, 4), CUDA_ERROR_CONTEXT_IS_DESTROYED);
    EXPECT_EQ(cudaFree(nullptr), cudaErrorContextIsDestroyed);
  });
  EXPECT_EQ(cuCtxSetCurrent(second), CUDA_ERROR_INVALID_CONTEXT);
}

TEST_F(Contexts, DestroyingOneFreesWhatIsItsOwnAndNoMore) {
  const CUdeviceptr kept = upload<int>({7});
  CUcontext second = nullptr;
  CUstream stream = nullptr;
  EXPECT_DRIVER(cuCtxCreate(&second, 0, 0));
  const CUdeviceptr lost = upload<int>({8});
  CUmodule module = loadKernels();
  EXPECT_DRIVER(cuStreamCreate(&stream, 0));
  EXPECT_DRIVER(cuCtxDestroy(second));
  EXPECT_EQ(current(), context);
  EXPECT_THAT(download(kept, 1), ElementsAre(7));
  EXPECT_EQ(cuMemGetAddressRange(nullptr, nullptr, lost), CUDA_ERROR_NOT_FOUND);
  EXPECT_EQ(cuStreamQuery(stream), CUDA_ERROR_INVALID_HANDLE);
  EXPECT_EQ(cuModuleUnload(module), CUDA_ERROR_INVALID_HANDLE);
}

TEST_F(Contexts, ThePrimaryOneLastsUntilItsLastUserLetsGo) {
  onNewThread([&] {
    EXPECT_DRIVER(cuDevicePrimaryCtxReset(0));
    EXPECT_FALSE(isPrimaryActive());
    CUcontext primary = nullptr;
    EXPECT_DRIVER(cuDevicePrimaryCtxRetain(&primary, 0));
    EXPECT_DRIVER(cuCtxSetCurrent(primary));
    const CUdeviceptr lost = upload<int>({1});
    EXPECT_EQ(cuCtxDestroy(primary), CUDA_ERROR_INVALID_CONTEXT);
    EXPECT_DRIVER(cuDevicePrimaryCtxRelease(0));
    EXPECT_FALSE(isPrimaryActive());
    EXPECT_EQ(cuMemGetAddressRange(nullptr, nullptr, lost), CUDA_ERROR_NOT_FOUND);
    EXPECT_EQ(cuDevicePrimaryCtxRelease(0), CUDA_ERROR_INVALID_CONTEXT);

    EXPECT_DRIVER(cuCtxSetCurrent(nullptr));
    void* kept = nullptr;
    ASSERT_EQ(cudaMalloc(&kept, 4), cudaSuccess);
    EXPECT_EQ(current(), primary);
    EXPECT_DRIVER(cuDevicePrimaryCtxRetain(&primary, 0));
    EXPECT_DRIVER(cuDevicePrimaryCtxRelease(0));
    EXPECT_TRUE(isPrimaryActive());
    EXPECT_DRIVER(cuMemFree(reinterpret_cast<CUdeviceptr>(kept)));
  });
}

TEST_F(Contexts, TheRuntimeApiWorksInTheCurrentOne) {
  cudaStream_t stream = nullptr;
  ASSERT_EQ(cudaStreamCreate(&stream), cudaSuccess);
  for (CUstream each : {stream, CU_STREAM_LEGACY, CU_STREAM_PER_THREAD}) {
    CUcontext owner = nullptr;
    EXPECT_DRIVER(cuStreamGetCtx(each, &owner));
    EXPECT_EQ(owner, context);
  }
}

TEST_F(Contexts, TheRuntimesLastErrorIsNotTheDrivers) {
  EXPECT_EQ(cuMemAlloc(nullptr, 0), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(cudaPeekAtLastError(), cudaSuccess);
  EXPECT_EQ(cudaSetDevice(-1), cudaErrorInvalidDevice);
  EXPECT_REFUSED(cuMemAlloc(nullptr, 0), CUDA_ERROR_INVALID_VALUE, "(CUDA_ERROR_INVALID_VALUE)");
  EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidDevice);
}

TEST_F(Contexts, AFaultIsStickyUntilANewContext) {
  EXPECT_DRIVER(launch(find(loadKernels(), "insist"), 1, 0));
  EXPECT_REFUSED(cuCtxSynchronize(), CUDA_ERROR_ASSERT, "kernels.cu");
  CUdeviceptr pointer = 0;
  EXPECT_EQ(cuMemAlloc(&pointer, 4), CUDA_ERROR_ASSERT);
  EXPECT_DRIVER(cuCtxDestroy(context));
  EXPECT_DRIVER(cuCtxCreate(&context, 0, 0));
  EXPECT_DRIVER(launch(find(loadKernels(), "insist"), 1, 1));
  EXPECT_DRIVER(cuCtxSynchronize());
}

TEST_F(Contexts, AKernelReachesAPeersMemory) {
  int canAccess = 0;
  if (cuDeviceCanAccessPeer(&canAccess, 1, 0) != CUDA_SUCCESS || canAccess == 0)
    GTEST_SKIP() << "it takes two GPUs that reach each other";
  const CUdeviceptr values = upload<int>({3});
  CUcontext peer = nullptr;
  EXPECT_DRIVER(cuCtxCreate(&peer, 0, 1));
  EXPECT_DRIVER(cuCtxEnablePeerAccess(context, 0));
  EXPECT_EQ(cuCtxEnablePeerAccess(context, 0), CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED);
  EXPECT_DRIVER(launch(find(loadKernels(), "scaleBy"), 1, char{1}, values, 2.0));
  EXPECT_DRIVER(cuCtxDestroy(peer));
  EXPECT_THAT(download(values, 1), ElementsAre(7));
}

}  // namespace
