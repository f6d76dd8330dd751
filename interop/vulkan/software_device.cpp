#include "interop/vulkan/software_device.h"

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include <bit>

#include "common/shared_library.h"

#define VULKAN(NAME) library->find<std::remove_pointer_t<PFN_##NAME>>(#NAME)

namespace vernier::interop::vulkan {

std::optional<cudaUUID_t> findSoftwareUuid() {
  const std::optional<SharedLibrary> library = SharedLibrary::ifLoaded("libvulkan.so.1");
  if (!library) return std::nullopt;
  VkApplicationInfo application{};
  application.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO;
  application.apiVersion = VK_API_VERSION_1_1;
  VkInstanceCreateInfo request{};
  request.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO;
  request.pApplicationInfo = &application;
  VkInstance instance = nullptr;
  if (VULKAN(vkCreateInstance)(&request, nullptr, &instance) != VK_SUCCESS) return std::nullopt;

  std::array<VkPhysicalDevice, 16> devices{};
  uint32_t count = devices.size();
  if (VULKAN(vkEnumeratePhysicalDevices)(instance, &count, devices.data()) < 0) count = 0;
  std::optional<cudaUUID_t> found;
  for (VkPhysicalDevice device : std::span(devices).first(count)) {
    VkPhysicalDeviceIDProperties ids{};
    ids.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES;
    VkPhysicalDeviceProperties2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &ids, {}};
    VULKAN(vkGetPhysicalDeviceProperties2)(device, &all);
    if (!found && all.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU)
      found = std::bit_cast<cudaUUID_t>(ids.deviceUUID);
  }
  VULKAN(vkDestroyInstance)(instance, nullptr);
  return found;
}

}  // namespace vernier::interop::vulkan
