#include "runtime/device/host/host_memory.h"

#include <fcntl.h>
#include <linux/udmabuf.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

#include "common/arithmetic.h"
#include "common/files.h"

namespace vernier::device::host {
namespace {

constexpr size_t kAlignment = 256;
constexpr size_t kHugePage = size_t{2} << 20;
/// From here on an allocation has pages to itself.
constexpr size_t kSmallestMapping = size_t{128} << 10;
/// On a GPU, an access just outside an allocation is harmless, and many programs make one. It must not reach the C
/// library's bookkeeping or an unmapped page.
constexpr size_t kSmallMargin = 256;
constexpr size_t kLargeMargin = size_t{64} << 10;

}  // namespace

Status Mapping::reserve(size_t bytes) {
  if (bytes <= bytes_) return {};
  release();
  void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (place_ == Place::Below2GiB ? MAP_32BIT : 0), -1, 0);
  if (pages == MAP_FAILED) return fail(cudaErrorMemoryAllocation, "cannot map ", bytes, " bytes: ", lastSystemError());
  data_ = static_cast<char*>(pages);
  bytes_ = bytes;
  return {};
}

void Mapping::release() {
  if (data_ != nullptr) munmap(data_, bytes_);
  data_ = nullptr;
  bytes_ = 0;
}

class Heap::Block final : public Memory {
 public:
  Block(Heap& heap, size_t bytes) : heap_(heap), bytes_(bytes) { heap_.usedBytes_ += bytes_; }
  ~Block() override { countAsFree(); }
  void countAsFree() override { heap_.usedBytes_ -= std::exchange(bytes_, 0); }

  Status obtain() {
    if (bytes_ >= kSmallestMapping) {
      const size_t padded = bytes_ + 2 * kLargeMargin;
      TRY(large_.reserve(padded));
      if (bytes_ >= kHugePage) madvise(large_.data(), padded, MADV_HUGEPAGE);
      address_ = large_.data() + kLargeMargin;
      return {};
    }
    small_.reset(static_cast<char*>(std::calloc(1, bytes_ + 2 * kSmallMargin + kAlignment)));
    if (!small_) return fail(cudaErrorMemoryAllocation, "the process cannot get ", bytes_, " more bytes");
    const auto start = reinterpret_cast<uintptr_t>(small_.get());
    address_ = small_.get() + (roundUp(start + kSmallMargin, kAlignment) - start);
    return {};
  }

  char* address() const override { return address_; }

  Result<ExportedMemory> exportDmabuf() {
    if (small_)
      return fail(cudaErrorNotSupported, "on the CPU only an allocation of at least ", kSmallestMapping,
                  " bytes can be exported");
    const OwnedFd maker(open("/dev/udmabuf", O_RDWR | O_CLOEXEC));
    if (!maker.valid())
      return fail(cudaErrorNotSupported, "exporting from the CPU needs /dev/udmabuf: ", lastSystemError());
    const size_t bytes = roundUp(bytes_, getpagesize());
    if (!file_.valid()) {
      OwnedFd file(memfd_create("vernier-export", MFD_CLOEXEC | MFD_ALLOW_SEALING));
      if (!writeAll(file, {address_, bytes}).ok() || fcntl(file.get(), F_ADD_SEALS, F_SEAL_SHRINK) != 0 ||
          mmap(address_, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file.get(), 0) == MAP_FAILED) {
        return fail(cudaErrorOperatingSystem, "cannot move ", bytes, " bytes into a file: ", lastSystemError());
      }
      file_ = std::move(file);
    }
    udmabuf_create request{static_cast<uint32_t>(file_.get()), UDMABUF_FLAGS_CLOEXEC, 0, bytes};
    OwnedFd dmabuf(ioctl(maker.get(), UDMABUF_CREATE, &request));
    if (!dmabuf.valid())
      return fail(cudaErrorOperatingSystem, "/dev/udmabuf refuses ", bytes, " bytes: ", lastSystemError());
    return ExportedMemory{std::move(dmabuf)};
  }

 private:
  OwnedFd file_;
  Heap& heap_;
  size_t bytes_;
  Mapping large_;
  std::unique_ptr<char, decltype(&std::free)> small_{nullptr, std::free};
  char* address_ = nullptr;
};

Heap::Heap() : totalBytes_(static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE)) {}

Result<ExportedMemory> Heap::exportDmabuf(Memory& memory) { return static_cast<Block&>(memory).exportDmabuf(); }

Result<std::unique_ptr<Memory>> Heap::allocate(size_t bytes) {
  if (bytes > freeBytes())
    return fail(cudaErrorMemoryAllocation, bytes, " bytes were asked for, and ", freeBytes(), " are free");
  auto block = std::make_unique<Block>(*this, bytes);
  TRY(block->obtain());
  return block;
}

}  // namespace vernier::device::host
