// The public headers, as compilers and C libraries other than ours meet them.

#include "tests/tools/shell.h"

namespace vernier::tests {
namespace {

using Headers = ShellTest;

/// Lists the headers that a program may include, other than those of the C++ libraries that come with CUDA.
constexpr const char* kListHeaders = R"(cd "$TOOLKIT/include"
  mapfile -t headers < <(find *.h nvfunctional cooperative_groups crt nvtx3 -type f ! -name '*.hpp' ! -iname '*vdpau*')
  cd "$OLDPWD"
)";

TEST_F(Headers, EachCompilesAloneAsC) {
  output(std::string(kListHeaders) + R"(
    for header in "${headers[@]}"; do
      [[ $header == *nvfunctional || $header == cuda_fp[468].h || $header == curand_* ]] && continue
      echo "#include <$header>" > "${header//\//_}.c"
    done
    gcc -std=c99 -Wall -Wextra -Werror -fsyntax-only -I"$TOOLKIT/include" *.c)");
}

TEST_F(Headers, AllCompileTogetherAsCppAndAsCuda) {
  output(std::string(kListHeaders) + R"(
    # As in CUDA, cublas.h and cublas_v2.h exclude each other.
    printf '#include <%s>\n' "${headers[@]}" | grep -v '<cublas.h>' | tee all.cpp > all.cu
    g++ -std=c++11 -Wall -Wextra -Werror -fsyntax-only -I"$TOOLKIT/include" all.cpp
    nvcc -std=c++11 -arch=host -c all.cu)");
}

TEST_F(Headers, TheyBringWhatProgramsTakeForGranted) {
  write("a.cpp", R"(#include <cuda_runtime.h>
    #if !defined(__CUDA_RUNTIME_H__) || !defined(__DRIVER_TYPES_H__) || !defined(__VECTOR_TYPES_H__)
    #error
    #endif
    #include <device_launch_parameters.h>
    #include <nvToolsExt.h>
    constexpr uint3 kSize = dim3(2);
    inline __device__ unsigned index() { return threadIdx.x + blockDim.x * blockIdx.x; }
    int main() {
      nvtxRangePushA("all");
      cudaDataType type = CUDA_R_32F;
      free(malloc(std::move(kSize.x)));
      nvtxRangePop();
      exit(type);
    })");
  output(R"(g++ -I"$TOOLKIT/include" a.cpp -L"$TOOLKIT/lib64" -lnvToolsExt && ./a.out)");
  output("echo 'std::function<void()> f;' > a.cu && nvcc --extended-lambda -arch=host -c a.cu");
}

TEST_F(Headers, Bfloat16WorksAfterAProjectsOwnHeaderForHalves) {
  write("own/cuda_fp16.h", R"(#define __CUDA_FP16_H__
    struct __half { unsigned short bits; };
    __host__ __device__ float __half2float(__half);)");
  write("a.cu", R"(#include <cuda_fp16.h>
    #include <cuda_bf16.h>
    __global__ void k(__nv_bfloat16* sum, __half other) { *sum = *sum + __nv_bfloat16(other); })");
  EXPECT_THAT(output("nvcc -Iown -ptx -rdc=true a.cu && cat a.ptx"), HasSubstr("__half2float"));
}

TEST_F(Headers, CudasMathAgreesWithALaterGlibc) {
  // From 2.42 on, glibc declares all of these.
  write("glibc/math.h", R"(#include_next <math.h>
    #define LATER_GLIBC 1
    extern "C" double rsqrt(double) noexcept, sinpi(double) noexcept, cospi(double) noexcept;
    extern "C" float rsqrtf(float) noexcept, sinpif(float) noexcept, cospif(float) noexcept;)");
  write("a.cu",
        R"(static_assert(LATER_GLIBC);
    __host__ __device__ void show(double x) { printf("%g %g %g\n", sinpi(x), rsqrtf(8 * x), normcdfinv(x)); }
    __global__ void k(double x) { show(x); }
    int main(int count, char**) { show(count / 2.0); k<<<1, 1>>>(count / 2.0); return cudaDeviceSynchronize(); })");
  EXPECT_EQ(output("nvcc -isystem glibc a.cu && SCALE_DEVICE=host ./a.out"), "1 0.5 0\n1 0.5 0\n");
}

}  // namespace
}  // namespace vernier::tests
