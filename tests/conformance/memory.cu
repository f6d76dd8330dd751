#include <thread>

#include "support.h"

namespace {

using testing::Each;
using testing::ElementsAre;

__global__ void increment(int* values) { ++values[threadInGrid()]; }

cudaMemoryType typeOf(const void* pointer) {
  cudaPointerAttributes attributes{};
  EXPECT_CUDA(cudaPointerGetAttributes(&attributes, pointer));
  return attributes.type;
}

TEST(Memory, KernelsAndTheHostShareManagedPinnedAndRegisteredMemory) {
  int* managed = nullptr;
  int* pinned = nullptr;
  std::vector<int> registered(64);
  ASSERT_CUDA(cudaMallocManaged(&managed, 256));
  ASSERT_CUDA(cudaHostAlloc(&pinned, 256, cudaHostAllocMapped));
  ASSERT_CUDA(cudaHostRegister(registered.data(), 256, cudaHostRegisterMapped));
  EXPECT_EQ(typeOf(managed + 3), cudaMemoryTypeManaged);
  EXPECT_EQ(typeOf(pinned), cudaMemoryTypeHost);
  EXPECT_EQ(typeOf(&managed), cudaMemoryTypeUnregistered);

  for (int* host : {managed, pinned, registered.data()}) {
    std::fill_n(host, 64, 41);
    int* device = host;
    if (host != managed) ASSERT_CUDA(cudaHostGetDevicePointer(&device, host, 0));
    increment<<<2, 32>>>(device);
    ASSERT_CUDA(cudaDeviceSynchronize());
    EXPECT_THAT(std::vector<int>(host, host + 64), Each(42));
  }
  EXPECT_FAILS(cudaHostRegister(registered.data() + 1, 16, 0), cudaErrorHostMemoryAlreadyRegistered);
  EXPECT_CUDA(cudaHostUnregister(registered.data()));
  EXPECT_FAILS(cudaHostUnregister(registered.data()), cudaErrorHostMemoryNotRegistered);
  EXPECT_CUDA(cudaFreeHost(pinned));
  EXPECT_CUDA(cudaFree(managed));
}

TEST(Memory, AKernelCanBeGivenTheHostsPointerToRegisteredMemory) {
  int canUseIt = 0;
  ASSERT_CUDA(cudaDeviceGetAttribute(&canUseIt, cudaDevAttrCanUseHostPointerForRegisteredMem, 0));
  if (canUseIt == 0) GTEST_SKIP() << "this device knows registered memory by another address";
  std::vector<int> values(1024, 41);
  ASSERT_CUDA(cudaHostRegister(values.data(), values.size() * sizeof(int), cudaHostRegisterMapped));
  increment<<<4, 256>>>(values.data());
  ASSERT_CUDA(cudaDeviceSynchronize());
  EXPECT_THAT(values, Each(42));
  EXPECT_CUDA(cudaHostUnregister(values.data()));
}

struct Mailbox {
  int started;
  int question;
  int answer;
};

__global__ void serve(volatile Mailbox* box) {
  box->started = 1;
  __threadfence_system();
  while (box->question == 0) __threadfence_system();
  box->answer = 2 * box->question;
}

TEST(Memory, ARunningKernelAndTheHostTakeTurnsThroughManagedMemory) {
  Mailbox* memory = nullptr;
  ASSERT_CUDA(cudaMallocManaged(&memory, sizeof(Mailbox)));
  *memory = {};
  volatile Mailbox* box = memory;
  serve<<<1, 1>>>(box);
  while (box->started == 0) std::this_thread::yield();
  box->question = 21;
  ASSERT_CUDA(cudaDeviceSynchronize());
  EXPECT_EQ(memory->answer, 42);
  EXPECT_CUDA(cudaFree(memory));
}

TEST(Memory, RegisteredMemoryIsAlsoKnownByItsDevicePointer) {
  std::vector<char> host(6, 'a');
  char* device = nullptr;
  ASSERT_CUDA(cudaHostRegister(host.data(), host.size(), cudaHostRegisterMapped));
  ASSERT_CUDA(cudaHostGetDevicePointer(&device, host.data(), 0));
  ASSERT_CUDA(cudaMemset(device + 1, 'b', 2));
  ASSERT_CUDA(cudaMemcpy(device + 4, "c", 1, cudaMemcpyHostToDevice));
  ASSERT_CUDA(cudaDeviceSynchronize());
  EXPECT_THAT(host, ElementsAre('a', 'b', 'b', 'a', 'c', 'a'));
  cudaPointerAttributes attributes{};
  ASSERT_CUDA(cudaPointerGetAttributes(&attributes, device + 2));
  EXPECT_EQ(attributes.hostPointer, &host[2]);
  EXPECT_CUDA(cudaHostUnregister(host.data()));
}

TEST(Memory, AllocationsAreAlignedAndCanBeEmptyOrRefused) {
  for (const size_t bytes : {size_t{1}, size_t{1000}, size_t{5} << 20}) {
    const DeviceArray<char> array(bytes);
    EXPECT_EQ(reinterpret_cast<uintptr_t>(array.data()) % 256, 0U);
    EXPECT_EQ(typeOf(array.data() + bytes - 1), cudaMemoryTypeDevice);
  }
  void* pointer = &pointer;
  EXPECT_CUDA(cudaMalloc(&pointer, 0));
  EXPECT_EQ(pointer, nullptr);
  EXPECT_CUDA(cudaFree(nullptr));
  EXPECT_FAILS(cudaMalloc(&pointer, size_t{1} << 50), cudaErrorMemoryAllocation);
  EXPECT_FAILS(cudaMalloc(nullptr, 4), cudaErrorInvalidValue);
}

TEST(Memory, ABadFreeFreesNothing) {
  int* memory = nullptr;
  int local = 0;
  ASSERT_CUDA(cudaMalloc(&memory, 1024));
  EXPECT_FAILS(cudaFree(memory + 1), cudaErrorInvalidValue);
  EXPECT_FAILS(cudaFree(&local), cudaErrorInvalidValue);
  EXPECT_FAILS(cudaFreeHost(memory), cudaErrorInvalidValue);
  EXPECT_CUDA(cudaMemset(memory, 0, 1024));
  EXPECT_CUDA(cudaFree(memory));
  EXPECT_FAILS(cudaFree(memory), cudaErrorInvalidValue);
}

TEST(Copies, TheyGoEveryWayAndCanInferTheirDirection) {
  const DeviceArray<int> first(std::vector<int>{1, 2, 3, 4});
  const DeviceArray<int> second(4);
  std::vector<int> host(4);
  ASSERT_CUDA(cudaMemcpy(second + 1, first, 12, cudaMemcpyDeviceToDevice));
  ASSERT_CUDA(cudaMemset(second + 3, 0x1ff, 2));
  ASSERT_CUDA(cudaMemcpy(host.data(), second, 16, cudaMemcpyDefault));
  ASSERT_CUDA(cudaMemcpy(host.data(), &host[2], 4, cudaMemcpyHostToHost));
  EXPECT_THAT(host, ElementsAre(2, 1, 2, 0xffff));
}

TEST(Copies, ABadOneChangesNothing) {
  const DeviceArray<int> device(4, 7);
  std::vector<int> host(1 << 20, 1);
  EXPECT_FAILS(cudaMemcpy(device, host.data(), 4 << 20, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
  EXPECT_FAILS(cudaMemcpy(host.data(), device + 2, 12, cudaMemcpyDeviceToHost), cudaErrorInvalidValue);
  EXPECT_FAILS(cudaMemcpy(nullptr, host.data(), 4, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
  EXPECT_FAILS(cudaMemcpy(device, host.data(), 4, static_cast<cudaMemcpyKind>(7)), cudaErrorInvalidMemcpyDirection);
  EXPECT_FAILS(cudaMemset(device, 0, 17), cudaErrorInvalidValue);
  EXPECT_FAILS(cudaMemcpy2D(device, 4, host.data(), 8, 8, 2, cudaMemcpyHostToDevice), cudaErrorInvalidPitchValue);
  EXPECT_CUDA(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
  EXPECT_THAT(device.read(), Each(7));
  EXPECT_THAT(host, Each(1));
}

TEST(Copies, PitchedOnesLeaveTheGapsAlone) {
  char* device = nullptr;
  size_t pitch = 0;
  ASSERT_CUDA(cudaMallocPitch(&device, &pitch, 5, 3));
  ASSERT_GE(pitch, 5U);
  ASSERT_CUDA(cudaMemset2D(device, pitch, '-', 5, 3));
  ASSERT_CUDA(cudaMemcpy2D(device + pitch + 1, pitch, "ab?cd?", 3, 2, 2, cudaMemcpyHostToDevice));
  std::string host(18, '|');
  ASSERT_CUDA(cudaMemcpy2D(host.data(), 6, device, pitch, 5, 3, cudaMemcpyDeviceToHost));
  EXPECT_EQ(host, "-----|-ab--|-cd--|");
  EXPECT_CUDA(cudaFree(device));
}

TEST(Copies, APageableSourceCanBeReusedAsSoonAsAnAsynchronousOneReturns) {
  for (const size_t count : {size_t{100}, size_t{3} << 20}) {
    const DeviceArray<int> device(count);
    std::vector<int> host(count, 1);
    ASSERT_CUDA(cudaMemsetAsync(device, 0, device.bytes()));
    ASSERT_CUDA(cudaMemcpyAsync(device, host.data(), device.bytes(), cudaMemcpyHostToDevice));
    std::fill(host.rbegin(), host.rend(), 2);
    EXPECT_TRUE(device.read() == std::vector<int>(count, 1));
  }
}

}  // namespace
