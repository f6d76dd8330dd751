// Preloaded before Mesa's do-nothing amdgpu driver, this lets the real radeonsi export its buffers. Each becomes a
// DMABUF of the simulator's kind, with the metadata that radeonsi gave it.

#include <amdgpu_drm.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdarg>
#include <map>
#include <mutex>
#include <span>

#include "common/files.h"
#include "tests/amdsim/kernel/interpose.h"

namespace {

struct Buffer {
  uint64_t bytes = 0;
  std::string name = "amdgpu";
  vernier::OwnedFd file;
};

void setMetadata(Buffer& buffer, const drm_amdgpu_gem_metadata& request) {
  std::string name = "amdgpu";
  for (const uint32_t word : std::span(request.data.data, request.data.data_size_bytes / 4))
    name += vernier::concat(" ", std::hex, word);
  if (std::exchange(buffer.name, name) != name) buffer.file = vernier::OwnedFd();
}

int exportBuffer(Buffer& buffer, drm_prime_handle& request) {
  if (!buffer.file.valid()) {
    buffer.file = vernier::OwnedFd(memfd_create(buffer.name.c_str(), MFD_CLOEXEC));
    if (ftruncate(buffer.file.get(), static_cast<off_t>(buffer.bytes)) != 0) return -1;
  }
  request.fd = fcntl(buffer.file.get(), F_DUPFD_CLOEXEC, 0);
  return 0;
}

}  // namespace

INTERPOSE int ioctl(int fd, unsigned long request, ...) noexcept {
  va_list rest;
  va_start(rest, request);
  void* arguments = va_arg(rest, void*);
  va_end(rest);
  if (_IOC_TYPE(request) != DRM_IOCTL_BASE) return ORIGINAL(ioctl)(fd, request, arguments);

  [[clang::no_destroy]] static std::map<uint32_t, Buffer> buffers;
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  if (request == DRM_IOCTL_GET_CAP && static_cast<drm_get_cap*>(arguments)->capability == DRM_CAP_PRIME) {
    static_cast<drm_get_cap*>(arguments)->value = DRM_PRIME_CAP_IMPORT | DRM_PRIME_CAP_EXPORT;
    return 0;
  }
  if (request == DRM_IOCTL_PRIME_HANDLE_TO_FD) {
    auto& prime = *static_cast<drm_prime_handle*>(arguments);
    return exportBuffer(buffers[prime.handle], prime);
  }
  if (_IOC_NR(request) == _IOC_NR(DRM_IOCTL_AMDGPU_GEM_METADATA)) {
    const auto& metadata = *static_cast<drm_amdgpu_gem_metadata*>(arguments);
    if (metadata.op == AMDGPU_GEM_METADATA_OP_SET_METADATA) setMetadata(buffers[metadata.handle], metadata);
    return 0;
  }
  if (_IOC_NR(request) != _IOC_NR(DRM_IOCTL_AMDGPU_GEM_CREATE)) return ORIGINAL(ioctl)(fd, request, arguments);
  auto& creation = *static_cast<drm_amdgpu_gem_create*>(arguments);
  const uint64_t bytes = creation.in.bo_size;
  const int result = ORIGINAL(ioctl)(fd, request, arguments);
  (buffers[creation.out.handle] = Buffer()).bytes = bytes;
  return result;
}
