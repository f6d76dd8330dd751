#include "runtime/device/amd/foreign_dmabufs.h"

#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/arithmetic.h"
#include "runtime/device/amd/kfd.h"

namespace vernier::device::amd {
namespace {

struct ImportRequest {
  uint64_t address;
  uint64_t handle;
  uint32_t gpuId;
  uint32_t fd;
};

struct MapRequest {
  uint64_t handle;
  const uint32_t* gpuIds;
  uint32_t count;
  uint32_t done;
};

constexpr unsigned long kFree = _IOW('K', 0x17, uint64_t);
constexpr unsigned long kMap = _IOWR('K', 0x18, MapRequest);
constexpr unsigned long kUnmap = _IOWR('K', 0x19, MapRequest);
constexpr unsigned long kImport = _IOWR('K', 0x1d, ImportRequest);

/// The largest block of a tiled image.
constexpr size_t kAlignment = size_t{256} << 10;

/// Undoes as much of the import as has been done.
class AttachedBuffer final : public Memory {
 public:
  explicit AttachedBuffer(Kfd driver) : driver_(std::move(driver)) {}
  AttachedBuffer(const AttachedBuffer&) = delete;
  AttachedBuffer& operator=(const AttachedBuffer&) = delete;

  ~AttachedBuffer() override {
    if (handle_) {
      MapRequest mapping{*handle_, &driver_.gpuId, 1, 0};
      driver_.call(kUnmap, &mapping);
      // An address that the GPU still has must not be given out again.
      if (!driver_.call(kFree, &*handle_)) return;
    }
    if (!reserved_.empty()) munmap(reserved_.data(), reserved_.size());
  }

  char* address() const override {
    return reinterpret_cast<char*>(roundUp(reinterpret_cast<uintptr_t>(reserved_.data()), kAlignment));
  }

  Status attach(int fd, size_t bytes) {
    // The GPU's addresses are the process's, so holding them here keeps ROCr from using them.
    void* range = mmap(nullptr, bytes + kAlignment, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (range == MAP_FAILED) return failure("there is no room for its addresses: ", lastSystemError());
    reserved_ = {static_cast<char*>(range), bytes + kAlignment};
    ImportRequest request{reinterpret_cast<uintptr_t>(address()), 0, driver_.gpuId, static_cast<uint32_t>(fd)};
    if (!driver_.call(kImport, &request)) return failure("amdgpu does not import it: ", lastSystemError());
    handle_ = request.handle;
    MapRequest mapping{request.handle, &driver_.gpuId, 1, 0};
    if (!driver_.call(kMap, &mapping)) return failure("amdgpu does not map it: ", lastSystemError());
    return {};
  }

 private:
  Kfd driver_;
  std::span<char> reserved_;
  std::optional<uint64_t> handle_;
};

}  // namespace

Result<ImportedMemory> importForeignDmabuf(hsa_agent_t gpu, int fd) {
  struct stat status{};
  if (fstat(fd, &status) != 0 || status.st_size <= 0) return failure("it has no size");
  const size_t bytes = status.st_size;
  auto buffer = std::make_unique<AttachedBuffer>(TRY(Kfd::of(gpu)));
  TRY(buffer->attach(fd, roundUp(bytes, sysconf(_SC_PAGESIZE))));
  return ImportedMemory{std::move(buffer), bytes, {}, true};
}

}  // namespace vernier::device::amd
