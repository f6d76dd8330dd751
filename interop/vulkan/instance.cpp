#include "interop/vulkan/instance.h"

#include <array>
#include <bit>
#include <span>

namespace vernier::interop::vulkan {

Instance::Instance(SharedLibrary loader) : loader_(std::move(loader)) {
  auto application = blank<VkApplicationInfo>(VK_STRUCTURE_TYPE_APPLICATION_INFO);
  application.apiVersion = VK_API_VERSION_1_2;
  auto request = blank<VkInstanceCreateInfo>(VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO);
  request.pApplicationInfo = &application;
  if (VULKAN(*this, vkCreateInstance)(&request, nullptr, &handle_) != VK_SUCCESS) handle_ = nullptr;
}

Instance::~Instance() {
  if (handle_ != nullptr) VULKAN(*this, vkDestroyInstance)(handle_, nullptr);
}

std::vector<PhysicalDevice> Instance::devices() const {
  std::array<VkPhysicalDevice, 64> handles{};
  uint32_t count = handles.size();
  if (handle_ == nullptr || VULKAN(*this, vkEnumeratePhysicalDevices)(handle_, &count, handles.data()) < 0) return {};
  std::vector<PhysicalDevice> found;
  for (VkPhysicalDevice handle : std::span(handles).first(count)) {
    auto driver = blank<VkPhysicalDeviceDriverProperties>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES);
    auto ids = blank<VkPhysicalDeviceIDProperties>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES, &driver);
    auto all = blank<VkPhysicalDeviceProperties2>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &ids);
    VULKAN(*this, vkGetPhysicalDeviceProperties2)(handle, &all);
    found.push_back({handle, std::bit_cast<cudaUUID_t>(ids.deviceUUID),
                     all.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU,
                     driver.driverID == VK_DRIVER_ID_MESA_RADV, driver.driverName});
  }
  return found;
}

}  // namespace vernier::interop::vulkan
