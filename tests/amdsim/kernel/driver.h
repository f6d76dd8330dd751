// What the kernel driver does for a process: its ioctls, and the thread on which the GPUs work.
#pragma once

#include <atomic>
#include <deque>

#include "tests/amdsim/kernel/svm.h"

namespace vernier::amdsim {

class Driver {
 public:
  /// Never destroyed, since ROCr calls it until the process ends.
  explicit Driver(const Machine& machine);

  /// A new descriptor for /dev/kfd or a render node.
  int open(int flags) const;
  bool owns(int fd) const;
  /// Returns 0 or an errno.
  int ioctl(unsigned long request, void* arguments);

  /// The process is unmapping these addresses.
  void forgetHostMemory(uint64_t start, size_t bytes);

 private:
  [[nodiscard]] std::unique_lock<std::mutex> pause();
  int setSvmAttributes(const kfd_ioctl_svm_args& request);
  int setXnack(int32_t& isEnabled);
  int ioctlWhilePaused(unsigned number, void* arguments);
  Gpu* findGpu(uint32_t id);
  int describeApertures(kfd_ioctl_get_process_apertures_new_args& request) const;
  int availableMemory(kfd_ioctl_get_available_memory_args& request) const;
  uint64_t freeVram(uint32_t gpuId) const;
  int allocate(kfd_ioctl_alloc_memory_of_gpu_args& request);
  int release(uint64_t handle);
  int setMapped(uint64_t handle, std::span<const uint32_t> gpuIds, uint32_t& done, bool mapped);
  int importDmabuf(kfd_ioctl_import_dmabuf_args& request);
  int exportDmabuf(uint64_t handle, uint32_t& fd);
  int createQueue(kfd_ioctl_create_queue_args& request);
  [[noreturn]] void work();

  Machine machine_;
  PhysicalMemory memory_;
  uint64_t inode_;
  Events events_;

  /// Held while a GPU works. The thread lets go between time slices if an ioctl is waiting.
  std::mutex mutex_;
  std::atomic<unsigned> waitingCalls_ = 0;
  std::condition_variable activity_;
  std::deque<Gpu> gpus_;
  std::map<uint64_t, Buffer> buffers_;
  SvmRanges svm_{memory_, gpus_};
  /// A forked child has no GPUs, and may have inherited a mutex that is locked.
  pid_t process_ = getpid();
  uint64_t nextHandle_ = 1;
  uint32_t nextQueueId_ = 0;
};

/// The machine that the launcher asked for. Null in a process that it did not start.
const Machine* simulatedMachine();
/// Null until the process has opened a device node.
Driver* startedDriver();
Driver& startDriver();

}  // namespace vernier::amdsim
