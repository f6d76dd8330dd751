// Programs as NVIDIA's nvcc builds them.

#include "tests/tools/shell.h"

namespace vernier::tests {
namespace {

using testing::MatchesRegex;

using Prebuilt = ShellTest;

TEST_F(Prebuilt, TheStaticRuntimeIsRefusedInOneLine) {
  // This is the first that the runtime of CUDA 13 asks of the driver.
  write("static.c", R"(int cuGetExportTable(void**, const char*);
    int main() {
      void* table;
      const char* id = "\xf8\xcf\xf9\x51\x21\x46\x8b\x4e\xb9\xe2\xfb\x46\x9e\x7c\x0d\xd9";
      return cuGetExportTable(&table, id) != 801 || cuGetExportTable(&table, id) != 801;
    })");
  EXPECT_THAT(output("nvcc static.c -lcuda && SCALE_DEVICE=host ./a.out 2>&1"),
              MatchesRegex("vernier: error: [^\n]*-cudart shared[^\n]*Vernier's nvcc[^\n]*\n"));
}

TEST_F(Prebuilt, CodeIsReadOnlyWhenItIsUsedAndEachCauseIsToldOnce) {
  write("shared.cpp", R"(#include <vernier/compiler_calls.h>
    const unsigned code[3][4] = {{0xba55ed50, 0x100001}, {0xba55ed50, 0x100001}, {0xba55ed50, 0x100007}};
    struct { int magic, version; const void *code, *unused; } wrappers[3];
    int main(int count, char**) {
      for (int file = 0; file < 3; ++file) {
        wrappers[file] = {0x466243b1, 1, code[file]};
        __cudaRegisterFunction(__cudaRegisterFatBinary(&wrappers[file]), code[file], 0, "k", 0, 0, 0, 0, 0, 0);
      }
      const auto launch = [](int file) { return cudaLaunchKernel(code[file], 1, 1, 0, 0, 0); };
      if (count == 2) return launch(0) != cudaErrorNoKernelImageForDevice || launch(1) != launch(0);
      return count == 3 ? launch(2) != cudaErrorInvalidKernelImage || launch(2) == 0 : cudaFree(0);
    })");
  EXPECT_EQ(output("nvcc shared.cpp && SCALE_DEVICE=host ./a.out 2>&1"), "");
  EXPECT_THAT(output("SCALE_DEVICE=host ./a.out machine-code 2>&1"),
              MatchesRegex("vernier: error: [^\n]*no PTX[^\n]*Vernier's nvcc[^\n]*-cudart shared[^\n]*\n"));
  EXPECT_EQ(output("SCALE_DEVICE=host ./a.out unknown version 2>&1"),
            "vernier: error: 'a.out': the fat binary has version 7, and only 1 is known\n");
}

TEST_F(Prebuilt, TheRuntimeOfCuda13HasItsOwnLayoutsAndSignatures) {
  // The numbers are those of CUDA 13.0's headers.
  write("13.c", R"(#include <stdio.h>
    struct Location { int type, id; };
    int cudaRuntimeGetVersion(int*), cudaDriverGetVersion(int*), cudaGetDeviceProperties(int*, int);
    int cudaDeviceGetAttribute(int*, int, int), cudaMallocManaged(void**, size_t, int), cudaDeviceSynchronize(void);
    int cudaMemPrefetchAsync(void*, size_t, struct Location, int, void*), cudaStreamCreate(void**);
    int cudaMemPrefetchBatchAsync(void**, size_t*, size_t, struct Location*, size_t*, size_t, long, void*);
    int cudaMemcpyBatchAsync(void**, void**, size_t*, size_t, int*, size_t*, size_t, void*);
    int cudaMemGetDefaultMemPool(void**, struct Location*, int), cudaDeviceGetDefaultMemPool(void**, int);
    int cudaGetDriverEntryPoint(const char*, int (**)(), long, int*);
    #define CHECK(x) if (!(x)) puts(#x)
    int main() {
      int runtime, driver, value, properties[253] = {[252] = 77};
      CHECK(!cudaRuntimeGetVersion(&runtime) && !cudaDriverGetVersion(&driver) && runtime == 13000 && driver == 13000);
      CHECK(!cudaGetDeviceProperties(properties, 0) && properties[252] == 77);
      const int offsetsOfAttributes[][2] = {{308, 10}, {360, 75}, {364, 76}, {384, 16}, {392, 19}, {396, 21}, {404, 22},
          {588, 41}, {604, 39}, {624, 81}, {636, 83}, {656, 89}, {668, 95}, {672, 97}, {688, 106}, {720, 115}, {760, 131}};
      for (int row = 0; row < 17; ++row) {
        cudaDeviceGetAttribute(&value, offsetsOfAttributes[row][1], 0);
        if (properties[offsetsOfAttributes[row][0] / 4] != value) printf("offset %d\n", offsetsOfAttributes[row][0]);
      }
      CHECK(!cudaDeviceGetAttribute(&value, 147, 0) && value == 0 && cudaDeviceGetAttribute(&value, 148, 0));

      void *to, *from = &runtime, *stream, *pools[2];
      size_t bytes = 4, first = 0, second = 1;
      struct Location device = {1, 0};
      int inOrder[6] = {1};
      CHECK(!cudaMallocManaged(&to, 4, 1) && !cudaStreamCreate(&stream));
      CHECK(!cudaMemPrefetchAsync(to, 4, device, 0, stream) && cudaMemPrefetchAsync(to, 4, device, 1, stream));
      CHECK(!cudaMemPrefetchBatchAsync(&to, &bytes, 1, &device, &first, 1, 0, stream));
      CHECK(cudaMemPrefetchBatchAsync(&to, &bytes, 1, &device, &second, 1, 0, stream));
      CHECK(!cudaMemcpyBatchAsync(&to, &from, &bytes, 1, inOrder, &first, 1, stream));
      CHECK(!cudaDeviceSynchronize() && *(int*)to == 13000);
      CHECK(!cudaMemGetDefaultMemPool(pools, &device, 1) && !cudaDeviceGetDefaultMemPool(pools + 1, 0) && *pools == pools[1]);
      int (*getDevice)();
      CHECK(!cudaGetDriverEntryPoint("cuCtxGetDevice", &getDevice, 0, 0) && !getDevice(&value, (void*)0) && value == 0);
      CHECK(getDevice(&value, (void*)-1));
    })");
  EXPECT_EQ(output(R"(cc 13.c "$TOOLKIT/lib64/libcudart.so.13"; scaleenv --device=host ./a.out 2>&1)"), "");
}

TEST_F(Prebuilt, TheCompilersHaveTheNamesOfCuda13Too) {
  write("open.c", R"(#define _GNU_SOURCE
    #include <dlfcn.h>
    #include <stdio.h>
    static void show(const char* library, const char* call) {
      int major = 0, minor = 0;
      ((int (*)(int*, int*))dlvsym(dlopen(library, RTLD_NOW), call, library))(&major, &minor);
      printf("%d.%d ", major, minor);
    }
    int main(void) {
      show("libnvrtc.so.13", "nvrtcVersion");
      show("libnvJitLink.so.13", "nvJitLinkVersion");
    })");
  EXPECT_EQ(output("cc open.c; scaleenv --device=host ./a.out"), "12.8 12.8 ");
}

TEST_F(Prebuilt, WhatNvidiasNvccBuildsRuns) {
  if (run("/usr/local/cuda/bin/ptxas --version | grep NVIDIA").status != 0)
    GTEST_SKIP() << "NVIDIA's nvcc is not in /usr/local/cuda";
  write("main.cu", R"(#include <cstdio>
    __device__ int square(int);
    __managed__ int values[16];
    __global__ void fill() { values[threadIdx.x] += square(threadIdx.x); }
    int main() {
      values[15] = 1000;
      fill<<<1, 16>>>();
      const cudaError_t error = cudaDeviceSynchronize();
      std::printf("%d %d\n", error, values[15]);
    })");
  write("square.cu", "__device__ int square(int x) { return x * x; }");
  output("PATH=/usr/bin:/bin /usr/local/cuda/bin/nvcc -arch=sm_75 -rdc=true -cudart shared main.cu square.cu");
  EXPECT_EQ(output("scaleenv --device=host ./a.out 2>&1"), "0 1225\n");
  EXPECT_EQ(output(simulating("gfx1030") + "scaleenv ./a.out 2>&1"), "0 1225\n");
}

}  // namespace
}  // namespace vernier::tests
