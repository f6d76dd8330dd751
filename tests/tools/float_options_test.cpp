// -ftz, -prec-div, -prec-sqrt, -fmad and --use_fast_math.

#include "tests/tools/shell.h"

namespace vernier::tests {
namespace {

class FloatOptions : public ShellTest {
 protected:
  /// Runs a.out on both paths of the CPU and on the GPU.
  void expectEverywhere(const std::string& expected) const {
    for (const std::string& device :
         {std::string("SCALE_HOST_PATH=auto "), std::string("SCALE_HOST_PATH=scalar "), simulating("gfx1030") + " "})
      EXPECT_EQ(output(device + "./a.out"), expected) << device;
  }
};

/// Prints a digit for each result that a kernel gives: whether it is other than zero.
constexpr const char* kShow = R"(
  template <typename Kernel, typename... Arguments>
  void show(int count, Kernel kernel, Arguments... arguments) {
    unsigned* out;
    cudaMallocManaged(&out, count * sizeof *out);
    kernel<<<1, 32>>>(out, arguments...);
    cudaDeviceSynchronize();
    for (int index = 0; index < count; ++index) printf("%d", out[index] != 0);
    printf(" ");
  }
  #define BITS __float_as_uint
)";

TEST_F(FloatOptions, FtzFlushesFloatsThatAreComputedWithAndNothingElse) {
  write("a.cu", std::string("#include <cuda_bf16.h>") + kShow + R"(
    __global__ void flushed(unsigned* out, float tiny, float small) {
      out[0] = tiny > 0, out[1] = BITS(small * small), out[2] = BITS(sqrtf(tiny)), out[3] = BITS(tiny * 1.0f);
      out[4] = BITS(fabsf(tiny)), out[5] = BITS(fmaxf(tiny, 0)), out[6] = (int)ceilf(tiny), out[7] = BITS(tiny / small);
      out[8] = BITS(expf(small - 95)), out[9] = logf(tiny) > -200;
    }
    __global__ void halves(unsigned* out, float tiny, __half narrow) {
      out[0] = BITS(tiny + tiny), out[1] = BITS(tiny), out[2] = BITS(narrow + narrow);
    }
    __global__ void doubles(unsigned* out, float tiny, double wide) {
      out[0] = BITS(tiny + tiny), out[1] = (double)tiny > 0, out[2] = BITS(wide * 1e120), out[3] = wide * wide != 0;
    }
    __global__ void bfloats(unsigned* out, float tiny) {
      const __nv_bfloat16 narrow = tiny;
      out[0] = BITS(tiny + tiny), out[1] = BITS(narrow + narrow), out[2] = __hgt(narrow, 0);
    }
    __global__ void assembly(unsigned* out, float tiny) {
      float sum;
      asm("add.f32 %0, %1, %1;" : "=f"(sum) : "f"(tiny));
      out[0] = BITS(tiny + tiny), out[1] = BITS(sum);
    }
    int main() {
      show(10, flushed, 1e-40f, 1e-20f);
      show(3, halves, 1e-40f, __float2half(1e-6f));
      show(4, doubles, 1e-40f, 1e-160);
      show(3, bfloats, 1e-39f);
      show(2, assembly, 1e-40f);
    })");
  output("nvcc -arch=gfx1030 a.cu");
  expectEverywhere("1111111111 111 1111 111 11 ");
  for (const std::string options : {"-ftz=true", "--use_fast_math", "--use_fast_math --embed-ptx"}) {
    SCOPED_TRACE(options);
    output("nvcc -arch=gfx1030 a.cu " + options);
    expectEverywhere("0000000000 011 0001 011 01 ");
  }
}

TEST_F(FloatOptions, EachFileKeepsItsOwnWhenTheyAreLinked) {
  write("flushes.cu", R"(
    __device__ float keptSum(float a);
    __device__ float flushedSum(float a) { return a + a; }
    __global__ void mixed(unsigned* out, float a) { out[0] = __float_as_uint(a + a), out[1] = __float_as_uint(keptSum(a)); }
    __global__ void alone(unsigned* out, float a) { out[0] = __float_as_uint(flushedSum(a)); })");
  write("keeps.cu", std::string(kShow) + R"(
    __device__ float flushedSum(float a);
    __device__ float keptSum(float a) { return a + a; }
    __global__ void mixed(unsigned*, float), alone(unsigned*, float);
    __global__ void keeps(unsigned* out, float a) { out[0] = BITS(a + a), out[1] = BITS(flushedSum(a)); }
    int main() { show(2, mixed, 1e-40f), show(1, alone, 1e-40f), show(2, keeps, 1e-40f); })");
  output("nvcc -dc --use_fast_math flushes.cu && nvcc -dc keeps.cu && nvcc -arch=gfx1030 flushes.o keeps.o");
  expectEverywhere("01 0 10 ");
}

TEST_F(FloatOptions, LooseDivisionsAndRootsAreShorterAndStayWithinTwoUlps) {
  write("a.cu", std::string(kShow) + R"(
    __device__ bool isFar(float near, float exact) { return abs(__float_as_int(near) - __float_as_int(exact)) > 2; }
    __global__ void check(unsigned* out, unsigned seed) {
      out[0] = out[1] = 0;
      __syncthreads();
      for (unsigned round = 0, bits = seed * (threadIdx.x + 1); round < 100; ++round, bits = bits * 1664525 + 12345) {
        const float a = __uint_as_float(bits % 0x7f000000), b = __uint_as_float(__brev(bits) % 0x7f000000 + 1);
        if (isFar(a / b, __fdiv_rn(a, b))) out[0] = 1;
        if (isFar(sqrtf(a), __fsqrt_rn(a))) out[1] = 1;
      }
    }
    extern "C" __global__ void plain(float* x) { x[threadIdx.x] = sqrtf(x[threadIdx.x]) / x[32]; }
    int main() { show(2, check, 0x9e3779b9u); })");
  output("nvcc -arch=gfx1030 -prec-div=false -prec-sqrt=false a.cu");
  expectEverywhere("00 ");
  const auto length = [&](const std::string& options) {
    return std::stoi(output("nvcc -arch=gfx1030 -cubin a.cu " + options +
                            " && $LLVM/llvm-objdump -d --disassemble-symbols=plain a.cubin | grep -c '\tv_'"));
  };
  const int loose = length("-prec-div=false -prec-sqrt=false");
  EXPECT_LT(loose, length(""));
  EXPECT_LT(2 * length("--use_fast_math"), loose);
}

TEST_F(FloatOptions, PtxShowsThemAndAnOptionBeatsFastMathInAnyOrder) {
  write("a.cu", R"(#include <cuda_fp16.h>
    __global__ void k(float* x, __half2* h) { x[0] = sqrtf(x[1]) / x[2], h[0] = h[1] * h[2]; })");
  const auto ptx = [&](const std::string& options) { return output("nvcc -ptx a.cu -o - " + options); };
  EXPECT_THAT(ptx("--use_fast_math"),
              AllOf(HasSubstr("div.approx.ftz.f32"), HasSubstr("sqrt.approx.ftz.f32"), HasSubstr("mul.f16x2")));
  EXPECT_THAT(ptx("-prec-div=false"), AllOf(HasSubstr("div.full.f32"), Not(HasSubstr("sqrt.approx"))));
  EXPECT_THAT(ptx("-ftz=false -prec-div=true --use_fast_math -fmad=false"),
              AllOf(HasSubstr("div.rn.f32"), HasSubstr("sqrt.approx.f32"), HasSubstr("mul.rn.f16x2")));
}

}  // namespace
}  // namespace vernier::tests
