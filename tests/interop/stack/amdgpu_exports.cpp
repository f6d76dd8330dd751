// Preloaded before Mesa's do-nothing amdgpu driver, this lets the real radeonsi and RADV export and import buffers.
// Each becomes a DMABUF of the simulator's kind, with the metadata that it was given. It also makes a gfx1201 of a
// navi31.

#include <fcntl.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include <cstdarg>
#include <mutex>
#include <set>

#include "tests/amdsim/kernel/interpose.h"
#include "tests/interop/stack/amdgpu_buffers.h"

namespace {

using namespace shim;

/// Offsets to map at are this and a handle's count of pages. No file of the tests is so long.
constexpr uint64_t kFirstOffset = uint64_t{1} << 56;
constexpr uint64_t kPageBytes = 4096;

[[clang::no_destroy]] std::recursive_mutex mutex;
[[clang::no_destroy]] std::set<uint32_t> syncObjects;
uint32_t lastSyncObject = 0;
int nextFence = -1;

template <typename Request>
Request& as(void* arguments) {
  return *static_cast<Request*>(arguments);
}

int withBuffer(uint32_t handle, auto body) {
  Buffer* buffer = findBuffer(handle);
  if (buffer == nullptr) return ENOENT;
  body(*buffer);
  return 0;
}

/// An error number, or nothing for a request that is not about buffers.
std::optional<int> answerForBuffers(unsigned number, void* arguments) {
  switch (number) {
    case _IOC_NR(DRM_IOCTL_GET_CAP): {
      auto& question = as<drm_get_cap>(arguments);
      if (question.capability != DRM_CAP_PRIME && question.capability != DRM_CAP_ADDFB2_MODIFIERS) return std::nullopt;
      question.value = question.capability == DRM_CAP_PRIME ? DRM_PRIME_CAP_IMPORT | DRM_PRIME_CAP_EXPORT : 1;
      return 0;
    }
    case _IOC_NR(DRM_IOCTL_PRIME_HANDLE_TO_FD): {
      auto& prime = as<drm_prime_handle>(arguments);
      return withBuffer(prime.handle, [&](Buffer& buffer) { prime.fd = fcntl(buffer.storage(), F_DUPFD_CLOEXEC, 0); });
    }
    case _IOC_NR(DRM_IOCTL_PRIME_FD_TO_HANDLE): {
      auto& prime = as<drm_prime_handle>(arguments);
      prime.handle = importBuffer(prime.fd);
      return prime.handle != 0 ? 0 : EINVAL;
    }
    case _IOC_NR(DRM_IOCTL_AMDGPU_GEM_METADATA): {
      auto& request = as<drm_amdgpu_gem_metadata>(arguments);
      return withBuffer(request.handle, [&](Buffer& buffer) {
        request.op == AMDGPU_GEM_METADATA_OP_SET_METADATA ? buffer.setMetadata(request) : buffer.getMetadata(request);
      });
    }
    case _IOC_NR(DRM_IOCTL_AMDGPU_GEM_OP): {
      const auto& request = as<drm_amdgpu_gem_op>(arguments);
      if (request.op != AMDGPU_GEM_OP_GET_GEM_CREATE_INFO) return 0;
      return withBuffer(request.handle, [&](const Buffer& buffer) {
        *reinterpret_cast<drm_amdgpu_gem_create_in*>(request.value) = {
            buffer.bytes, buffer.alignment, buffer.properties.domains, buffer.properties.flags};
      });
    }
    case _IOC_NR(DRM_IOCTL_AMDGPU_GEM_CREATE): {
      auto& creation = as<drm_amdgpu_gem_create>(arguments);
      creation.out.handle = createBuffer(creation.in);
      return 0;
    }
    case _IOC_NR(DRM_IOCTL_GEM_CLOSE): closeBuffer(as<drm_gem_close>(arguments).handle); return 0;
    case _IOC_NR(DRM_IOCTL_AMDGPU_GEM_MMAP): {
      auto& mapping = as<drm_amdgpu_gem_mmap>(arguments);
      mapping.out.addr_ptr = kFirstOffset + mapping.in.handle * kPageBytes;
      return 0;
    }
    case _IOC_NR(DRM_IOCTL_AMDGPU_GEM_VA): {
      const auto& range = as<drm_amdgpu_gem_va>(arguments);
      if (Buffer* buffer = findBuffer(range.handle))
        buffer->address = range.operation == AMDGPU_VA_OP_MAP ? range.va_address : 0;
      return 0;
    }
    case _IOC_NR(DRM_IOCTL_AMDGPU_CS): runSubmission(as<drm_amdgpu_cs>(arguments).in); return 0;
    default: return std::nullopt;
  }
}

/// They are counted, and all are signalled.
std::optional<int> answerForSyncObjects(unsigned number, void* arguments) {
  switch (number) {
    case _IOC_NR(DRM_IOCTL_SYNCOBJ_CREATE):
      syncObjects.insert(as<drm_syncobj_create>(arguments).handle = ++lastSyncObject);
      return 0;
    case _IOC_NR(DRM_IOCTL_SYNCOBJ_DESTROY): syncObjects.erase(as<drm_syncobj_destroy>(arguments).handle); return 0;
    case _IOC_NR(DRM_IOCTL_SYNCOBJ_SIGNAL):
    case _IOC_NR(DRM_IOCTL_SYNCOBJ_TIMELINE_SIGNAL): return 0;
    case _IOC_NR(DRM_IOCTL_SYNCOBJ_HANDLE_TO_FD):
      as<drm_syncobj_handle>(arguments).fd = nextFence >= 0 ? std::exchange(nextFence, -1) : eventfd(1, EFD_CLOEXEC);
      return 0;
    default: return std::nullopt;
  }
}

/// Changes what Mesa's shim has answered for navi31.
void describeGfx1201(unsigned number, void* arguments) {
  // As in Linux 6.12.
  if (number == _IOC_NR(DRM_IOCTL_VERSION)) as<drm_version>(arguments).version_minor = 59;
  if (number != _IOC_NR(DRM_IOCTL_AMDGPU_INFO)) return;
  const auto& question = as<drm_amdgpu_info>(arguments);
  void* answer = reinterpret_cast<void*>(question.return_pointer);
  if (question.query == AMDGPU_INFO_DEV_INFO) {
    auto& device = as<drm_amdgpu_info_device>(answer);
    device.device_id = 0x7550;
    device.family = 152;
    device.external_rev = 0x51;
    device.num_shader_engines = 4;
    device.cu_active_number = 64;
    device.num_rb_pipes = 16;
    device.enabled_rb_pipes_mask = 0xffff;
  } else if (question.query == AMDGPU_INFO_HW_IP_INFO && question.query_hw_ip.type <= AMDGPU_HW_IP_COMPUTE) {
    as<drm_amdgpu_info_hw_ip>(answer).hw_ip_version_major = 12;
    // The full version, which older headers take for padding.
    static_cast<uint32_t*>(answer)[7] = 0xc0001;
  }
}

/// radeonsi makes tiled video surfaces only on a chip with a video engine, and those of Mesa's shim have none.
std::optional<int> answerForVideo(unsigned number, void* arguments) {
  if (number != _IOC_NR(DRM_IOCTL_AMDGPU_INFO) || std::getenv("SHIM_VIDEO") == nullptr) return std::nullopt;
  const auto& question = as<drm_amdgpu_info>(arguments);
  if (question.query != AMDGPU_INFO_HW_IP_INFO || question.query_hw_ip.type != AMDGPU_HW_IP_VCN_JPEG)
    return std::nullopt;
  auto& engine = *reinterpret_cast<drm_amdgpu_info_hw_ip*>(question.return_pointer) = {};
  engine.available_rings = 1;
  return 0;
}

bool isGfx1201() {
  const char* chip = std::getenv("SHIM_CHIP");
  return chip != nullptr && chip == std::string_view("gfx1201");
}

}  // namespace

/// For tests of leaks, which find it by name.
INTERPOSE void shimCountObjects(size_t* buffers, size_t* synchronisers) {
  const std::lock_guard lock(mutex);
  *buffers = countBuffers();
  *synchronisers = syncObjects.size();
}

/// Makes a descriptor the next sync file that is exported, so that a test can say when that signals.
INTERPOSE void shimSetNextFence(int fd) {
  const std::lock_guard lock(mutex);
  nextFence = fd;
}

INTERPOSE void* mmap64(void* place, size_t bytes, int protection, int flags, int fd, off64_t offset) noexcept {
  if (std::cmp_less(offset, kFirstOffset)) return ORIGINAL(mmap64)(place, bytes, protection, flags, fd, offset);
  const std::lock_guard lock(mutex);
  Buffer* buffer = findBuffer((offset - kFirstOffset) / kPageBytes);
  return ORIGINAL(mmap64)(place, bytes, protection, flags, buffer != nullptr ? buffer->storage() : -1, 0);
}

INTERPOSE int ioctl(int fd, unsigned long request, ...) noexcept {
  va_list rest;
  va_start(rest, request);
  void* arguments = va_arg(rest, void*);
  va_end(rest);
  if (_IOC_TYPE(request) != DRM_IOCTL_BASE) return ORIGINAL(ioctl)(fd, request, arguments);

  const std::lock_guard lock(mutex);
  for (const auto answer : {answerForBuffers, answerForSyncObjects, answerForVideo}) {
    const std::optional<int> error = answer(_IOC_NR(request), arguments);
    if (!error) continue;
    if (*error == 0) return 0;
    errno = *error;
    return -1;
  }
  const int result = ORIGINAL(ioctl)(fd, request, arguments);
  if (result == 0 && isGfx1201()) describeGfx1201(_IOC_NR(request), arguments);
  return result;
}
