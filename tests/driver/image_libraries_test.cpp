// The two libraries that make images from PTX, and the one that reads their names.
#include <nvFatbin.h>
#include <nvPTXCompiler.h>
#include <nv_decode.h>

#include "common/system/files.h"
#include "tests/driver/support.h"

namespace {

constexpr const char* kHeader = ".version 8.0\n.target sm_70\n.address_size 64\n";

/// Its kernel `k` stores what `steps` leave in %n.
std::string ptxWith(const std::string& steps, const std::string& declarations = "") {
  return kHeader + declarations + ".visible .entry k(.param .u64 out) { .reg .u64 %p; .reg .u32 %n;\n" + steps +
         "\nld.param.u64 %p, [out]; st.u32 [%p], %n; }";
}

std::string ptxGiving(int number) { return ptxWith("mov.u32 %n, " + std::to_string(number) + ";"); }

const std::string kUser = ptxWith("ld.global.u32 %n, [other];", ".extern .global .u32 other;");
const std::string kDefiner = std::string(kHeader) + ".visible .global .u32 other = 9;";

class ImageLibraries : public DriverTest {
 protected:
  void TearDown() override {
    if (compiler != nullptr) EXPECT_EQ(nvPTXCompilerDestroy(&compiler), NVPTXCOMPILE_SUCCESS);
    if (fatbin != nullptr) EXPECT_EQ(nvFatbinDestroy(&fatbin), NVFATBIN_SUCCESS);
    DriverTest::TearDown();
  }

  nvPTXCompileResult compile(const std::string& ptx, std::vector<const char*> options = {"--gpu-name=sm_86"}) {
    nvPTXCompilerDestroy(&compiler);
    EXPECT_EQ(nvPTXCompilerCreate(&compiler, ptx.size(), ptx.data()), NVPTXCOMPILE_SUCCESS);
    return nvPTXCompilerCompile(compiler, options.size(), options.data());
  }

  std::string errors() const { return fetch(compiler, nvPTXCompilerGetErrorLogSize, nvPTXCompilerGetErrorLog); }
  std::string fatImage() const { return fetch(fatbin, nvFatbinSize, nvFatbinGet); }
  std::string cubin() const {
    return fetch(compiler, nvPTXCompilerGetCompiledProgramSize, nvPTXCompilerGetCompiledProgram);
  }

  nvFatbinResult add(const std::string& ptx, const char* architecture) const {
    return nvFatbinAddPTX(fatbin, ptx.data(), ptx.size(), architecture, "mine", nullptr);
  }

  nvPTXCompilerHandle compiler = nullptr;
  nvFatbinHandle fatbin = nullptr;
};

TEST_F(ImageLibraries, CompiledPtxRuns) {
  ASSERT_EQ(compile(ptxGiving(7) + '\0', {"-arch", "sm_86", "--verbose", "-O3", "-m64"}), NVPTXCOMPILE_SUCCESS);
  EXPECT_EQ(errors(), "");
  EXPECT_EQ(resultOf(cubin()), 7);
}

TEST_F(ImageLibraries, TheCompilerReportsMistakesAtOnce) {
  EXPECT_EQ(compile(ptxWith("frobnicate %n;")), NVPTXCOMPILE_ERROR_COMPILATION_FAILURE);
  EXPECT_THAT(errors(), testing::AllOf(HasSubstr("input.ptx:5"), HasSubstr("frobnicate")));
  EXPECT_EQ(errors().back(), '\0');
  size_t bytes = 0;
  EXPECT_EQ(nvPTXCompilerGetCompiledProgramSize(compiler, &bytes), NVPTXCOMPILE_ERROR_COMPILER_INVOCATION_INCOMPLETE);
  EXPECT_EQ(compile(".version 9.9\n.target sm_70\n"), NVPTXCOMPILE_ERROR_UNSUPPORTED_PTX_VERSION);
  CUmodule tooNew = nullptr;
  EXPECT_REFUSED(cuModuleLoadData(&tooNew, ".version 9.9\n.target sm_70\n"), CUDA_ERROR_UNSUPPORTED_PTX_VERSION,
                 "PTX 9.9");
  EXPECT_EQ(compile(ptxGiving(1), {"--nonsense"}), NVPTXCOMPILE_ERROR_COMPILATION_FAILURE);
  EXPECT_THAT(errors(), HasSubstr("'--nonsense'"));
  EXPECT_EQ(nvPTXCompilerCompile(nullptr, 0, nullptr), NVPTXCOMPILE_ERROR_INVALID_COMPILER_HANDLE);
  EXPECT_EQ(nvPTXCompilerCompile(compiler, 1, nullptr), NVPTXCOMPILE_ERROR_INVALID_INPUT);

  const auto cancel = [](void* /*payload*/, void* /*reserved*/) { return 1; };
  EXPECT_EQ(nvPTXCompilerSetFlowCallback(compiler, cancel, nullptr), NVPTXCOMPILE_SUCCESS);
  EXPECT_EQ(nvPTXCompilerCompile(compiler, 0, nullptr), NVPTXCOMPILE_ERROR_CANCELLED);
}

TEST_F(ImageLibraries, OnlyRelocatableCodeMayLeaveSymbolsToALink) {
  EXPECT_EQ(compile(kUser), NVPTXCOMPILE_ERROR_COMPILATION_FAILURE);
  EXPECT_THAT(errors(), HasSubstr("other"));
  ASSERT_EQ(nvFatbinCreate(&fatbin, nullptr, 0), NVFATBIN_SUCCESS);
  for (const std::string& ptx : {kUser, kDefiner}) {
    ASSERT_EQ(compile(ptx, {"--compile-only"}), NVPTXCOMPILE_SUCCESS) << errors();
    const std::string unit = cubin();
    EXPECT_EQ(nvFatbinAddReloc(fatbin, unit.data(), unit.size()), NVFATBIN_SUCCESS);
    EXPECT_EQ(nvFatbinAddReloc(fatbin, unit.data(), unit.size()), NVFATBIN_ERROR_IDENTIFIER_REUSE);
  }
  EXPECT_EQ(resultOf(fatImage()), 9);
}

TEST_F(ImageLibraries, AFatBinaryRunsItsNewestEntryThatFits) {
  const char* option = "-compress=false";
  ASSERT_EQ(nvFatbinCreate(&fatbin, &option, 1), NVFATBIN_SUCCESS);
  for (const char* architecture : {"70", "90a", "80", "75"})
    EXPECT_EQ(add(ptxGiving(std::stoi(architecture)), architecture), NVFATBIN_SUCCESS);
  EXPECT_EQ(resultOf(fatImage()), 80);

  ASSERT_EQ(compile(ptxGiving(7)), NVPTXCOMPILE_SUCCESS);
  const std::string image = cubin();
  EXPECT_EQ(nvFatbinAddCubin(fatbin, image.data(), image.size(), "80", "mine"), NVFATBIN_SUCCESS);
  EXPECT_EQ(resultOf(fatImage()), 7);
}

TEST_F(ImageLibraries, AFatBinaryRefusesBadInput) {
  const char* option = "-opencl";
  EXPECT_EQ(nvFatbinCreate(&fatbin, &option, 1), NVFATBIN_ERROR_UNRECOGNIZED_OPTION);
  ASSERT_EQ(nvFatbinCreate(&fatbin, nullptr, 0), NVFATBIN_SUCCESS);
  EXPECT_EQ(add(ptxGiving(1), "sm_70"), NVFATBIN_ERROR_INVALID_ARCH);
  EXPECT_EQ(add(ptxGiving(1), nullptr), NVFATBIN_ERROR_NULL_POINTER);
  EXPECT_EQ(add("", "70"), NVFATBIN_ERROR_EMPTY_INPUT);
  EXPECT_EQ(add(".target sm_70", "70"), NVFATBIN_ERROR_MISSING_PTX_VERSION);
  const std::string linked = *vernier::readFile(VERNIER_KERNELS ".fatbin");
  EXPECT_EQ(nvFatbinAddCubin(fatbin, linked.data(), linked.size() / 2, "86", ""), NVFATBIN_ERROR_ELF_SIZE_MISMATCH);
  EXPECT_EQ(nvFatbinAddReloc(fatbin, linked.data(), linked.size()), NVFATBIN_ERROR_MISSING_FATBIN);

  testing::internal::CaptureStderr();
  EXPECT_EQ(nvFatbinAddLTOIR(fatbin, "BC", 2, "86", "", nullptr), NVFATBIN_ERROR_INTERNAL);
  EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr("add the module as PTX"));
  EXPECT_THAT(nvFatbinGetErrorString(NVFATBIN_ERROR_INVALID_ARCH), HasSubstr("architecture"));
}

TEST(Names, AreDemangled) {
  int status = 1;
  char* name = __cu_demangle("_Z5scaleIfEvPT_", nullptr, nullptr, &status);
  EXPECT_STREQ(name, "void scale<float>(float*)");
  free(name);
  EXPECT_EQ(__cu_demangle("plain", nullptr, nullptr, &status), nullptr);
  EXPECT_EQ(status, -2);
}

}  // namespace
