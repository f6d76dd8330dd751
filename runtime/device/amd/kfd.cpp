#include "runtime/device/amd/kfd.h"

#include <fcntl.h>
#include <unistd.h>

#include "common/kept_descriptor.h"

namespace vernier::device::amd {
namespace {

/// One of a topology file's lines of a name and a number.
uint64_t propertyIn(const std::string& text, const std::string& name) {
  const size_t line = ("\n" + text).find("\n" + name + " ");
  return line != std::string::npos ? std::strtoull(&text[line + name.size()], nullptr, 10) : 0;
}

/// By its PCI address, since ROCr numbers only the nodes that this process may use.
Result<uint32_t> findGpuId(hsa_agent_t gpu) {
  for (unsigned node = 0;; ++node) {
    const std::string folder = concat("/sys/class/kfd/kfd/topology/nodes/", node);
    if (access(folder.c_str(), F_OK) != 0) return failure("the driver does not list the GPU in /sys/class/kfd");
    const Result<std::string> id = readFile(folder + "/gpu_id");
    const Result<std::string> properties = readFile(folder + "/properties");
    if (id.ok() && properties.ok() && propertyIn(*properties, "simd_count") != 0 &&
        propertyIn(*properties, "location_id") == agentInfo<uint32_t>(gpu, HSA_AMD_AGENT_INFO_BDFID) &&
        propertyIn(*properties, "domain") == agentInfo<uint32_t>(gpu, HSA_AMD_AGENT_INFO_DOMAIN))
      return static_cast<uint32_t>(std::strtoul(id->c_str(), nullptr, 10));
  }
}

}  // namespace

Result<Kfd> Kfd::of(hsa_agent_t gpu) {
  const OwnedFd opened(open("/dev/kfd", O_RDWR | O_CLOEXEC));
  OwnedFd kept = opened.valid() ? keepDescriptor(opened.get()) : OwnedFd();
  if (!kept.valid()) return failure("/dev/kfd cannot be opened: ", lastSystemError());
  return Kfd{std::move(kept), TRY(findGpuId(gpu))};
}

bool Kfd::call(unsigned long request, void* arguments) const {
  while (ioctl(file.get(), request, arguments) != 0) {
    if (errno != EINTR && errno != EAGAIN) return false;
  }
  return true;
}

}  // namespace vernier::device::amd
