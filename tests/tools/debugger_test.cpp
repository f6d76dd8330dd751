#include "tests/tools/shell.h"

namespace vernier::tests {
namespace {

class Debugger : public ShellTest {};

TEST_F(Debugger, StopsOnALineOfAKernelAndPrintsItsVariables) {
  buildProgram(R"(__device__ int table[3] = {1, 2, 3}; struct Pair { float a; int b; };
                  __device__ int twice(int value) { const int result = value * 2;
                    return result; }
                  __global__ void k(int* out, Pair pair) {
                    __shared__ int tile[4];
                    const int mine = threadIdx.x + 10;
                    tile[threadIdx.x] = twice(mine) + table[1];
                    __syncthreads();
                    out[threadIdx.x] = __shfl_xor_sync(15, tile[3 - threadIdx.x], 1) + sinf(pair.a); })",
               R"(int* out; cudaMallocManaged(&out, 16); k<<<1, 4>>>(out, {0, 7}); cudaDeviceSynchronize();
                  printf("result %d\n", out[0]);)",
               "-G");
  EXPECT_THAT(output(R"(timeout 120 gdb -q -batch -ex 'set breakpoint pending on' -ex 'tbreak a.cu:5' \
                          -ex 'break a.cu:11 if threadIdx.x == 2' -ex run -ex backtrace -ex 'print result' -ex continue \
                          -ex 'info locals' -ex 'print pair' -ex 'print table' -ex continue ./a.out)"),
              AllOf(HasSubstr("twice (value=10) at a.cu:5"), ContainsRegex("#1 .* in k \\(.*a.cu:9"),
                    HasSubstr("$1 = 20"), HasSubstr("mine = 12"), HasSubstr("threadIdx = {x = 2, y = 0, z = 0}"),
                    HasSubstr("tile = {22, 24, 26, 28}"), HasSubstr("{a = 0, b = 7}"), HasSubstr("{1, 2, 3}"),
                    HasSubstr("result 26")));
}

TEST_F(Debugger, ABreakpointSetBeforeTheRunStaysInItsKernelAndKnowsItsVariables) {
  write("a.cu", R"(template <class T> __global__ void fill(T* out) {
      const int i = blockIdx.x * blockDim.x + threadIdx.x;
      out[i] = i;
    }
    int main() { int* out; cudaMalloc(&out, 128); fill<<<4, 8>>>(out); return cudaDeviceSynchronize(); })");
  EXPECT_THAT(
      output(R"(nvcc -g -G a.cu; timeout 120 gdb -q -batch -ex 'tbreak a.cu:3 if threadIdx.x == 2 && blockIdx.x == 1' \
                          -ex run -ex 'print i' -ex kill -ex 'tbreak a.cu:3 if i == 27' -ex run -ex 'print blockIdx.x' \
                          -ex kill -ex 'tbreak a.cu:2' -ex run -ex 'print gridDim.x' ./a.out)"),
      AllOf(HasSubstr("$1 = 10"), HasSubstr("$2 = 3"), HasSubstr("$3 = 4")));
}

TEST_F(Debugger, LanesThatPassValuesThroughMemoryStayInLockstep) {
  buildProgram(R"(__device__ int next(const int* values) { return values[(threadIdx.x + 1) % 32]; }
                  __global__ void rotate(int* values) { values[threadIdx.x] = next(values); }
                  __global__ void copy(int* to, const int* from) { to[threadIdx.x] = from[threadIdx.x]; })",
               R"(int* p; cudaMallocManaged(&p, 256); for (int i = 0; i < 64; ++i) p[i] = i;
                  rotate<<<1, 32>>>(p); copy<<<1, 31>>>(p + 33, p + 32); cudaDeviceSynchronize();
                  printf("%d %d %d", p[0], p[31], p[63]);)",
               "-G");
  EXPECT_EQ(output("./a.out"), "1 0 62");
}

}  // namespace
}  // namespace vernier::tests
