#include "interop/vulkan/software_device.h"

#include "interop/vulkan/instance.h"

namespace vernier::interop::vulkan {

std::optional<cudaUUID_t> findSoftwareUuid() {
  const std::optional<SharedLibrary> loader = SharedLibrary::ifLoaded(kLoader);
  if (!loader) return std::nullopt;
  const Instance instance(*loader);
  for (const PhysicalDevice& device : instance.devices()) {
    if (device.isCpu) return device.uuid;
  }
  return std::nullopt;
}

}  // namespace vernier::interop::vulkan
