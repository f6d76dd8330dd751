// Shared virtual memory: ranges of the process's own pages, which GPUs reach at the same addresses and which move.
//
// No bytes are copied when a range moves. Its pages belong to a file, which the simulator maps a second time. A move to
// VRAM empties the process's page tables for it, and a page that is in them again has been touched by the host. So
// system calls can touch it too, as they can on a real machine.
#pragma once

#include <deque>

#include "tests/amdsim/gpu/gpu.h"

namespace vernier::amdsim {

/// Only while the GPUs are paused, or from the thread on which they work.
class SvmRanges {
 public:
  SvmRanges(PhysicalMemory& memory, std::deque<Gpu>& gpus) : memory_(memory), gpus_(gpus) {}

  /// Returns 0 or an errno.
  int setAttributes(const kfd_ioctl_svm_args& request);
  /// For addresses that the process has unmapped, or put to another use.
  void remove(uint64_t start, size_t bytes);
  /// What a GPU finds at an address that is in none of its buffers. Null is a page fault.
  const Buffer* resolve(unsigned gpu, uint64_t address);
  /// Moves to system memory what the host has touched.
  void followHost();

  /// Whether GPUs retry after a page fault, and the driver moves the page meanwhile.
  bool hasXnack = false;

 private:
  /// It never crosses a boundary of the granules in which the driver moves memory.
  struct Range {
    size_t bytes = 0;
    uint32_t flags = KFD_IOCTL_SVM_FLAG_HOST_ACCESS | KFD_IOCTL_SVM_FLAG_COHERENT;
    uint32_t preferred = KFD_IOCTL_SVM_LOCATION_UNDEFINED;
    uint32_t prefetched = KFD_IOCTL_SVM_LOCATION_UNDEFINED;
    uint32_t location = KFD_IOCTL_SVM_LOCATION_SYSMEM;
    /// A bit for each GPU.
    uint32_t access = 0;
    uint32_t accessInPlace = 0;
    /// The simulator's own view, once the range is one that can move.
    std::shared_ptr<char> view{};
    /// What the GPUs' page tables hold.
    std::shared_ptr<Buffer> mapped{};
  };
  using Ranges = std::map<uint64_t, Range>;

  bool isValid(const kfd_ioctl_svm_attribute& attribute) const;
  static void apply(Range& range, const kfd_ioctl_svm_attribute& attribute);
  Ranges::iterator splitAt(uint64_t address);
  void cover(uint64_t start, uint64_t end);
  void makeMovable(uint64_t start, Range& range);
  void unmap(Range& range);
  uint32_t bestPrefetchLocation(const Range& range) const;
  void move(uint64_t start, Range& range, uint32_t location);

  PhysicalMemory& memory_;
  std::deque<Gpu>& gpus_;
  Ranges ranges_;
  uint64_t bytesInVram_ = 0;
  long hostFaults_ = 0;
};

}  // namespace vernier::amdsim
