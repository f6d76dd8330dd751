#include "common/system/files.h"
#include "tests/driver/support.h"

namespace {

constexpr std::string_view kHeader = ".version 7.0\n.target sm_70\n.address_size 64\n";

constexpr std::string_view kCaller = R"(.extern .func (.param .b32 result) _Z6answeri(.param .b32 given);
.visible .entry ask(.param .u64 out) {
  .reg .b32 %r; .reg .b64 %p;
  ld.param.u64 %p, [out];
  { .param .b32 given; .param .b32 result;
    st.param.b32 [given], 21;
    call.uni (result), _Z6answeri, (given);
    ld.param.b32 %r, [result]; }
  st.u32 [%p], %r;
  ret;
})";

constexpr std::string_view kCallee = R"(.visible .func (.param .b32 result) _Z6answeri(.param .b32 given) {
  .reg .b32 %r;
  ld.param.b32 %r, [given];
  shl.b32 %r, %r, 1;
  st.param.b32 [result], %r;
  ret;
})";

struct ErrorLog {
  std::array<char, 1000> text{};
  std::array<CUjit_option, 2> options{CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, CU_JIT_ERROR_LOG_BUFFER};
  std::array<void*, 2> values{reinterpret_cast<void*>(text.size()), text.data()};
};

class Modules : public DriverTest {
 protected:
  static int read(CUmodule module, const char* name) {
    CUdeviceptr pointer = 0;
    size_t bytes = 0;
    EXPECT_DRIVER(cuModuleGetGlobal(&pointer, &bytes, module, name));
    EXPECT_EQ(bytes, sizeof(int));
    return download(pointer, 1)[0];
  }

  static CUresult add(CUlinkState link, const char* name, std::string_view text) {
    std::string whole = vernier::formatted("{}{}", kHeader, text);
    return cuLinkAddData(link, CU_JIT_INPUT_PTX, whole.data(), whole.size(), name, 0, nullptr, nullptr);
  }
};

TEST_F(Modules, EachHasVariablesOfItsOwn) {
  for (const char* form : {".fatbin", ".ptx"}) {
    SCOPED_TRACE(form);
    CUmodule first = loadKernels(form);
    CUmodule second = nullptr;
    EXPECT_DRIVER(cuModuleLoadData(&second, vernier::readFile(std::string(VERNIER_KERNELS) + form).take().c_str()));
    EXPECT_DRIVER(launch(find(first, "count"), 1));
    EXPECT_EQ(read(first, "counter"), 41);
    EXPECT_EQ(read(first, "shared"), 6);
    EXPECT_EQ(read(second, "counter"), 40);
    CUdeviceptr step = 0;
    EXPECT_DRIVER(cuModuleGetGlobal(&step, nullptr, second, "step"));
    EXPECT_DRIVER(cuMemsetD32(step, 9, 1));
    EXPECT_DRIVER(launch(find(second, "count"), 1));
    EXPECT_EQ(read(second, "counter"), 50);
  }
}

TEST_F(Modules, ArgumentsComeAsPointersOrInABuffer) {
  CUfunction function = find(loadKernels(), "scaleBy");
  struct {
    char offset;
    CUdeviceptr values;
    double factor;
  } packed{1, upload<int>({10, 20}), 0.5};
  size_t bytes = sizeof packed;
  std::array<void*, 5> extra{CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &bytes,
                             CU_LAUNCH_PARAM_END};
  const CUlaunchConfig configuration{1, 1, 1, 2, 1, 1, 0, nullptr, nullptr, 0};
  EXPECT_DRIVER(cuLaunchKernelEx(&configuration, function, nullptr, extra.data()));
  EXPECT_DRIVER(launch(function, 1, char{2}, packed.values, 3.0));
  EXPECT_THAT(download(packed.values, 2), ElementsAre(20, 11));
  bytes = 16;
  EXPECT_REFUSED(cuLaunchKernelEx(&configuration, function, nullptr, extra.data()), CUDA_ERROR_INVALID_VALUE,
                 "the kernel takes 24");
  EXPECT_REFUSED(launch(function, 2000, char{2}, packed.values, 3.0), CUDA_ERROR_INVALID_VALUE, "blockDim.x is 2000");
}

TEST_F(Modules, AKernelTellsItsLimits) {
  CUfunction function = find(loadKernels(".ptx"), "_Z7mangledPf");
  int most = 0;
  int blocks = 0;
  int threads = 0;
  EXPECT_DRIVER(cuFuncGetAttribute(&most, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function));
  EXPECT_EQ(most, 96);
  EXPECT_DRIVER(cuOccupancyMaxPotentialBlockSize(&blocks, &threads, function, nullptr, 0, 70));
  EXPECT_THAT(threads, testing::AnyOf(64, 70));
  EXPECT_GE(blocks, attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT));
}

TEST_F(Modules, ANullKernelHasNoName) {
  const char* name = nullptr;
  EXPECT_EQ(cuFuncGetName(&name, nullptr), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(cuKernelGetName(&name, nullptr), CUDA_ERROR_INVALID_VALUE);
}

TEST_F(Modules, AMissingNameComesWithTheLikelyCause) {
  CUmodule module = loadKernels();
  CUfunction function = nullptr;
  EXPECT_REFUSED(cuModuleGetFunction(&function, module, "mangled"), CUDA_ERROR_NOT_FOUND,
                 "mangled(float*) has the name '_Z7mangledPf'");
  EXPECT_REFUSED(cuModuleGetFunction(&function, module, "other"), CUDA_ERROR_NOT_FOUND, "scaleBy");
  EXPECT_REFUSED(cuModuleGetGlobal(nullptr, nullptr, module, "other"), CUDA_ERROR_NOT_FOUND, "counter");
}

TEST_F(Modules, AKernelGoesWithItsModuleAndStaysInItsContext) {
  CUmodule module = loadKernels();
  CUfunction function = find(module, "count");
  CUcontext other = nullptr;
  EXPECT_DRIVER(cuCtxCreate(&other, 0, 0));
  EXPECT_REFUSED(launch(function, 1), CUDA_ERROR_INVALID_HANDLE, "another context");
  EXPECT_DRIVER(cuCtxDestroy(other));
  EXPECT_DRIVER(launch(function, 1));
  EXPECT_DRIVER(cuModuleUnload(module));
  EXPECT_REFUSED(launch(function, 1), CUDA_ERROR_INVALID_HANDLE, "unloaded");
}

TEST_F(Modules, ALibraryIsLoadedInEachContext) {
  CUlibrary library = nullptr;
  CUkernel kernel = nullptr;
  CUmodule module = nullptr;
  EXPECT_DRIVER(cuLibraryLoadFromFile(&library, VERNIER_KERNELS ".fatbin", nullptr, nullptr, 0, nullptr, nullptr, 0));
  EXPECT_DRIVER(cuLibraryGetKernel(&kernel, library, "count"));
  EXPECT_DRIVER(cuLibraryGetModule(&module, library));
  EXPECT_DRIVER(launch(reinterpret_cast<CUfunction>(kernel), 1));
  EXPECT_EQ(read(module, "counter"), 41);
  CUcontext other = nullptr;
  EXPECT_DRIVER(cuCtxCreate(&other, 0, 0));
  EXPECT_EQ(read(module, "counter"), 40);
  CUdeviceptr managed = 0;
  EXPECT_DRIVER(cuLibraryGetManaged(&managed, nullptr, library, "shared"));
  EXPECT_EQ(*reinterpret_cast<int*>(managed), 6);
  EXPECT_DRIVER(cuCtxDestroy(other));
  EXPECT_EQ(cuModuleUnload(module), CUDA_ERROR_NOT_PERMITTED);
  EXPECT_DRIVER(cuLibraryUnload(library));
}

TEST_F(Modules, BadPtxIsShownInTheLogAndTheMessage) {
  const std::string ptx = vernier::formatted("{}.entry k() {{\n  frobnicate.u32 %r1;\n}}\n", kHeader);
  ErrorLog log;
  CUmodule module = nullptr;
  EXPECT_EQ(cuModuleLoadDataEx(&module, ptx.c_str(), 2, log.options.data(), log.values.data()), CUDA_ERROR_INVALID_PTX);
  for (const std::string& text : {lastMessage(), std::string(log.text.data())})
    EXPECT_THAT(text, testing::AllOf(HasSubstr(":5:3:"), HasSubstr("  frobnicate.u32 %r1;\n")));
  EXPECT_EQ(reinterpret_cast<size_t>(log.values[0]), std::string(log.text.data()).size());
  log.values[0] = reinterpret_cast<void*>(4);
  EXPECT_EQ(cuModuleLoadDataEx(&module, ptx.c_str(), 2, log.options.data(), log.values.data()), CUDA_ERROR_INVALID_PTX);
  EXPECT_STREQ(log.text.data(), "mod");

  ErrorLog only{.options = {CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES, CU_JIT_INFO_LOG_BUFFER}};
  EXPECT_EQ(cuModuleLoadDataEx(&module, ptx.c_str(), 2, only.options.data(), only.values.data()),
            CUDA_ERROR_INVALID_PTX);
  EXPECT_THAT(only.text.data(), HasSubstr(":5:3:"));
}

TEST_F(Modules, WhatIsNoImageIsRefusedWithTheCause) {
  CUmodule module = nullptr;
  EXPECT_REFUSED(cuModuleLoadData(&module, ""), CUDA_ERROR_INVALID_IMAGE, "is empty");
  EXPECT_REFUSED(cuModuleLoadData(&module, "BC\xc0\xde\1"), CUDA_ERROR_INVALID_IMAGE, "rebuild it with Vernier's nvcc");
  EXPECT_REFUSED(cuModuleLoadData(&module, "\xff\xfe."), CUDA_ERROR_INVALID_IMAGE, "UTF-16");
  EXPECT_REFUSED(cuModuleLoad(&module, "/no/such.ptx"), CUDA_ERROR_FILE_NOT_FOUND, "/no/such.ptx");
}

TEST_F(Modules, AKernelHasTheAttributesAndTheBlockThatItsPtxStates) {
  const std::string text = vernier::formatted(
      "{}.visible .const .align 4 .b8 table[64];\n.visible .entry shaped() .reqntid 32, 2 {{ ret; }}", kHeader);
  CUmodule module = nullptr;
  EXPECT_DRIVER(cuModuleLoadData(&module, text.c_str()));
  CUfunction shaped = find(module, "shaped");
  for (const auto& [attribute, expected] :
       {std::pair(CU_FUNC_ATTRIBUTE_PTX_VERSION, 70), std::pair(CU_FUNC_ATTRIBUTE_BINARY_VERSION, 86),
        std::pair(CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES, 64), std::pair(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 64)}) {
    int value = 0;
    EXPECT_DRIVER(cuFuncGetAttribute(&value, attribute, shaped));
    EXPECT_EQ(value, expected) << attribute;
  }
  EXPECT_DRIVER(cuLaunchKernel(shaped, 1, 1, 1, 32, 2, 1, 0, nullptr, nullptr, nullptr));
  EXPECT_REFUSED(cuLaunchKernel(shaped, 1, 1, 1, 64, 1, 1, 0, nullptr, nullptr, nullptr), CUDA_ERROR_INVALID_VALUE,
                 "32 by 2 by 1");
}

TEST_F(Modules, TheLinkerJoinsFilesAndNamesWhatIsMissing) {
  ErrorLog log;
  CUlinkState link = nullptr;
  void* image = nullptr;
  size_t bytes = 0;
  EXPECT_DRIVER(cuLinkCreate(2, log.options.data(), log.values.data(), &link));
  EXPECT_DRIVER(add(link, "caller.ptx", kCaller));
  EXPECT_EQ(cuLinkComplete(link, &image, &bytes), CUDA_ERROR_INVALID_PTX);
  EXPECT_THAT(log.text.data(), testing::AllOf(HasSubstr("caller.ptx:"), HasSubstr("answer(int)")));
  EXPECT_DRIVER(add(link, "callee.ptx", kCallee));
  EXPECT_DRIVER(cuLinkComplete(link, &image, &bytes));
  CUmodule module = nullptr;
  EXPECT_DRIVER(cuModuleLoadData(&module, image));
  EXPECT_DRIVER(cuLinkDestroy(link));
  const CUdeviceptr out = upload<int>({0});
  EXPECT_DRIVER(launch(find(module, "ask"), 1, out));
  EXPECT_THAT(download(out, 1), ElementsAre(42));
}

}  // namespace
