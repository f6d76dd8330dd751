#include <nvrtc.h>

#include <filesystem>
#include <fstream>

#include "tests/driver/support.h"

namespace {

class Nvrtc : public DriverTest {
 protected:
  void TearDown() override {
    EXPECT_EQ(nvrtcDestroyProgram(&program), NVRTC_SUCCESS);
    DriverTest::TearDown();
  }

  void create(const char* source, std::vector<const char*> headers = {}, std::vector<const char*> names = {}) {
    ASSERT_EQ(nvrtcCreateProgram(&program, source, "my \"file\".cu", headers.size(), headers.data(), names.data()),
              NVRTC_SUCCESS);
  }

  nvrtcResult compile(std::vector<const char*> options = {}) const {
    return nvrtcCompileProgram(program, options.size(), options.data());
  }

  std::string log() const { return fetch(program, nvrtcGetProgramLogSize, nvrtcGetProgramLog); }
  std::string ptx() const { return fetch(program, nvrtcGetPTXSize, nvrtcGetPTX); }
  std::string cubin() const { return fetch(program, nvrtcGetCUBINSize, nvrtcGetCUBIN); }

  const char* lowered(const char* expression) const {
    const char* name = "";
    EXPECT_EQ(nvrtcGetLoweredName(program, expression, &name), NVRTC_SUCCESS);
    return name;
  }

  nvrtcProgram program = nullptr;
};

TEST_F(Nvrtc, HeadersAndMacrosReachTheKernel) {
  create(
      "\xef\xbb\xbf#include \"a/one.h\"\r\n#include <../two.h>\r\nextern \"C\" __global__ void k(int* out) { *out = "
      "SUM(ONE, TWO) * TEN; }",
      {"#define ONE 1", "#define TWO 2"}, {"a/one.h", "../two.h"});
  ASSERT_EQ(compile({"-DSUM(a,b)=(a+b)", "--define-macro", "TEN=10", "--gpu-architecture=sm_86", "--std=c++14"}),
            NVRTC_SUCCESS)
      << log();
  EXPECT_EQ(log(), std::string(1, '\0'));
  EXPECT_EQ(resultOf(ptx()), 30);
  EXPECT_EQ(resultOf(cubin()), 30);
}

TEST_F(Nvrtc, OnlyRelocatableCodeKeepsAnUnusedFunction) {
  create("__device__ int idle() { return 1; } __device__ __attribute__((used)) int wanted() { return 2; }");
  ASSERT_EQ(compile(), NVRTC_SUCCESS) << log();
  EXPECT_EQ(ptx().find("idle"), std::string::npos);
  EXPECT_NE(ptx().find("wanted"), std::string::npos);
  ASSERT_EQ(compile({"-rdc=true"}), NVRTC_SUCCESS) << log();
  EXPECT_NE(ptx().find("idle"), std::string::npos);
}

TEST_F(Nvrtc, FastMathFlushesDenormals) {
  create("__device__ float tiny = 1e-40f; extern \"C\" __global__ void k(int* out) { *out = tiny / 3 > 0 ? 1 : 2; }");
  ASSERT_EQ(compile({"--use_fast_math", "--prec-div=true", "-arch=sm_86"}), NVRTC_SUCCESS) << log();
  EXPECT_NE(ptx().find("div.rn.ftz.f32"), std::string::npos);
  EXPECT_EQ(resultOf(ptx()), 2);
  EXPECT_EQ(resultOf(cubin()), 2);
}

TEST_F(Nvrtc, NameExpressionsInstantiateAndName) {
  create(
      "namespace n { __device__ int base = 4; template <int A, int B> __global__ void k(int* out) { *out = base + A * "
      "B; } }");
  for (const char* expression : {"n::k<2, 3>", "&n::base"})
    EXPECT_EQ(nvrtcAddNameExpression(program, expression), NVRTC_SUCCESS);
  const char* name = nullptr;
  EXPECT_EQ(nvrtcGetLoweredName(program, "&n::base", &name), NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION);
  ASSERT_EQ(compile({"-arch=compute_70"}), NVRTC_SUCCESS) << log();
  EXPECT_STREQ(lowered("&n::base"), "_ZN1n4baseE");
  EXPECT_EQ(resultOf(ptx(), lowered("n::k<2, 3>")), 10);
  EXPECT_EQ(cubin(), "");
  EXPECT_EQ(nvrtcGetLoweredName(program, "n::k<1, 1>", &name), NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID);
  EXPECT_EQ(nvrtcAddNameExpression(program, "n::k<1, 1>"), NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION);
}

TEST_F(Nvrtc, AProgramMayDefineWhatTheStandardHeadersWould) {
  create(R"(#include <math.h>
    #include <cooperative_groups/reduce.h>
    #include <cuda_fp16.h>
    typedef long long int64_t;
    namespace std { template <class T> struct is_pointer { static const bool value = false; }; }
    int64_t plain(int n) { int sum = 0; for (int each : {1, n}) sum += std::move(each); return sum; }
    extern "C" __global__ void k(int* out) {
      assert(!isnan(sqrt(2)) && !std::is_pointer<int>::value);
      namespace cg = cooperative_groups;
      *out = plain(cg::reduce(cg::coalesced_threads(), STAND_IN, cg::plus<int>())) + (int)pow(2.0f, 3) + __half2int_rn(__float2half(1.f));
    })",
         {"#define STAND_IN 5"}, {"math.h"});
  ASSERT_EQ(compile({"-default-device"}), NVRTC_SUCCESS) << log();
  EXPECT_EQ(resultOf(ptx()), 15);
}

TEST_F(Nvrtc, NothingOfAHostShows) {
  std::string source;
  for (const char* macro : {"__clang__", "__GNUC__", "__linux__", "__x86_64__", "linux", "__NVCC__", "__CUDA__",
                            "__SIZEOF_INT128__", "CUDA_VERSION", "__CUDACC_RTC_INT128__"})
    source += std::string("#ifdef ") + macro + "\n#error " + macro + "\n#endif\n";
  for (const char* header : {"version", "assert.h", "stddef.h", "stdint.h", "new", "stdio.h"})
    source += std::string("#if __has_include(<") + header + ">)\n#error " + header + "\n#endif\n";
  source += "static_assert(__CUDACC_RTC__ && __CUDA_ARCH__ == 860 && __cpp_if_constexpr && __LP64__);";
  create(source.c_str());
  setenv("CPATH", "/usr/include", 1);
  EXPECT_EQ(compile({"--pch", "--pch-dir=.", "-Ofc=mid", "--split-compile=0", " -restrict "}), NVRTC_SUCCESS) << log();
  unsetenv("CPATH");
  EXPECT_EQ(nvrtcGetPCHCreateStatus(program), NVRTC_ERROR_NO_PCH_CREATE_ATTEMPTED);
}

TEST_F(Nvrtc, TheToolkitsDeviceHeadersNeedNoHost) {
  create(R"(#include <cuComplex.h>
    #include <cuda_fp4.h>
    #include <cuda_pipeline.h>
    #include <cuda_runtime.h>
    #include <device_launch_parameters.h>
    #include <math_constants.h>
    #include <mma.h>
    #include <cooperative_groups/memcpy_async.h>
    #include <nvfunctional>
    static_assert(__builtin_bit_cast(int, CUDART_MAX_NORMAL_F) == 0x7f7fffff && __builtin_bit_cast(long, CUDART_MIN_DENORM) == 1);
    static_assert(sizeof(atan2(1.f, 2)) == 4 && sizeof(pow(2, 1.f)) == 4 && sizeof(copysign(1.f, 2.0)) == 8);
    extern "C" __global__ void k(int* out) { *out = float(__nv_fp8_e4m3(2.f)) + cuCabsf({3, 4}) + float(__half(1) + __half(2)); })");
  ASSERT_EQ(compile(), NVRTC_SUCCESS) << log();
  EXPECT_EQ(resultOf(ptx()), 10);
}

TEST_F(Nvrtc, MacrosComeAfterWhatIsBuiltInAndBeforeHeadersOfAnyName) {
  create(R"(#include "/no/such/folder/one.h"
    struct cudaExtent { T value; };
    namespace std { template <class> class initializer_list; int move; }
    extern "C" __global__ void k(int* out) { assert(false); *out = one() + first() * __CUDACC_RTC_INT128__ + GONE; })",
         {"T one() { return 1; }", "enum { GONE = 300 }; T first() { return 20; }"},
         {"/no/such/folder/one.h", "first.h"});
  ASSERT_EQ(
      compile({"-DT=int", "-DNDEBUG", "-DGONE=0", "-UGONE", "--pre-include=first.h", "-default-device", "--minimal",
               "--device-int128", "--builtin-move-forward=false", "--builtin-initializer-list=false"}),
      NVRTC_SUCCESS)
      << log();
  EXPECT_EQ(resultOf(ptx()), 321);
}

TEST_F(Nvrtc, AMacroCannotHideTheOthersInAComment) {
  create(R"(/* A licence. */ extern "C" __global__ void k(int* out) { *out = sizeof(TEXT) + ONE + (QUOTE == 34); })");
  EXPECT_EQ(compile({"-DFILES=folder/*", "-DONE=1"}), NVRTC_ERROR_INVALID_OPTION);
  EXPECT_THAT(log(), HasSubstr("'FILES=folder/*' starts a comment"));
  EXPECT_EQ(compile({"-DQUOTE='\"' /*/"}), NVRTC_ERROR_INVALID_OPTION);
  ASSERT_EQ(compile({R"(-DTEXT="\"/*")", "-DONE=/* a */ 1 // /*", "-DQUOTE='\"'"}), NVRTC_SUCCESS) << log();
  EXPECT_EQ(resultOf(ptx()), 6);
}

TEST_F(Nvrtc, APreIncludedHeaderMayBeInTheWorkingFolder) {
  const std::filesystem::path before = std::filesystem::current_path();
  std::string folder = testing::TempDir() + "pre include XXXXXX";
  ASSERT_NE(mkdtemp(folder.data()), nullptr);
  std::filesystem::current_path(folder);
  std::ofstream("\"one\".h") << "#define ONE 1";
  std::ofstream("ten.h") << "#error the program's own header comes first";
  create(R"(extern "C" __global__ void k(int* out) { *out = ONE + TEN; })", {"#define TEN 10"}, {"ten.h"});
  const nvrtcResult result = compile({"--no-source-include", "-include=\"one\".h", "-include=ten.h"});
  std::filesystem::current_path(before);
  std::filesystem::remove_all(folder);
  ASSERT_EQ(result, NVRTC_SUCCESS) << log();
  EXPECT_EQ(resultOf(ptx()), 11);
}

TEST_F(Nvrtc, VariablesCanBeTheDevicesByDefault) {
  create(R"(int plain = 1;
    static int counted[2] = {0, 20};
    const int table[2] = {0, 300};
    __constant__ int constant = 4000;
    struct Holder { static int member; static constexpr int kOne = 1; };
    int Holder::member = 50000;
    extern "C" __global__ void k(int* out) {
      __shared__ int sum;
      sum = counted[plain]++ + table[plain] + constant + Holder::member;
      *out = sum + plain * Holder::kOne;
    })");
  ASSERT_EQ(compile({"-default-device"}), NVRTC_SUCCESS) << log();
  EXPECT_EQ(log(), std::string(1, '\0'));
  EXPECT_EQ(resultOf(ptx()), 54321);
}

TEST_F(Nvrtc, APackagesOwnHeaderForHalvesGivesOnlyWhatIsUsed) {
  create(R"(#ifdef __FORCE_INCLUDE_CUDA_FP16_HPP_FROM_FP16_H__
    #include <cuda_fp16.hpp>
    #endif
    extern "C" __global__ void k(int* out) { *out = wanted(); })",
         {"__device__ int wanted() { NV_IF_TARGET(NV_IS_DEVICE, (return 6;)) } __device__ void idle() {}"},
         {"cuda_fp16.hpp"});
  ASSERT_EQ(compile({"-rdc=true"}), NVRTC_SUCCESS) << log();
  EXPECT_THAT(ptx(), testing::Not(HasSubstr("idle")));
  EXPECT_EQ(resultOf(ptx()), 6);
}

TEST_F(Nvrtc, OptionsAreChecked) {
  create("");
  for (const char* option : {"-arch=sm_83", "-arch=sm_86a", "-ftz=1", "-Ofc=1", "-jtd=102", "-restrict=true", "-O3",
                             "--diag-suppress=x", "--optix-ir", "--device-float128"})
    EXPECT_EQ(compile({option}), NVRTC_ERROR_INVALID_OPTION) << option;
  EXPECT_EQ(compile({"-dlto", "-rdc=false"}), NVRTC_ERROR_INVALID_OPTION);
  EXPECT_EQ(compile({"-time=/no/such/folder/times"}), NVRTC_ERROR_TIME_FILE_WRITE_FAILED);
  EXPECT_EQ(compile({"-arch=sm_90a", "-time=-"}), NVRTC_SUCCESS);
  EXPECT_THAT(log(), HasSubstr("File name, phase name, metric, unit\n"));
}

TEST_F(Nvrtc, ACallbackCancels) {
  create("");
  int answer = 1;
  const auto callback = [](void* payload, void*) { return *static_cast<int*>(payload); };
  ASSERT_EQ(nvrtcSetFlowCallback(program, callback, &answer), NVRTC_SUCCESS);
  EXPECT_EQ(compile(), NVRTC_ERROR_CANCELLED);
}

TEST_F(Nvrtc, TheHostCanSetAConstantOfAnUnnamedNamespace) {
  create("namespace { __constant__ int step; }\nextern \"C\" __global__ void k(int* out) { *out = step; }");
  ASSERT_EQ(nvrtcAddNameExpression(program, "&step"), NVRTC_SUCCESS);
  ASSERT_EQ(compile(), NVRTC_SUCCESS) << log();
  CUmodule module = nullptr;
  EXPECT_DRIVER(cuModuleLoadData(&module, ptx().data()));
  CUdeviceptr step = 0;
  EXPECT_DRIVER(cuModuleGetGlobal(&step, nullptr, module, lowered("&step")));
  EXPECT_DRIVER(cuMemsetD32(step, 42, 1));
  const CUdeviceptr out = upload<int>({-1});
  EXPECT_DRIVER(launch(find(module, "k"), 1, out));
  EXPECT_EQ(download(out, 1)[0], 42);
}

TEST_F(Nvrtc, AMissingHeaderIsReportedInTheWordsThatProgramsLookFor) {
  create("#include \"h.h\"", {"\n#include <lib/absent.h>"}, {"h.h"});
  EXPECT_EQ(compile(), NVRTC_ERROR_COMPILATION);
  EXPECT_THAT(log(), HasSubstr("\nh.h(2): catastrophic error: cannot open source file \"lib/absent.h\"\n"));
}

TEST_F(Nvrtc, TheToolkitsLibcudacxxNeedsNoStandardHeaders) {
  create(R"(#if __has_include(<cuda/cmath>)
    #include <cuda/atomic>
    #include <cuda/std/array>
    typedef long long int64_t;
    extern "C" __global__ void k(int* out) { cuda::atomic_ref<int>(*out) += cuda::std::array<int64_t, 2>{3, 8}.back(); }
    #else
    #warning too old
    #endif)");
  ASSERT_EQ(compile(), NVRTC_SUCCESS) << log();
  if (log().find("too old") != std::string::npos) GTEST_SKIP() << "the toolkit has no CCCL 2.8";
  EXPECT_EQ(resultOf(ptx()), 7);
}

TEST_F(Nvrtc, AnAssertionMayUseAHomeMadeOffsetofAsLibcudacxxsBarrierDoes) {
  create(R"(#define IS_FIRST(type, member) !(&(((type*)0)->member))
    struct Pair { int first, second; };
    static_assert(IS_FIRST(Pair, MEMBER), "not first");)");
  EXPECT_EQ(compile({"-DMEMBER=first"}), NVRTC_SUCCESS) << log();
  EXPECT_EQ(compile({"-DMEMBER=second"}), NVRTC_ERROR_COMPILATION);
  EXPECT_THAT(log(), HasSubstr("not first"));
}

TEST_F(Nvrtc, TheLogHasErrorsAndWarningsByTheProgramsNames) {
  create("#include \"h.h\"\n#warning look\n__global__ void k() { MAYBE; }", {"\n#ifdef BAD\nint int;\n#endif"},
         {"h.h"});
  EXPECT_EQ(compile({"-DMAYBE=absent", "-DBAD"}), NVRTC_ERROR_COMPILATION);
  EXPECT_THAT(log(), testing::AllOf(HasSubstr("my \"file\".cu:3:"), HasSubstr("'absent'"), HasSubstr("h.h:3:")));
  EXPECT_EQ(compile({"-DMAYBE="}), NVRTC_SUCCESS);
  EXPECT_THAT(log(), HasSubstr("warning: look"));
  for (const char* option : {"--frobnicate", "-std=c++99", "-I"}) {
    EXPECT_EQ(compile({option}), NVRTC_ERROR_INVALID_OPTION) << option;
    EXPECT_GT(log().size(), 1U);
  }
}

}  // namespace
