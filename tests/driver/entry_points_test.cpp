#include <cudaTypedefs.h>
#include <cuda_vdpau_interop.h>
#include <dlfcn.h>

#include "tests/driver/support.h"

namespace {

class EntryPoints : public DriverTest {
 protected:
  template <typename Function>
  static Function* lookUp(const char* name, int version = CUDA_VERSION, cuuint64_t flags = 0) {
    void* found = nullptr;
    CUdriverProcAddressQueryResult outcome{};
    EXPECT_DRIVER(cuGetProcAddress(name, &found, version, flags, &outcome));
    EXPECT_EQ(outcome, found != nullptr ? CU_GET_PROC_ADDRESS_SUCCESS : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND);
    return reinterpret_cast<Function*>(found);
  }
};

TEST_F(EntryPoints, ANameGivesTheVersionThatTheCallerKnows) {
  CUcontext first = nullptr;
  CUcontext second = nullptr;
  EXPECT_DRIVER(lookUp<decltype(cuCtxCreate_v2)>("cuCtxCreate", 11000)(&first, 0, 0));
  EXPECT_DRIVER(lookUp<decltype(cuCtxCreate_v4)>("cuCtxCreate", 12050)(&second, nullptr, CU_CTX_SCHED_SPIN, 0));
  unsigned flags = 0;
  EXPECT_DRIVER(cuCtxGetFlags(&flags));
  EXPECT_EQ(flags, CU_CTX_SCHED_SPIN);
  for (CUcontext each : {second, first}) EXPECT_DRIVER(lookUp<decltype(cuCtxDestroy_v2)>("cuCtxDestroy")(each));
  CUdeviceptr pointer = 0;
  EXPECT_DRIVER(lookUp<decltype(cuMemAlloc_v2)>("cuMemAlloc")(&pointer, 4));
  EXPECT_NE(lookUp<void>("cuGetProcAddress", 11030), lookUp<void>("cuGetProcAddress", 12000));
  EXPECT_EQ(lookUp<void>("cuNothing"), nullptr);
  EXPECT_EQ(lookUp<void>("cudaMalloc"), nullptr);
  void* found = nullptr;
  EXPECT_EQ(cuGetProcAddress("cuInit", &found, CUDA_VERSION + 10, 0, nullptr), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(cudaGetDriverEntryPoint("cuInit", &found, cudaEnableDefault), cudaSuccess);
  EXPECT_EQ(found, lookUp<void>("cuInit"));
}

TEST_F(EntryPoints, ACallerOfCuda12FindsNoLaterFormByAddingV2) {
  for (const std::string name : {"cuCtxGetDevice", "cuCtxSynchronize"}) {
    EXPECT_EQ(dlsym(RTLD_DEFAULT, (name + "_v2").c_str()), nullptr) << name;
    EXPECT_NE(lookUp<void>(name.c_str(), 13000), lookUp<void>(name.c_str())) << name;
  }
}

TEST_F(EntryPoints, StreamZeroCanBeTheThreadsOwn) {
  unsigned long long own = 0;
  unsigned long long meant = 1;
  EXPECT_DRIVER(cuStreamGetId(CU_STREAM_PER_THREAD, &own));
  EXPECT_DRIVER(lookUp<decltype(cuStreamGetId)>("cuStreamGetId", CUDA_VERSION,
                                                CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM)(nullptr, &meant));
  EXPECT_EQ(meant, own);
  EXPECT_DRIVER(cuStreamGetId(nullptr, &meant));
  EXPECT_NE(meant, own);
}

static_assert(std::is_same_v<PFN_cuCtxCreate_v12050, decltype(&cuCtxCreate_v4)>);
static_assert(std::is_same_v<PFN_cuCtxCreate, decltype(&cuCtxCreate_v3)>);
static_assert(std::is_same_v<PFN_cuMemcpyHtoD_v7000_ptds, decltype(&cuMemcpyHtoD)>);

TEST_F(EntryPoints, ACallThatCannotWorkSaysWhy) {
  CUtensorMap map{};
  EXPECT_REFUSED(cuTensorMapReplaceAddress(&map, &map), CUDA_ERROR_NOT_SUPPORTED, "need compute capability 9.0");
  int device = 0;
  EXPECT_REFUSED(cudaVDPAUGetDevice(&device, 0, nullptr), cudaErrorNotSupported, "VA-API");
}

TEST_F(EntryPoints, TheOldQueryOfPropertiesStaysInsideTheOldStructure) {
  // As a binding would, which has no header to rename the call.
  const auto query =
      reinterpret_cast<decltype(&cudaGetDeviceProperties_v2)>(dlsym(RTLD_DEFAULT, "cudaGetDeviceProperties"));
  cudaDeviceProp properties{};
  properties.hostRegisterSupported = -1;
  EXPECT_EQ(query(&properties, 0), cudaSuccess);
  EXPECT_EQ(properties.warpSize, 32);
  EXPECT_EQ(properties.hostRegisterSupported, -1);
}

TEST_F(EntryPoints, EachCodeHasANameAndAText) {
  const char* text = nullptr;
  EXPECT_DRIVER(cuGetErrorName(CUDA_ERROR_NOT_FOUND, &text));
  EXPECT_STREQ(text, "CUDA_ERROR_NOT_FOUND");
  EXPECT_DRIVER(cuGetErrorString(CUDA_ERROR_OUT_OF_MEMORY, &text));
  EXPECT_STREQ(text, "out of memory");
  EXPECT_DRIVER(cuGetErrorString(CUDA_ERROR_NOT_FOUND, &text));
  EXPECT_STREQ(text, "named symbol not found");
  EXPECT_EQ(cuGetErrorString(static_cast<CUresult>(cudaErrorInvalidConfiguration), &text), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(text, nullptr);
}

}  // namespace
