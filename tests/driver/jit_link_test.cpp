#include <dlfcn.h>
#include <nvJitLink.h>
#include <nvrtc.h>

#include "tests/driver/support.h"

namespace {

const std::string kHeader = ".version 8.0\n.target sm_70\n.address_size 64\n";
const std::string kUser = kHeader + R"(.extern .global .u32 other; .global .u32 own = 100;
    .visible .entry k(.param .u64 out) { .reg .u64 %p; .reg .u32 %n, %m;
      ld.global.u32 %n, [other]; ld.global.u32 %m, [own]; add.u32 %n, %n, %m; ld.param.u64 %p, [out]; st.u32 [%p], %n; })";
const std::string kDefiner = kHeader + ".visible .global .u32 other = 9; .global .u32 own = 200;";

std::string ltoIrOf(const char* source) {
  nvrtcProgram program = nullptr;
  EXPECT_EQ(nvrtcCreateProgram(&program, source, "part.cu", 0, nullptr, nullptr), NVRTC_SUCCESS);
  const std::array options{"-dlto", "-arch=sm_86"};
  EXPECT_EQ(nvrtcCompileProgram(program, options.size(), options.data()), NVRTC_SUCCESS);
  EXPECT_EQ(fetch(program, nvrtcGetCUBINSize, nvrtcGetCUBIN), "");
  const std::string ir = fetch(program, nvrtcGetLTOIRSize, nvrtcGetLTOIR);
  EXPECT_EQ(nvrtcDestroyProgram(&program), NVRTC_SUCCESS);
  return ir;
}

class JitLink : public DriverTest {
 protected:
  void TearDown() override {
    EXPECT_EQ(nvJitLinkDestroy(&link), NVJITLINK_SUCCESS);
    DriverTest::TearDown();
  }

  nvJitLinkResult create(std::vector<const char*> options = {"-arch=sm_86"}) {
    nvJitLinkDestroy(&link);
    return nvJitLinkCreate(&link, options.size(), options.data());
  }

  nvJitLinkResult add(const std::string& bytes, nvJitLinkInputType type = NVJITLINK_INPUT_PTX,
                      const char* name = "in") const {
    return nvJitLinkAddData(link, type, bytes.data(), bytes.size(), name);
  }

  std::string errors() const { return fetch(link, nvJitLinkGetErrorLogSize, nvJitLinkGetErrorLog); }
  std::string cubin() const { return fetch(link, nvJitLinkGetLinkedCubinSize, nvJitLinkGetLinkedCubin); }

  nvJitLinkHandle link = nullptr;
};

TEST_F(JitLink, LtoIrAndPtxGiveACubinOrPtx) {
  const std::string ir = ltoIrOf("__device__ int other = 7;");
  ASSERT_EQ(create({"-arch=sm_86", "-lto", "-O3", "-maxrregcount=32", "-time"}), NVJITLINK_SUCCESS);
  EXPECT_EQ(add(kUser + '\0', NVJITLINK_INPUT_ANY), NVJITLINK_SUCCESS);
  EXPECT_EQ(add(ir, NVJITLINK_INPUT_LTOIR, nullptr), NVJITLINK_SUCCESS);
  size_t bytes = 0;
  EXPECT_EQ(nvJitLinkGetLinkedCubinSize(link, &bytes), NVJITLINK_ERROR_INTERNAL);
  ASSERT_EQ(nvJitLinkComplete(link), NVJITLINK_SUCCESS) << errors();
  EXPECT_EQ(errors(), "");
  EXPECT_THAT(fetch(link, nvJitLinkGetInfoLogSize, nvJitLinkGetInfoLog), HasSubstr(" ms"));
  EXPECT_EQ(nvJitLinkGetLinkedPtxSize(link, &bytes), NVJITLINK_ERROR_INVALID_INPUT);
  EXPECT_EQ(resultOf(cubin()), 107);

  ASSERT_EQ(create({"-arch=compute_86", "-lto", "-ptx"}), NVJITLINK_SUCCESS);
  EXPECT_EQ(add(kDefiner), NVJITLINK_SUCCESS);
  EXPECT_EQ(add(kUser), NVJITLINK_SUCCESS);
  ASSERT_EQ(nvJitLinkComplete(link), NVJITLINK_SUCCESS) << errors();
  EXPECT_EQ(resultOf(fetch(link, nvJitLinkGetLinkedPtxSize, nvJitLinkGetLinkedPtx)), 109);
}

TEST_F(JitLink, FilesAreRead) {
  ASSERT_EQ(create(), NVJITLINK_SUCCESS);
  EXPECT_EQ(nvJitLinkAddFile(link, NVJITLINK_INPUT_PTX, "/absent.ptx"), NVJITLINK_ERROR_INVALID_INPUT);
  EXPECT_THAT(errors(), HasSubstr("/absent.ptx"));
  EXPECT_EQ(nvJitLinkAddFile(link, NVJITLINK_INPUT_FATBIN, VERNIER_KERNELS ".fatbin"), NVJITLINK_SUCCESS);
  ASSERT_EQ(nvJitLinkComplete(link), NVJITLINK_SUCCESS);
  CUmodule module = nullptr;
  EXPECT_DRIVER(cuModuleLoadData(&module, cubin().data()));
  unsigned kernels = 0;
  EXPECT_DRIVER(cuModuleGetFunctionCount(&kernels, module));
  EXPECT_GT(kernels, 0U);
}

TEST_F(JitLink, MistakesShowWhenTheLinkIsCompleted) {
  ASSERT_EQ(create(), NVJITLINK_SUCCESS);
  EXPECT_EQ(add(kUser, NVJITLINK_INPUT_PTX, "user"), NVJITLINK_SUCCESS);
  EXPECT_EQ(nvJitLinkComplete(link), NVJITLINK_ERROR_INTERNAL);
  EXPECT_THAT(errors(), testing::ContainsRegex("user:.*'other' is used, and no input defines it"));
  for (const char* name : {"first", "second"}) EXPECT_EQ(add(kDefiner, NVJITLINK_INPUT_PTX, name), NVJITLINK_SUCCESS);
  EXPECT_EQ(nvJitLinkComplete(link), NVJITLINK_ERROR_INTERNAL);
  EXPECT_THAT(errors(), testing::ContainsRegex("second:.*'other' is defined in 'first' already"));
  EXPECT_EQ(add(kHeader + "nonsense"), NVJITLINK_SUCCESS);
  EXPECT_EQ(nvJitLinkComplete(link), NVJITLINK_ERROR_PTX_COMPILE);
}

TEST_F(JitLink, InputsMustBeOursAndOfTheirType) {
  ASSERT_EQ(create(), NVJITLINK_SUCCESS);
  EXPECT_EQ(add("some words"), NVJITLINK_ERROR_INVALID_INPUT);
  EXPECT_EQ(add("some words", NVJITLINK_INPUT_ANY), NVJITLINK_ERROR_UNRECOGNIZED_INPUT);
  EXPECT_EQ(add(kUser, NVJITLINK_INPUT_CUBIN), NVJITLINK_ERROR_INVALID_INPUT);
  EXPECT_EQ(add(kUser, NVJITLINK_INPUT_NONE), NVJITLINK_ERROR_INVALID_INPUT);
  EXPECT_EQ(add("\xed\x43\x4e\x7f and more", NVJITLINK_INPUT_LTOIR), NVJITLINK_ERROR_INVALID_INPUT);
  EXPECT_THAT(errors(), HasSubstr("another compiler's LTO IR"));
}

TEST_F(JitLink, WrongOptionsLeaveAHandleWithALog) {
  EXPECT_EQ(create({}), NVJITLINK_ERROR_MISSING_ARCH);
  EXPECT_EQ(create({"-arch=compute_86"}), NVJITLINK_ERROR_INVALID_INPUT);
  EXPECT_EQ(create({"-arch=sm_86", "-ptx"}), NVJITLINK_ERROR_INVALID_INPUT);
  for (const char* option : {"-arch=x", "-O1", "-ftz", "-g=1", "--lto"}) {
    EXPECT_EQ(create({"-arch=sm_86", option}), NVJITLINK_ERROR_UNRECOGNIZED_OPTION) << option;
    EXPECT_THAT(errors(), HasSubstr(option));
  }
}

TEST_F(JitLink, ProgramsBuiltWithNvidiasHeaderFindTheirVersions) {
  ASSERT_EQ(create(), NVJITLINK_SUCCESS);
  for (const char* name : {"__nvJitLinkComplete_12_0", "__nvJitLinkComplete_12_9"}) {
    auto* complete = reinterpret_cast<decltype(&nvJitLinkComplete)>(dlvsym(RTLD_DEFAULT, name, "libnvJitLink.so.12"));
    ASSERT_NE(complete, nullptr) << name;
    EXPECT_EQ(complete(link), NVJITLINK_SUCCESS);
  }
}

}  // namespace
