#include "tests/amdsim/kernel/driver.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <algorithm>
#include <csignal>
#include <thread>

#include "common/arithmetic.h"
#include "tests/amdsim/images/chip.h"
#include "tests/amdsim/kernel/dmabufs.h"
#include "tests/interop/stack/shim_buffer.h"

namespace vernier::amdsim {
namespace {

/// Newer than the kernel headers of Debian 12.
constexpr unsigned kExportDmabuf = 0x24;
struct ExportRequest {
  uint64_t handle;
  uint32_t flags;
  uint32_t fd;
};

constexpr uint32_t kMinorVersion = 12;

std::atomic<Driver*> driver = nullptr;

uint64_t inodeOf(int fd) {
  struct stat status{};
  return fstat(fd, &status) == 0 && S_ISREG(status.st_mode) && status.st_nlink == 0 ? status.st_ino : 0;
}

template <typename Request>
Request& as(void* arguments) {
  return *static_cast<Request*>(arguments);
}

template <typename Request>
std::span<const uint32_t> gpuIdsOf(const Request& request) {
  return {reinterpret_cast<const uint32_t*>(request.device_ids_array_ptr), request.n_devices};
}

int describeDmabuf(kfd_ioctl_get_dmabuf_info_args& request) {
  if (exporterOf(request.dmabuf_fd) != Exporter::Amdgpu) return EINVAL;
  request.size = dmabufBytes(request.dmabuf_fd);
  const std::vector<uint32_t> metadata = dmabufMetadata(request.dmabuf_fd);
  const size_t metadataBytes = metadata.size() * sizeof(uint32_t);
  if (std::exchange(request.metadata_size, metadataBytes) < metadataBytes) return EINVAL;
  std::ranges::copy(metadata, reinterpret_cast<uint32_t*>(request.metadata_ptr));
  request.gpu_id = kFirstGpuId;
  const std::optional<ShimBuffer> onShim = ShimBuffer::of(request.dmabuf_fd);
  request.flags = !onShim || onShim->isInVram() ? KFD_IOC_ALLOC_MEM_FLAGS_VRAM : KFD_IOC_ALLOC_MEM_FLAGS_GTT;
  return request.size != 0 ? 0 : EINVAL;
}

int readClocks(kfd_ioctl_get_clock_counters_args& request) {
  request.gpu_clock_counter = clockTicks();
  request.cpu_clock_counter = request.system_clock_counter = request.gpu_clock_counter * nanosecondsPerTick();
  request.system_clock_freq = 1'000'000'000;
  return 0;
}

}  // namespace

const Machine* simulatedMachine() {
  static const auto* const machine = new std::optional(Machine::fromEnvironment());
  return *machine ? &**machine : nullptr;
}

Driver* startedDriver() { return driver; }

Driver& startDriver() {
  static Driver* const started = driver = new Driver(*simulatedMachine());
  return *started;
}

Driver::Driver(const Machine& machine) : machine_(machine), inode_(inodeOf(memory_.fd())) {
  for (unsigned index = 0; index < machine.gpus; ++index) gpus_.emplace_back(machine_, index, memory_, events_);
  for (unsigned index = 0; index < machine.gpus; ++index)
    gpus_[index].memory.findElsewhere = [this, index](uint64_t address) { return svm_.resolve(index, address); };
  // Hardware takes none of the application's signals.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  sigdelset(&all, SIGSEGV);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  std::thread(&Driver::work, this).detach();
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

int Driver::open(int flags) const {
  return fcntl(memory_.fd(), (flags & O_CLOEXEC) != 0 ? F_DUPFD_CLOEXEC : F_DUPFD, 0);
}

bool Driver::owns(int fd) const { return inodeOf(fd) == inode_; }

void Driver::work() {
  using std::chrono::microseconds;
  pthread_setname_np(pthread_self(), "amdsim");
  // A doorbell is plain memory, so it has to be polled: often at first, and then less and less.
  microseconds pause(0);
  while (true) {
    while (waitingCalls_ != 0) std::this_thread::yield();
    std::unique_lock lock(mutex_);
    svm_.followHost();
    bool busy = false;
    for (Gpu& gpu : gpus_) busy = gpu.step() || busy;
    pause = busy ? microseconds(0) : std::min(pause + microseconds(10), microseconds(1000));
    if (!busy) activity_.wait_for(lock, pause);
  }
}

int Driver::ioctl(unsigned long request, void* arguments) {
  if (_IOC_TYPE(request) != AMDKFD_IOCTL_BASE) return ENOTTY;
  switch (_IOC_NR(request)) {
    case _IOC_NR(AMDKFD_IOC_CREATE_EVENT): return events_.create(as<kfd_ioctl_create_event_args>(arguments));
    case _IOC_NR(AMDKFD_IOC_DESTROY_EVENT): return events_.destroy(as<uint32_t>(arguments));
    case _IOC_NR(AMDKFD_IOC_SET_EVENT): return events_.set(as<uint32_t>(arguments));
    case _IOC_NR(AMDKFD_IOC_RESET_EVENT): return events_.set(as<uint32_t>(arguments), false);
    case _IOC_NR(AMDKFD_IOC_WAIT_EVENTS):
      activity_.notify_one();
      return events_.wait(as<kfd_ioctl_wait_events_args>(arguments));
    case _IOC_NR(AMDKFD_IOC_GET_CLOCK_COUNTERS): return readClocks(as<kfd_ioctl_get_clock_counters_args>(arguments));
    default: break;
  }
  const auto paused = pause();
  return ioctlWhilePaused(_IOC_NR(request), arguments);
}

std::unique_lock<std::mutex> Driver::pause() {
  ++waitingCalls_;
  std::unique_lock lock(mutex_);
  --waitingCalls_;
  return lock;
}

int Driver::ioctlWhilePaused(unsigned number, void* arguments) {
  switch (number) {
    case _IOC_NR(AMDKFD_IOC_GET_VERSION):
      as<kfd_ioctl_get_version_args>(arguments) = {KFD_IOCTL_MAJOR_VERSION, kMinorVersion};
      return 0;
    case _IOC_NR(AMDKFD_IOC_GET_PROCESS_APERTURES_NEW):
      return describeApertures(as<kfd_ioctl_get_process_apertures_new_args>(arguments));
    case _IOC_NR(AMDKFD_IOC_AVAILABLE_MEMORY):
      return availableMemory(as<kfd_ioctl_get_available_memory_args>(arguments));
    case _IOC_NR(AMDKFD_IOC_ALLOC_MEMORY_OF_GPU): return allocate(as<kfd_ioctl_alloc_memory_of_gpu_args>(arguments));
    case _IOC_NR(AMDKFD_IOC_FREE_MEMORY_OF_GPU): return release(as<uint64_t>(arguments));
    case _IOC_NR(AMDKFD_IOC_MAP_MEMORY_TO_GPU):
    case _IOC_NR(AMDKFD_IOC_UNMAP_MEMORY_FROM_GPU): {
      auto& request = as<kfd_ioctl_map_memory_to_gpu_args>(arguments);
      return setMapped(request.handle, gpuIdsOf(request), request.n_success,
                       number == _IOC_NR(AMDKFD_IOC_MAP_MEMORY_TO_GPU));
    }
    case _IOC_NR(AMDKFD_IOC_GET_DMABUF_INFO): return describeDmabuf(as<kfd_ioctl_get_dmabuf_info_args>(arguments));
    case _IOC_NR(AMDKFD_IOC_IMPORT_DMABUF): return importDmabuf(as<kfd_ioctl_import_dmabuf_args>(arguments));
    case kExportDmabuf: return exportDmabuf(as<ExportRequest>(arguments).handle, as<ExportRequest>(arguments).fd);
    case _IOC_NR(AMDKFD_IOC_CREATE_QUEUE): return createQueue(as<kfd_ioctl_create_queue_args>(arguments));
    case _IOC_NR(AMDKFD_IOC_DESTROY_QUEUE):
      for (Gpu& gpu : gpus_) gpu.destroyQueue(as<uint32_t>(arguments));
      return 0;
    case _IOC_NR(AMDKFD_IOC_UPDATE_QUEUE): {
      const auto& request = as<kfd_ioctl_update_queue_args>(arguments);
      for (Gpu& gpu : gpus_) gpu.suspendQueue(request.queue_id, request.queue_percentage == 0);
      return 0;
    }
    case _IOC_NR(AMDKFD_IOC_ALLOC_QUEUE_GWS):
      if (machine_.listingPackets) std::fputs("amdsim: a queue for cooperative launches\n", stderr);
      return machine_.model->hasGlobalWaveSync() ? 0 : ENODEV;
    case _IOC_NR(AMDKFD_IOC_SET_XNACK_MODE): return setXnack(as<int32_t>(arguments));
    case _IOC_NR(AMDKFD_IOC_SVM): return setSvmAttributes(as<kfd_ioctl_svm_args>(arguments));
    case _IOC_NR(AMDKFD_IOC_GET_TILE_CONFIG): {
      auto& request = as<kfd_ioctl_get_tile_config_args>(arguments);
      request.num_tile_configs = request.num_macro_tile_configs = 0;
      const auto* chip = std::ranges::find(kChips, machine_.model->name, &Chip::gpu);
      request.gb_addr_config = chip != kChips.end() ? chip->addressConfig : 0;
      return 0;
    }
    // These set up hardware that is not modelled.
    case _IOC_NR(AMDKFD_IOC_ACQUIRE_VM):
    case _IOC_NR(AMDKFD_IOC_SET_MEMORY_POLICY):
    case _IOC_NR(AMDKFD_IOC_SET_SCRATCH_BACKING_VA):
    case _IOC_NR(AMDKFD_IOC_SET_TRAP_HANDLER):
    case _IOC_NR(AMDKFD_IOC_SET_CU_MASK): return 0;
    default: return EINVAL;
  }
}

Gpu* Driver::findGpu(uint32_t id) { return id - kFirstGpuId < gpus_.size() ? &gpus_[id - kFirstGpuId] : nullptr; }

int Driver::describeApertures(kfd_ioctl_get_process_apertures_new_args& request) const {
  auto* apertures = reinterpret_cast<kfd_process_device_apertures*>(request.kfd_process_device_apertures_ptr);
  for (unsigned index = 0; index < std::min(request.num_of_nodes, machine_.gpus); ++index) {
    apertures[index] = {.lds_base = kLdsAperture,
                        .lds_limit = kLdsAperture + UINT32_MAX,
                        .scratch_base = kScratchAperture,
                        .scratch_limit = kScratchAperture + UINT32_MAX,
                        .gpuvm_base = 0x4000,
                        .gpuvm_limit = (uint64_t{1} << 47) - 1,
                        .gpu_id = kFirstGpuId + index,
                        .pad = 0};
  }
  request.num_of_nodes = machine_.gpus;
  return 0;
}

uint64_t Driver::freeVram(uint32_t gpuId) const {
  uint64_t free = kVramBytes;
  for (const auto& [handle, buffer] : buffers_) free -= buffer.gpuId == gpuId && buffer.takesVram() ? buffer.bytes : 0;
  return free;
}

int Driver::availableMemory(kfd_ioctl_get_available_memory_args& request) const {
  request.available = freeVram(request.gpu_id);
  return 0;
}

int Driver::allocate(kfd_ioctl_alloc_memory_of_gpu_args& request) {
  if (findGpu(request.gpu_id) == nullptr || request.size == 0) return EINVAL;
  if ((request.flags & KFD_IOC_ALLOC_MEM_FLAGS_VRAM) != 0) {
    if ((request.flags & KFD_IOC_ALLOC_MEM_FLAGS_PUBLIC) != 0 && !machine_.largeBar) return EINVAL;
    if (request.size > freeVram(request.gpu_id)) return ENOMEM;
  }
  // Only pages that exist can be pinned.
  if ((request.flags & KFD_IOC_ALLOC_MEM_FLAGS_USERPTR) != 0 &&
      msync(reinterpret_cast<void*>(request.mmap_offset), request.size, MS_ASYNC) != 0) {
    return EFAULT;
  }
  if ((request.flags & KFD_IOC_ALLOC_MEM_FLAGS_USERPTR) != 0 && isDmabufMappedIn(request.mmap_offset, request.size))
    return EFAULT;
  request.handle = nextHandle_++;
  buffers_.try_emplace(request.handle, memory_, request);
  return 0;
}

int Driver::release(uint64_t handle) {
  const auto found = buffers_.find(handle);
  if (found == buffers_.end()) return EINVAL;
  for (Gpu& gpu : gpus_) gpu.memory.unmap(found->second);
  buffers_.erase(found);
  return 0;
}

int Driver::setMapped(uint64_t handle, std::span<const uint32_t> gpuIds, uint32_t& done, bool mapped) {
  const auto found = buffers_.find(handle);
  if (found == buffers_.end()) return EINVAL;
  Buffer& buffer = found->second;
  for (; done < gpuIds.size(); ++done) {
    Gpu* gpu = findGpu(gpuIds[done]);
    if (gpu == nullptr) return EINVAL;
    if (!mapped) {
      gpu->memory.unmap(buffer);
    } else if (buffer.isVram() && buffer.gpuId != gpuIds[done] && !machine_.largeBar) {
      return EINVAL;
    } else {
      // The C library unmaps memory unseen.
      svm_.remove(buffer.address, buffer.bytes);
      gpu->memory.map(buffer);
    }
  }
  return 0;
}

int Driver::importDmabuf(kfd_ioctl_import_dmabuf_args& request) {
  const Exporter exporter = exporterOf(request.dmabuf_fd);
  const size_t bytes = dmabufBytes(request.dmabuf_fd);
  if (findGpu(request.gpu_id) == nullptr || bytes == 0 || exporter == Exporter::None ||
      exporter == Exporter::Unattachable)
    return EINVAL;
  request.handle = nextHandle_++;
  buffers_.try_emplace(request.handle, request, bytes);
  return 0;
}

int Driver::exportDmabuf(uint64_t handle, uint32_t& fd) {
  const auto found = buffers_.find(handle);
  const int exported = found != buffers_.end() ? found->second.exportDmabuf() : -1;
  fd = exported;
  return exported >= 0 ? 0 : EINVAL;
}

int Driver::setSvmAttributes(const kfd_ioctl_svm_args& request) {
  if (!machine_.hasSvm) return EPERM;
  if (isDmabufMappedIn(request.start_addr, request.size)) return EFAULT;
  return request.op == KFD_IOCTL_SVM_OP_SET_ATTR ? svm_.setAttributes(request) : EINVAL;
}

void Driver::forgetHostMemory(uint64_t start, size_t bytes) {
  if (getpid() != process_) return;
  const auto paused = pause();
  svm_.remove(start, roundUp(bytes, getpagesize()));
}

int Driver::setXnack(int32_t& isEnabled) {
  // A negative value asks. Only the GPUs made for computing let each process choose.
  if (isEnabled > 0 && !machine_.model->hasAccumulators()) return EPERM;
  if (isEnabled >= 0) svm_.hasXnack = isEnabled != 0;
  isEnabled = svm_.hasXnack ? 1 : 0;
  return 0;
}

int Driver::createQueue(kfd_ioctl_create_queue_args& request) {
  Gpu* gpu = findGpu(request.gpu_id);
  if (gpu == nullptr) return EINVAL;
  request.queue_id = nextQueueId_++;
  return gpu->createQueue(request);
}

}  // namespace vernier::amdsim
