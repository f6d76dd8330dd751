// Preloaded before Mesa's do-nothing amdgpu driver, this lets the real radeonsi export its buffers. Each becomes a
// DMABUF of the simulator's kind, with the metadata that radeonsi gave it. Of the commands, only small copies are run.

#include <amdgpu_drm.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdarg>
#include <map>
#include <mutex>
#include <span>
#include <vector>

#include "common/files.h"
#include "tests/amdsim/kernel/interpose.h"

namespace {

constexpr uint64_t kAddressMask = (uint64_t{1} << 48) - 1;
/// Offsets to map at are this and a handle's count of pages. No file of the tests is so long.
constexpr uint64_t kFirstOffset = uint64_t{1} << 56;
constexpr uint64_t kPageBytes = 4096;

struct Buffer {
  /// Made on first use.
  int storage() {
    if (!file.valid()) {
      file = vernier::OwnedFd(memfd_create(name.c_str(), MFD_CLOEXEC));
      if (ftruncate(file.get(), static_cast<off_t>(bytes)) != 0) file = vernier::OwnedFd();
    }
    return file.get();
  }

  uint64_t bytes = 0;
  uint64_t address = 0;
  std::string name = "amdgpu";
  vernier::OwnedFd file;
};

[[clang::no_destroy]] std::map<uint32_t, Buffer> buffers;
[[clang::no_destroy]] std::recursive_mutex mutex;

void setMetadata(Buffer& buffer, const drm_amdgpu_gem_metadata& request) {
  std::string name = "amdgpu";
  for (const uint32_t word : std::span(request.data.data, request.data.data_size_bytes / 4))
    name += vernier::concat(" ", std::hex, word);
  if (std::exchange(buffer.name, name) != name) buffer.file = vernier::OwnedFd();
}

/// `move` is pread or pwrite.
bool access(auto move, uint64_t address, void* data, size_t bytes) {
  for (auto& [handle, buffer] : buffers) {
    const uint64_t offset = (address - buffer.address) & kAddressMask;
    if (buffer.address != 0 && offset + bytes <= buffer.bytes)
      return std::cmp_equal(move(buffer.storage(), data, bytes, static_cast<off_t>(offset)), bytes);
  }
  return false;
}

/// A DMA_DATA packet, which may also be a fill or a prefetch.
void runCopy(std::span<const uint32_t> packet) {
  constexpr uint32_t kNotMemory = 2;
  if ((packet[1] >> 29 & 3) == kNotMemory || (packet[1] >> 20 & 3) == kNotMemory) return;
  std::vector<char> bytes(packet[6] & 0x3ffffff);
  if (access(pread, packet[2] | uint64_t{packet[3]} << 32, bytes.data(), bytes.size()))
    access(pwrite, packet[4] | uint64_t{packet[5]} << 32, bytes.data(), bytes.size());
}

void runCommands(const drm_amdgpu_cs_chunk_ib& commands) {
  constexpr uint32_t kPadding = 0xffff1000;
  constexpr uint32_t kDmaData = 0x50;
  std::vector<uint32_t> words(commands.ib_bytes / 4);
  if (!access(pread, commands.va_start, words.data(), words.size() * 4)) return;
  for (std::span<const uint32_t> rest = words; !rest.empty();) {
    const size_t length = rest[0] >> 30 != 3 || rest[0] == kPadding ? 1 : (rest[0] >> 16 & 0x3fff) + 2;
    if (length > rest.size()) return;
    if (length == 7 && (rest[0] >> 8 & 0xff) == kDmaData) runCopy(rest);
    rest = rest.subspan(length);
  }
}

void submit(const drm_amdgpu_cs_in& request) {
  for (const auto* chunk : std::span(reinterpret_cast<drm_amdgpu_cs_chunk**>(request.chunks), request.num_chunks)) {
    if (chunk->chunk_id == AMDGPU_CHUNK_ID_IB)
      runCommands(*reinterpret_cast<const drm_amdgpu_cs_chunk_ib*>(chunk->chunk_data));
  }
}

}  // namespace

INTERPOSE void* mmap64(void* place, size_t bytes, int protection, int flags, int fd, off64_t offset) noexcept {
  if (std::cmp_less(offset, kFirstOffset)) return ORIGINAL(mmap64)(place, bytes, protection, flags, fd, offset);
  const std::lock_guard lock(mutex);
  return ORIGINAL(mmap64)(place, bytes, protection, flags, buffers[(offset - kFirstOffset) / kPageBytes].storage(), 0);
}

INTERPOSE int ioctl(int fd, unsigned long request, ...) noexcept {
  va_list rest;
  va_start(rest, request);
  void* arguments = va_arg(rest, void*);
  va_end(rest);
  if (_IOC_TYPE(request) != DRM_IOCTL_BASE) return ORIGINAL(ioctl)(fd, request, arguments);

  const std::lock_guard lock(mutex);
  switch (_IOC_NR(request)) {
    case _IOC_NR(DRM_IOCTL_GET_CAP): {
      auto& question = *static_cast<drm_get_cap*>(arguments);
      if (question.capability != DRM_CAP_PRIME) break;
      question.value = DRM_PRIME_CAP_IMPORT | DRM_PRIME_CAP_EXPORT;
      return 0;
    }
    case _IOC_NR(DRM_IOCTL_PRIME_HANDLE_TO_FD): {
      auto& prime = *static_cast<drm_prime_handle*>(arguments);
      prime.fd = fcntl(buffers[prime.handle].storage(), F_DUPFD_CLOEXEC, 0);
      return prime.fd < 0 ? -1 : 0;
    }
    case _IOC_NR(DRM_IOCTL_AMDGPU_GEM_METADATA): {
      const auto& metadata = *static_cast<drm_amdgpu_gem_metadata*>(arguments);
      if (metadata.op == AMDGPU_GEM_METADATA_OP_SET_METADATA) setMetadata(buffers[metadata.handle], metadata);
      return 0;
    }
    case _IOC_NR(DRM_IOCTL_AMDGPU_GEM_CREATE): {
      auto& creation = *static_cast<drm_amdgpu_gem_create*>(arguments);
      const uint64_t bytes = creation.in.bo_size;
      const int result = ORIGINAL(ioctl)(fd, request, arguments);
      (buffers[creation.out.handle] = Buffer()).bytes = bytes;
      return result;
    }
    case _IOC_NR(DRM_IOCTL_AMDGPU_GEM_MMAP): {
      auto& mapping = *static_cast<drm_amdgpu_gem_mmap*>(arguments);
      mapping.out.addr_ptr = kFirstOffset + mapping.in.handle * kPageBytes;
      return 0;
    }
    case _IOC_NR(DRM_IOCTL_AMDGPU_GEM_VA): {
      const auto& range = *static_cast<drm_amdgpu_gem_va*>(arguments);
      buffers[range.handle].address = range.operation == AMDGPU_VA_OP_MAP ? range.va_address : 0;
      break;
    }
    case _IOC_NR(DRM_IOCTL_AMDGPU_CS): submit(static_cast<drm_amdgpu_cs*>(arguments)->in); break;
    default: break;
  }
  return ORIGINAL(ioctl)(fd, request, arguments);
}
