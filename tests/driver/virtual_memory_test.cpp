#include <unistd.h>

#include "tests/driver/support.h"

namespace {

constexpr CUmemLocation kDevice{CU_MEM_LOCATION_TYPE_DEVICE, 0};
constexpr CUmemAllocationProp kShareable{
    CU_MEM_ALLOCATION_TYPE_PINNED, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, kDevice, nullptr, {}};

class VirtualMemory : public DriverTest {
 protected:
  void SetUp() override {
    DriverTest::SetUp();
    if (attribute(CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED) == 0) {
      EXPECT_EQ(cuMemAddressReserve(&start, 1 << 21, 0, 0, 0), CUDA_ERROR_NOT_SUPPORTED);
      GTEST_SKIP() << "this ROCr is too old for it";
    }
    EXPECT_DRIVER(cuMemGetAllocationGranularity(&page, &kShareable, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
    EXPECT_DRIVER(cuMemAddressReserve(&start, 3 * page, 4 * page, 0, 0));
    EXPECT_DRIVER(cuMemCreate(&handle, page, &kShareable, 0));
  }

  CUresult allow(size_t first, size_t count, CUmemAccess_flags flags = CU_MEM_ACCESS_FLAGS_PROT_READWRITE) const {
    const CUmemAccessDesc access{kDevice, flags};
    return cuMemSetAccess(start + first * page, count * page, &access, 1);
  }

  size_t page = 0;
  CUdeviceptr start = 0;
  CUmemGenericAllocationHandle handle = 0;
};

TEST_F(VirtualMemory, OnePageCanBeSeenTwiceAndACopyRunsAcross) {
  EXPECT_EQ(start % (4 * page), 0U);
  int fd = -1;
  CUmemGenericAllocationHandle imported = 0;
  EXPECT_DRIVER(cuMemExportToShareableHandle(&fd, handle, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, 0));
  EXPECT_DRIVER(cuMemImportFromShareableHandle(&imported, reinterpret_cast<void*>(intptr_t{fd}),
                                               CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR));
  close(fd);
  for (const auto& [index, each] : {std::pair(0, handle), {1, imported}}) {
    EXPECT_DRIVER(cuMemMap(start + index * page, page, 0, each, 0));
    EXPECT_DRIVER(cuMemRelease(each));
    EXPECT_DRIVER(allow(index, 1));
  }
  EXPECT_DRIVER(cuMemsetD8(start, 0, 2 * page));
  EXPECT_DRIVER(launch(find(loadKernels(), "scaleBy"), 1, char{9}, start, 0.0));
  EXPECT_THAT(download(start + page - 4, 2), ElementsAre(0, 9));
  EXPECT_DRIVER(cuMemUnmap(start, page));
  EXPECT_THAT(download(start + page, 1), ElementsAre(9));
  int value = 0;
  EXPECT_EQ(cuMemcpyDtoH(&value, start, 4), CUDA_ERROR_INVALID_VALUE);
  EXPECT_REFUSED(cuMemAddressFree(start, 3 * page), CUDA_ERROR_INVALID_VALUE, "still mapped");
  EXPECT_DRIVER(cuMemUnmap(start + page, page));
  EXPECT_DRIVER(cuMemAddressFree(start, 3 * page));
}

// As the allocators of ggml and PyTorch do.
TEST_F(VirtualMemory, ARangeGrowsInPlaceAndGivesItsMemoryBack) {
  CUdeviceptr range = 0;
  const size_t reserved = size_t{32} << 30;
  EXPECT_DRIVER(cuMemAddressReserve(&range, reserved, 0, 0, 0));
  const CUmemAccessDesc access{kDevice, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  for (size_t index = 0; index < 3; ++index) {
    CUmemGenericAllocationHandle part = 0;
    EXPECT_DRIVER(cuMemCreate(&part, page, &kShareable, 0));
    EXPECT_DRIVER(cuMemMap(range + index * page, page, 0, part, 0));
    EXPECT_DRIVER(cuMemRelease(part));
    EXPECT_DRIVER(cuMemSetAccess(range + index * page, page, &access, 1));
    EXPECT_DRIVER(cuMemsetD32(range + index * page, index + 1, page / 4));
  }
  std::vector<int> all(3 * page / 4);
  EXPECT_DRIVER(cuMemcpyDtoH(all.data(), range, 3 * page));
  EXPECT_THAT((std::array{all.front(), all[page / 4], all.back()}), ElementsAre(1, 2, 3));
  EXPECT_DRIVER(cuMemUnmap(range, 3 * page));
  EXPECT_DRIVER(cuMemAddressFree(range, reserved));
}

TEST_F(VirtualMemory, APeerCanBeGivenAccess) {
  int count = 0;
  int reaches = 0;
  EXPECT_DRIVER(cuDeviceGetCount(&count));
  if (count > 1) EXPECT_DRIVER(cuDeviceCanAccessPeer(&reaches, 1, 0));
  if (reaches == 0) GTEST_SKIP() << "no other device can reach this one's memory";
  const CUmemAccessDesc access{{CU_MEM_LOCATION_TYPE_DEVICE, 1}, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  EXPECT_DRIVER(cuMemMap(start, page, 0, handle, 0));
  EXPECT_DRIVER(cuMemSetAccess(start, page, &access, 1));
  unsigned long long flags = 1;
  EXPECT_DRIVER(cuMemGetAccess(&flags, &kDevice, start));
  EXPECT_EQ(flags, 0U);
  CUcontext peer = nullptr;
  EXPECT_DRIVER(cuCtxCreate(&peer, 0, 1));
  EXPECT_DRIVER(launch(find(loadKernels(), "scaleBy"), 1, char{9}, start, 0.0));
  EXPECT_THAT(download(start, 1), ElementsAre(9));
  EXPECT_DRIVER(cuCtxDestroy(peer));
}

TEST_F(VirtualMemory, MisuseIsRefused) {
  EXPECT_REFUSED(cuMemMap(start, page / 2, 0, handle, 0), CUDA_ERROR_INVALID_VALUE, "not a multiple");
  EXPECT_REFUSED(cuMemMap(start, 2 * page, 0, handle, 0), CUDA_ERROR_INVALID_VALUE, "do not fit");
  EXPECT_REFUSED(cuMemMap(start + 3 * page, page, 0, handle, 0), CUDA_ERROR_INVALID_VALUE, "one reservation");
  EXPECT_DRIVER(cuMemMap(start, page, 0, handle, 0));
  EXPECT_REFUSED(cuMemMap(start, page, 0, handle, 0), CUDA_ERROR_INVALID_VALUE, "mapped already");
  EXPECT_EQ(cuMemsetD8(start, 0, 1), CUDA_ERROR_INVALID_VALUE);
  EXPECT_REFUSED(allow(0, 2), CUDA_ERROR_INVALID_VALUE, "whole mappings");
  EXPECT_DRIVER(allow(0, 1));
  EXPECT_DRIVER(cuMemsetD8(start, 0, 4));
  EXPECT_DRIVER(allow(0, 1, CU_MEM_ACCESS_FLAGS_PROT_READ));
  EXPECT_THAT(download(start, 1), ElementsAre(0));
  EXPECT_REFUSED(cuMemsetD8(start, 0, 1), CUDA_ERROR_INVALID_VALUE, "can only be read");
  EXPECT_EQ(cuMemImportFromShareableHandle(&handle, reinterpret_cast<void*>(STDERR_FILENO),
                                           CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR),
            CUDA_ERROR_INVALID_VALUE);
}

}  // namespace
