// Which path the compiler picks for a kernel. The conformance suite shows that each path is right.

#include "tests/tools/shell.h"

namespace vernier::tests {
namespace {

class KernelPaths : public ShellTest {
 protected:
  std::string reportOn(const std::string& body, const std::string& helpers = "") const {
    write(
        "k.cu",
        formatted("{}\n__global__ void k(int* p, int n) {{ const int t = threadIdx.x; int v = p[t];\n{}\np[t] = v; }}",
                  helpers, body));
    return output("nvcc -c k.cu -arch=gfx90a --resource-usage 2>&1");
  }
};

TEST_F(KernelPaths, EverydayKernelsStayInLockstep) {
  for (const char* body : {
           "while (v > 1) v = v % 2 ? 3 * v + 1 : v / 2;",
           "if (t >= n) return; __syncthreads(); v = p[t ^ 1];",
           "for (int s = n; s > 0; s /= 2) { if (t < s) p[t] += p[t + s]; __syncthreads(); }",
           "for (int i = t; i < n; i += 32) v += p[i]; v += __shfl_down_sync(~0u, v, 1);",
           "v = __shfl_xor_sync(~0u, v, 1); __syncthreads(); if (v > 0) v = __shfl_sync(~0u, v, 0);",
           "while (__any_sync(~0u, v > 0)) v -= 3;",
           "for (int i = t; i < n; i += 64) atomicAdd(&p[p[i]], 1);",
           "for (int i = t; i < n; i += 64) if (p[i] > 0) p[n + atomicAdd(p, 1)] = i;",
           "int seen = *p, old; do { old = seen; seen = atomicCAS(p, old, old * v); } while (seen != old);",
           "int s = *p; while (v > s) { const int old = s; s = atomicCAS(p, old, v); if (s == old) break; }",
           "for (int i = 0; i < n; ++i) { assert(p[i] != t); __syncthreads(); }",
           "if (t == 0) while (*(volatile int*)p != n) {} __syncthreads();",
           "__shared__ int go; do { __syncthreads(); if (t == 0) go = atomicAdd(p, 0); __syncthreads(); } while (!go);",
           "for (const long long start = clock64(); clock64() - start < v;) {}",
           "if (v < 0) printf(\"%d\", v);",
       }) {
    EXPECT_THAT(reportOn(body), AllOf(HasSubstr("host: vector path"), HasSubstr("gfx90a: lockstep path"))) << body;
  }
}

TEST_F(KernelPaths, KernelsThatNeedIndependentThreadsSayWhyAndWhere) {
  const std::pair<std::string, std::string> cases[] = {
      {"while (atomicCAS(p, 0, 1) != 0) {}", "a loop that may wait for another thread"},
      {"while (*(volatile int*)p != t) {}", "a loop that may wait for another thread"},
      {"while (*p != t) __threadfence();", "a loop that may wait for another thread"},
      {"while (*p != t) __threadfence_block();", "a loop that may wait for another thread"},
      {"if (t % 2) { v = __shfl_sync(~0u, v, 0); p[0] = 1; } else { p[1] = 2; v = 3 * __shfl_sync(~0u, v + 1, 1); }",
       "a warp operation in divergent code"},
      {"for (int i = 0; i < v; ++i) { p[i] = t; __syncthreads(); }", "a barrier in divergent code"},
  };
  for (const auto& [body, reason] : cases) {
    const std::string verdict = "general path, because of " + reason + " at k.cu:3";
    EXPECT_THAT(reportOn(body), AllOf(HasSubstr("host: " + verdict), HasSubstr("gfx90a: " + verdict))) << body;
  }
}

TEST_F(KernelPaths, ABranchOnTheWarpIsUniformOnTheHost) {
  EXPECT_THAT(reportOn("if (t / 32 == n) v = __shfl_sync(~0u, v, 0); v = __shfl_sync(~0u, v, 1);"),
              HasSubstr("host: vector path, 32 lanes"));
}

TEST_F(KernelPaths, AGangIsAWholeWarpOnlyWhereLanesMayPassValues) {
  for (const char* body : {"v += p[t + 64];", "for (int i = t; i < n; i += blockDim.x) p[i] += v;",
                           "__shared__ int s[64]; s[t] = v; __syncthreads(); v = s[t ^ 1];"})
    EXPECT_THAT(reportOn(body), HasSubstr("host: vector path, 16 lanes")) << body;
  for (const char* body : {"v += p[t + 1];", "v += p[n];", "__shared__ int s[64]; s[t] = v; v = s[t ^ 1];"})
    EXPECT_THAT(reportOn(body), HasSubstr("host: vector path, 32 lanes")) << body;
}

TEST_F(KernelPaths, ThreadsThatWouldMostlyGatherRunOneAtATime) {
  EXPECT_THAT(
      reportOn("for (int i = v, end = p[t + 64]; i < end; ++i) v += table[table[i]];", "__device__ int table[99];"),
      HasSubstr("host: vector path, 1 lane"));
}

TEST_F(KernelPaths, WhatAWarpAgreesOnCanStillPartAWaveOfTwo) {
  write("k.cu", R"(__global__ void k(int* p) {
      for (int i = 0; i < __shfl_sync(~0u, p[threadIdx.x], 0); ++i) __syncthreads();
      p[threadIdx.x] = 0;
    })");
  EXPECT_THAT(output("nvcc -c k.cu -arch=gfx90a,gfx1030 --resource-usage 2>&1"),
              AllOf(HasSubstr("gfx90a: general"), HasSubstr("gfx1030: lockstep")));
}

TEST_F(KernelPaths, AStructParameterIsTheSameInAllThreadsUntilOneWritesToIt) {
  write("k.cu", R"(struct Counts { int each[8]; };
    __global__ void k(Counts counts, int* p, int n) {
      CHANGE;
      for (int i = 0; i < counts.each[n]; ++i) { p[i] = threadIdx.x; __syncthreads(); }
      p[threadIdx.x] = 0;
    })");
  const std::string compile = "nvcc -c k.cu -arch=gfx90a --resource-usage 2>&1 -DCHANGE=";
  EXPECT_THAT(output(compile),
              AllOf(HasSubstr("host: vector"), ContainsRegex("gfx90a: lockstep.* 0 bytes of scratch")));
  EXPECT_THAT(output(compile + "'counts.each[*p] = threadIdx.x'"),
              AllOf(HasSubstr("host: general"), HasSubstr("gfx90a: general")));
}

TEST_F(KernelPaths, AKernelWithThousandsOfBranchesTakesTheGeneralPathOnTheHost) {
  std::string body;
  for (int index = 0; index < 1100; ++index) body += formatted("if (t == n + {0}) p[{0}] = t;\n", index);
  write("k.cu", formatted("__global__ void k(int* p, int n) {{ const int t = threadIdx.x;\n{}}}", body));
  EXPECT_THAT(output("nvcc -c k.cu -arch=host --resource-usage 2>&1"),
              ContainsRegex("host: general path, because it has 22.. basic blocks"));
}

TEST_F(KernelPaths, AKernelWithAThousandStoresOfBytesTakesTheGeneralPathOnTheHost) {
  write("k.cu", R"(__global__ void k(char* p) {
    #pragma unroll
    for (int index = 0; index < 1000; ++index) p[1000 * threadIdx.x + index] = index + threadIdx.x;
  })");
  EXPECT_THAT(output("nvcc -c k.cu -arch=host --resource-usage 2>&1"),
              HasSubstr("host: general path, because it has 1000 stores of single bytes"));
}

TEST_F(KernelPaths, RecursionStaysOnTheFastPathUnlessItMayWait) {
  EXPECT_THAT(reportOn("v = f(v);", "__device__ int f(int n) { return n < 2 ? n : f(n - 1) * f(n - 2); }"),
              AllOf(HasSubstr("host: vector path, 16 lanes"), ContainsRegex("gfx90a: lockstep path.*dynamic stack")));
  EXPECT_THAT(reportOn("v = f(n);", "__device__ int f(int n) { __syncthreads(); return n < 2 ? n : f(n - 1) / 2; }"),
              HasSubstr("host: general path, because of a call of 'f(int)', which is not inlined and may wait"));
}

}  // namespace
}  // namespace vernier::tests
