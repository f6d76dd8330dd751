// The PTX in NVIDIA's fat binaries, by each way in.

#include "tests/unit/fat_binaries.h"

#include <cuda_runtime.h>
#include <sys/mman.h>
#include <vernier/compiler_calls.h>

#include "tests/driver/support.h"

// As NVIDIA's compiler declares them.
extern "C" {
void __cudaRegisterManagedVar(void**, void**, char*, const char*, int, size_t, int, int);
char __cudaInitModule(void**);
cudaError_t __cudaGetKernel(cudaKernel_t*, const void*);
cudaError_t __cudaLaunchKernel(cudaKernel_t, dim3, dim3, void**, size_t, cudaStream_t);
}

namespace vernier::tests {
namespace {

using FatBinaries = DriverTest;

const std::string kHeader = ".version 9.0\n.target sm_75\n.address_size 64\n";
const std::string kKernel = kHeader + R"(.extern .global .u32 given;
.visible .global .attribute(.managed) .u32 total = 5;
.visible .entry k(.param .u64 out) {
  .reg .b64 %p; .reg .b32 %r;
  ld.param.u64 %p, [out];
  ld.global.u32 %r, [given];
  atom.global.add.u32 %r, [total], %r;
  st.u32 [%p], %r;
})";
const std::string kGiven = ".visible .global .u32 given = 30;";

TEST_F(FatBinaries, AModuleLoadsFromEachPacking) {
  for (const Packing packing : kPackings)
    EXPECT_EQ(resultOf(fatBinaryOf({{"machine code", packing, 86, 2}, {kKernel + kGiven, packing}})), 5);
}

TEST_F(FatBinaries, SoDoALibraryAndTheInputsOfALink) {
  CUlinkState link = nullptr;
  EXPECT_DRIVER(cuLinkCreate(0, nullptr, nullptr, &link));
  for (std::string input : {fatBinaryOf({{kKernel, Packing::Lz4}}), fatBinaryOf({{kHeader + kGiven}})})
    EXPECT_DRIVER(cuLinkAddData(link, CU_JIT_INPUT_FATBINARY, input.data(), input.size(), "in", 0, nullptr, nullptr));
  void* linked = nullptr;
  size_t bytes = 0;
  EXPECT_DRIVER(cuLinkComplete(link, &linked, &bytes));
  EXPECT_EQ(resultOf({static_cast<char*>(linked), bytes}), 5);
  EXPECT_DRIVER(cuLinkDestroy(link));

  CUlibrary library = nullptr;
  CUkernel kernel = nullptr;
  EXPECT_DRIVER(
      cuLibraryLoadData(&library, fatBinaryOf({{kKernel + kGiven}}).data(), nullptr, nullptr, 0, nullptr, nullptr, 0));
  EXPECT_DRIVER(cuLibraryGetKernel(&kernel, library, "k"));
  EXPECT_DRIVER(cuLibraryUnload(library));
}

TEST_F(FatBinaries, AProgramIsLinkedAgainFromTheInputsOfItsDeviceLink) {
  const std::string machineCode = fatBinaryOf({{"machine code", Packing::Plain, 75, 2}});
  const std::string first = fatBinaryOf({{kKernel, Packing::Zstandard}});
  const std::string second = fatBinaryOf({{kHeader + kGiven}});
  const std::string deviceRuntime =
      fatBinaryOf({{".version 9.0\n.visible .func cudaGetParameterBufferV2() { secret; }"}});
  const std::array<const void*, 4> inputs{first.data(), second.data(), deviceRuntime.data(), nullptr};
  std::array<const void*, 3> wrapper{reinterpret_cast<void*>(0x2'466243b1), machineCode.data(),
                                     static_cast<const void*>(inputs.data())};
  void** handle = __cudaRegisterFatBinary(static_cast<void*>(wrapper.data()));
  const char stub = 0;
  void* total = nullptr;
  __cudaRegisterFunction(handle, &stub, nullptr, "k", -1, nullptr, nullptr, nullptr, nullptr, nullptr);
  __cudaRegisterManagedVar(handle, &total, nullptr, "total", 0, sizeof(int), 0, 0);
  __cudaRegisterFatBinaryEnd(handle);

  EXPECT_NE(__cudaInitModule(handle), 0);
  EXPECT_EQ(std::exchange(*static_cast<int*>(total), 7), 5);
  cudaKernel_t kernel = nullptr;
  CUdeviceptr out = upload<int>({-1});
  void* argument = &out;
  EXPECT_EQ(__cudaGetKernel(&kernel, &stub), cudaSuccess);
  EXPECT_EQ(__cudaLaunchKernel(kernel, 1, 1, &argument, 0, nullptr), cudaSuccess) << lastMessage();
  EXPECT_THAT(download(out, 1), ElementsAre(7));
  EXPECT_EQ(*static_cast<int*>(total), 37);
  __cudaUnregisterFatBinary(handle);
}

TEST_F(FatBinaries, MachineCodeAloneIsRefused) {
  CUmodule module = nullptr;
  EXPECT_REFUSED(cuModuleLoadData(&module, fatBinaryOf({{"machine code", Packing::Plain, 86, 2}}).data()),
                 CUDA_ERROR_NO_BINARY_FOR_GPU, "with no PTX; rebuild it");
}

TEST_F(FatBinaries, OneThatEndsEarlyIsNotReadPastItsMemory) {
  constexpr size_t kPage = 4096;
  auto* pages =
      static_cast<char*>(mmap(nullptr, 2 * kPage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  ASSERT_EQ(mprotect(pages + kPage, kPage, PROT_NONE), 0);
  constexpr size_t kKept = 128;
  fatBinaryOf({{kKernel}}).copy(pages + kPage - kKept, kKept);
  CUmodule module = nullptr;
  EXPECT_REFUSED(cuModuleLoadData(&module, pages + kPage - kKept), CUDA_ERROR_INVALID_IMAGE, "truncated");
  munmap(pages, 2 * kPage);
}

}  // namespace
}  // namespace vernier::tests
