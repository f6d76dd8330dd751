#include "interop/dmabuf/copied_planes.h"

#include <fcntl.h>
#include <linux/dma-buf.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>

namespace vernier::interop::dmabuf {
namespace {

/// Tells the exporter, which may have caches to look after, while the CPU uses a buffer.
class CpuAccess {
 public:
  CpuAccess(int fd, uint64_t direction) : fd_(fd), direction_(direction) { announce(DMA_BUF_SYNC_START); }
  CpuAccess(const CpuAccess&) = delete;
  CpuAccess& operator=(const CpuAccess&) = delete;
  ~CpuAccess() { announce(DMA_BUF_SYNC_END); }

 private:
  void announce(uint64_t moment) const {
    dma_buf_sync request{moment | direction_};
    TEMP_FAILURE_RETRY(ioctl(fd_, DMA_BUF_IOCTL_SYNC, &request));
  }

  int fd_;
  uint64_t direction_;
};

std::vector<char> contentsOf(int fd, const Storage& mapped) {
  const CpuAccess access(fd, DMA_BUF_SYNC_READ);
  return {mapped.address, mapped.address + mapped.bytes};
}

}  // namespace

Result<Storage> CopiedPlanes::add(int fd, Storage mapped, const Importer& importer) {
  Staging staging = TRY(Staging::allocate(mapped.bytes, importer));
  Plane& plane = planes_.emplace_back(fd, std::move(mapped), std::move(staging), Baseline());
  std::ranges::copy(contentsOf(fd, plane.mapped), plane.staging.data);
  plane.baseline.take(plane.copy());
  return plane.staging.storage;
}

bool CopiedPlanes::hasChanged() const {
  return std::ranges::any_of(planes_, [](const Plane& plane) { return plane.baseline.differsFrom(plane.copy()); });
}

Status CopiedPlanes::reconcile() {
  for (Plane& plane : planes_) {
    const std::vector<char> before = contentsOf(plane.fd, plane.mapped);
    std::vector<char> merged = before;
    copiedBytes_ += before.size();
    if (!plane.baseline.merge(plane.copy(), merged).inObject) continue;
    if ((fcntl(plane.fd, F_GETFL) & O_ACCMODE) == O_RDONLY)
      return fail(cudaErrorMapBufferObjectFailed, "work has written to a DMABUF that is open only for reading");
    const CpuAccess access(plane.fd, DMA_BUF_SYNC_RW);
    copiedBytes_ += merged.size();
    for (size_t byte = 0; byte < merged.size(); ++byte) {
      if (merged[byte] != before[byte]) plane.mapped.address[byte] = merged[byte];
    }
  }
  return {};
}

}  // namespace vernier::interop::dmabuf
