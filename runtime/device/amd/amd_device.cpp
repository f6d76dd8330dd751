#include "runtime/device/amd/amd_device.h"

#include "runtime/device/amd/amd_queue.h"
#include "runtime/device/amd/dispatch.h"
#include "runtime/device/amd/foreign_dmabufs.h"
#include "runtime/device/amd/image_records.h"
#include "runtime/device/amd/modifiers.h"
#include "runtime/device/amd/properties.h"
#include "runtime/device/jit.h"

/// From embedded_kernels.s.
extern "C" const char vernierTransferKernels[];

namespace vernier::device::amd {
namespace {

/// Newer than the headers of ROCr 5.2.
constexpr int kAvailableMemoryInfo = 0xa015;

/// Memory that ROCr has mapped for GPUs, and that something else owns.
class MappedMemory final : public Memory {
 public:
  MappedMemory(void* address, hsa_status_t (*unmap)(void*), void* key)
      : address_(static_cast<char*>(address)), mapping_(key, unmap) {}

  char* address() const override { return address_; }

 private:
  char* address_;
  std::unique_ptr<void, hsa_status_t (*)(void*)> mapping_;
};

/// ROCr shares only whole blocks.
struct SharedBlock {
  hsa_amd_ipc_memory_t handle;
  uint64_t bytes;
  uint64_t offset;
};

Status checkIpc(hsa_status_t status) {
  if (status == HSA_STATUS_SUCCESS) return {};
  return fail(cudaErrorNotSupported, rocrError(status, "share memory between processes").message,
              "; with the kernel's own amdgpu driver that takes ROCr 6.2 or later, and HSA_ENABLE_IPC_MODE_LEGACY=0");
}

class AmdDevice final : public Gpu {
 public:
  AmdDevice(Platform& shared, hsa_agent_t handle, hsa_amd_memory_pool_t vramPool, const Settings& settings)
      : Gpu(shared, handle, vramPool), settings_(settings) {}

  const cudaDeviceProp& properties() const override { return properties_; }
  const std::string& target() const override { return target_; }

  size_t freeBytes() const override {
    const size_t reserved = vram.reservedBytes();
    // Where ROCr cannot tell, other processes are not counted.
    size_t outside = vram.totalBytes() - std::min(reserved, vram.totalBytes());
    if (const auto available = agentInfo<uint64_t>(agent, kAvailableMemoryInfo); available != 0) outside = available;
    return outside + reserved - std::min(vram.usedBytes(), reserved);
  }

  size_t mostStackBytes() const override { return kMostStackBytes; }

  Result<std::unique_ptr<Memory>> allocate(size_t bytes, MemoryKind kind) override {
    Result<std::unique_ptr<Memory>> memory = heapFor(kind).allocate(bytes);
    if (memory.ok() || !queues.releaseScratch()) return memory;
    return heapFor(kind).allocate(bytes);
  }

  Result<std::unique_ptr<Memory>> registerHostMemory(std::span<char> memory, MemoryKind kind) override {
    std::vector<hsa_agent_t> users = platform.gpus;
    void* address = nullptr;
    const Status locked =
        check(rocr.amd_memory_lock_to_pool(memory.data(), memory.size(), users.data(), static_cast<int>(users.size()),
                                           heapFor(kind).pool(), 0, &address),
              concat("pin ", memory.size(), " bytes at ", static_cast<void*>(memory.data())));
    if (!locked.ok()) return fail(cudaErrorInvalidValue, locked.error().message);
    return std::make_unique<MappedMemory>(address, rocr.amd_memory_unlock, memory.data());
  }

  Result<ImportedMemory> importDmabuf(int fd) override {
    hsa_agent_t user = agent;
    void* address = nullptr;
    size_t bytes = 0;
    size_t metadataBytes = 0;
    const void* metadata = nullptr;
    if (rocr.amd_interop_map_buffer(1, &user, fd, 0, &bytes, &address, &metadataBytes, &metadata) != HSA_STATUS_SUCCESS)
      return importForeignDmabuf(agent, fd);
    return ImportedMemory{
        std::make_unique<MappedMemory>(address, rocr.amd_interop_unmap_buffer, address), bytes,
        ImageLayout::fromMetadata({static_cast<const uint32_t*>(metadata), metadataBytes / sizeof(uint32_t)},
                                  agentInfo<uint32_t>(agent, HSA_AMD_AGENT_INFO_CHIP_ID), imageGenerationOf(target_))};
  }

  Result<ImageLayout> layoutOf(const ImageLayout::Plane& plane) const override {
    return layoutOfPlane(agent, target_, plane);
  }

  Result<ExportedMemory> exportDmabuf(Memory& memory, size_t bytes) override {
    if (rocr.amd_portable_export_dmabuf == nullptr)
      return fail(cudaErrorNotSupported, "this ROCr cannot export a DMABUF; that takes ROCr 5.6 or later");
    int fd = -1;
    uint64_t offset = 0;
    TRY(check(rocr.amd_portable_export_dmabuf(memory.address(), bytes, &fd, &offset), "export a DMABUF"));
    return ExportedMemory{OwnedFd(fd), offset};
  }

  Result<IpcHandle> exportToProcess(Memory& memory) override {
    const auto [start, bytes] = vram.blockOf(memory.address());
    SharedBlock shared{{}, bytes, reinterpret_cast<uintptr_t>(memory.address()) - start};
    TRY(checkIpc(rocr.amd_ipc_memory_create(reinterpret_cast<void*>(start), bytes, &shared.handle)));
    return std::bit_cast<IpcHandle>(shared);
  }

  Result<std::unique_ptr<Memory>> importFromProcess(const IpcHandle& handle) override {
    const auto shared = std::bit_cast<SharedBlock>(handle);
    void* start = nullptr;
    TRY(checkIpc(rocr.amd_ipc_memory_attach(&shared.handle, shared.bytes, 1, &agent, &start)));
    return std::make_unique<MappedMemory>(static_cast<char*>(start) + shared.offset, rocr.amd_ipc_memory_detach, start);
  }

  Result<std::unique_ptr<ImageRecord>> createImageRecord(const ImageContents& contents) override {
    return amd::createImageRecord(*this, contents);
  }

  bool canReach(const Device& peer) const override {
    hsa_amd_memory_pool_access_t access = HSA_AMD_MEMORY_POOL_ACCESS_NEVER_ALLOWED;
    rocr.amd_agent_memory_pool_get_info(agent, static_cast<const Gpu&>(peer).vram.pool(),
                                        HSA_AMD_AGENT_MEMORY_POOL_INFO_ACCESS, &access);
    return &peer != this && access != HSA_AMD_MEMORY_POOL_ACCESS_NEVER_ALLOWED;
  }

  Status setPeerAccess(Device& peer, bool allowed) override {
    return static_cast<Gpu&>(peer).vram.setAccess(agent, allowed);
  }

  Result<std::unique_ptr<Module>> load(const Container& container) override {
    const Image* image = container.findImage(ImageKind::AmdCode, target_);
    if (image != nullptr && image->version < 4) reports.expectLostRecords();
    Result<std::unique_ptr<Module>> module =
        loadModule(platform, agent, reports, TRY(amdCodeFor(container, target_, settings_)), readFaultSites(container));
    if (module.ok() || module.error().code != cudaErrorInvalidKernelImage) return module;
    return fail(cudaErrorInvalidKernelImage, "'", container.source, "' for ", target_, ": ", module.error().message);
  }

  Result<const TransferKernels*> transferKernels() override {
    const std::lock_guard lock(mutex_);
    if (!transferKernels_.fill) {
      const std::unique_ptr<Module> module = TRY(load(TRY(readEmbeddedContainer(vernierTransferKernels))));
      transferKernels_.copy = TRY(module->kernel("vernierCopy"));
      transferKernels_.copyTiled = TRY(module->kernel("vernierCopyTiled"));
      transferKernels_.fill = TRY(module->kernel("vernierFill"));
    }
    return &transferKernels_;
  }

  std::unique_ptr<Queue> createQueue() override { return amd::createQueue(*this); }

  std::optional<Error> fault() const override { return reports.fault(); }
  void clearFault() override { reports.clearFault(); }

  Status checkUsable() const override {
    const std::optional<Error> loss = platform.loss();
    if (!loss) return {};
    return fail(static_cast<cudaError_t>(loss->code),
                "the GPU runs no more of this process's work, so the process has to be restarted: ", loss->message);
  }

  Status reservePrinted(size_t bytes) override { return reports.reservePrinted(bytes); }
  void flushPrinted() override { reports.flushPrinted(); }

 private:
  Heap& heapFor(MemoryKind kind) {
    if (kind == MemoryKind::Device) return vram;
    return kind == MemoryKind::Pinned ? platform.pinned : platform.managed;
  }

  Settings settings_;
  std::string target_ = targetOf(agent);
  cudaDeviceProp properties_ = propertiesOf(agent, vram.totalBytes());
  std::mutex mutex_;
  TransferKernels transferKernels_;
};

}  // namespace

bool isSupported(const std::string& target) {
  const Result<Container> kernels = readEmbeddedContainer(vernierTransferKernels);
  return kernels.ok() && kernels->findImage(ImageKind::AmdCode, target) != nullptr;
}

Result<std::unique_ptr<Device>> createDevice(Platform& platform, hsa_agent_t agent, const Settings& settings) {
  const auto vram = findPool(agent, HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED);
  if (!vram)
    return failure("ROCr offers no memory on the ", targetOf(agent), "; give the GPU some in the firmware's settings");
  return std::make_unique<AmdDevice>(platform, agent, *vram, settings);
}

}  // namespace vernier::device::amd
