#include "vulkan.h"

#include <algorithm>
#include <stdexcept>
#include <string>

#define EXTENSION(NAME) reinterpret_cast<PFN_##NAME>(vkGetDeviceProcAddr(device, #NAME))

void check(VkResult result) {
  if (result < 0) throw std::runtime_error("a Vulkan call failed with " + std::to_string(result));
}

void changeLayout(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to) {
  auto barrier = blank<VkImageMemoryBarrier>(VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER);
  barrier.srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT;
  barrier.dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
  barrier.oldLayout = from;
  barrier.newLayout = to;
  barrier.image = image;
  barrier.subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, nullptr,
                       0, nullptr, 1, &barrier);
}

Vulkan::Vulkan(const std::vector<const char*>& instanceExtensions) {
  auto application = blank<VkApplicationInfo>(VK_STRUCTURE_TYPE_APPLICATION_INFO);
  application.apiVersion = VK_API_VERSION_1_2;
  const VkInstanceCreateInfo instanceInfo{VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                          nullptr,
                                          0,
                                          &application,
                                          0,
                                          nullptr,
                                          static_cast<uint32_t>(instanceExtensions.size()),
                                          instanceExtensions.data()};
  check(vkCreateInstance(&instanceInfo, nullptr, &instance));
  uint32_t count = 1;
  check(vkEnumeratePhysicalDevices(instance, &count, &physical));
  if (count == 0) throw std::runtime_error("there is no Vulkan device");

  check(vkEnumerateDeviceExtensionProperties(physical, nullptr, &count, nullptr));
  extensions_.resize(count);
  check(vkEnumerateDeviceExtensionProperties(physical, nullptr, &count, extensions_.data()));
  std::vector<const char*> wanted{"VK_KHR_external_memory_fd"};
  for (const char* optional : {"VK_KHR_external_semaphore_fd", "VK_EXT_external_memory_dma_buf"}) {
    if (has(optional)) wanted.push_back(optional);
  }
  if (!instanceExtensions.empty()) wanted.push_back("VK_KHR_swapchain");

  const float priority = 1;
  const VkDeviceQueueCreateInfo queueInfo{VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, 0, 1, &priority};
  VkPhysicalDeviceTimelineSemaphoreFeatures timelines{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TIMELINE_SEMAPHORE_FEATURES,
                                                      nullptr, VK_TRUE};
  const VkDeviceCreateInfo deviceInfo{
      VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &timelines,    0,      1, &queueInfo, 0, nullptr,
      static_cast<uint32_t>(wanted.size()), wanted.data(), nullptr};
  check(vkCreateDevice(physical, &deviceInfo, nullptr, &device));
  vkGetDeviceQueue(device, 0, 0, &queue);

  const VkCommandPoolCreateInfo poolInfo{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                                         VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, 0};
  VkCommandPool pool = nullptr;
  check(vkCreateCommandPool(device, &poolInfo, nullptr, &pool));
  const VkCommandBufferAllocateInfo bufferInfo{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool,
                                               VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
  check(vkAllocateCommandBuffers(device, &bufferInfo, &commands_));
}

std::array<uint8_t, 16> Vulkan::uuid() const {
  auto ids = blank<VkPhysicalDeviceIDProperties>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES);
  auto all = blank<VkPhysicalDeviceProperties2>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &ids);
  vkGetPhysicalDeviceProperties2(physical, &all);
  return std::to_array(ids.deviceUUID);
}

bool Vulkan::has(std::string_view deviceExtension) const {
  return std::ranges::any_of(extensions_,
                             [&](const VkExtensionProperties& each) { return each.extensionName == deviceExtension; });
}

Vulkan::Memory Vulkan::allocate(VkMemoryRequirements needs, VkMemoryPropertyFlags properties, HandleType exportedAs,
                                VkImage owner) const {
  VkPhysicalDeviceMemoryProperties kinds;
  vkGetPhysicalDeviceMemoryProperties(physical, &kinds);
  uint32_t kind = 0;
  while ((needs.memoryTypeBits >> kind & 1) == 0 ||
         (kinds.memoryTypes[kind].propertyFlags & properties) != properties) {
    if (++kind == kinds.memoryTypeCount) throw std::runtime_error("the Vulkan device has no suitable memory");
  }
  // A dedicated allocation carries its image's layout to whoever imports it.
  const VkMemoryDedicatedAllocateInfo dedicated{VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO, nullptr, owner,
                                                nullptr};
  const VkExportMemoryAllocateInfo exported{VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO, &dedicated, exportedAs};
  const VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, exportedAs != 0 ? &exported : nullptr,
                                  needs.size, kind};
  Memory memory{nullptr, needs.size, exportedAs};
  check(vkAllocateMemory(device, &info, nullptr, &memory.handle));
  return memory;
}

Vulkan::Buffer Vulkan::createBuffer(VkDeviceSize bytes, HandleType exportedAs) {
  const VkExternalMemoryBufferCreateInfo external{VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO, nullptr,
                                                  exportedAs};
  auto info = blank<VkBufferCreateInfo>(VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, &external);
  info.size = bytes;
  info.usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
  Buffer buffer{};
  check(vkCreateBuffer(device, &info, nullptr, &buffer.handle));
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device, buffer.handle, &needs);
  buffer.memory =
      allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT, exportedAs, nullptr);
  check(vkBindBufferMemory(device, buffer.handle, buffer.memory.handle, 0));
  check(vkMapMemory(device, buffer.memory.handle, 0, bytes, 0, reinterpret_cast<void**>(&buffer.contents)));
  return buffer;
}

Vulkan::Image Vulkan::createImage(VkFormat format, VkExtent3D size, uint32_t levels, uint32_t layers,
                                  HandleType exportedAs) {
  const VkExternalMemoryImageCreateInfo external{VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO, nullptr,
                                                 exportedAs};
  const VkImageCreateInfo info{
      VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
      &external,
      0,
      size.depth > 1 ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D,
      format,
      size,
      levels,
      layers,
      VK_SAMPLE_COUNT_1_BIT,
      VK_IMAGE_TILING_OPTIMAL,
      VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_STORAGE_BIT,
      VK_SHARING_MODE_EXCLUSIVE,
      0,
      nullptr,
      VK_IMAGE_LAYOUT_UNDEFINED};
  Image image{};
  check(vkCreateImage(device, &info, nullptr, &image.handle));
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(device, image.handle, &needs);
  image.memory = allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, exportedAs, image.handle);
  check(vkBindImageMemory(device, image.handle, image.memory.handle, 0));
  submit([&](VkCommandBuffer commands) {
    changeLayout(commands, image.handle, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
  });
  finish();
  return image;
}

VkSemaphore Vulkan::createSemaphore(bool exported, bool timeline) const {
  const VkExportSemaphoreCreateInfo external{VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO, nullptr,
                                             VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT};
  const VkSemaphoreTypeCreateInfo type{VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, exported ? &external : nullptr,
                                       timeline ? VK_SEMAPHORE_TYPE_TIMELINE : VK_SEMAPHORE_TYPE_BINARY, 0};
  const VkSemaphoreCreateInfo info{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &type, 0};
  VkSemaphore semaphore = nullptr;
  check(vkCreateSemaphore(device, &info, nullptr, &semaphore));
  return semaphore;
}

int Vulkan::exportFd(const Memory& memory) const {
  const VkMemoryGetFdInfoKHR info{VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR, nullptr, memory.handle,
                                  static_cast<VkExternalMemoryHandleTypeFlagBits>(memory.exportedAs)};
  int fd = -1;
  check(EXTENSION(vkGetMemoryFdKHR)(device, &info, &fd));
  return fd;
}

int Vulkan::exportFd(VkSemaphore semaphore) const {
  const VkSemaphoreGetFdInfoKHR info{VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR, nullptr, semaphore,
                                     VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT};
  int fd = -1;
  check(EXTENSION(vkGetSemaphoreFdKHR)(device, &info, &fd));
  return fd;
}

void Vulkan::submit(const std::function<void(VkCommandBuffer)>& record, const std::vector<VkSemaphore>& waits,
                    const std::vector<VkSemaphore>& signals, uint64_t value) {
  finish();
  const auto begin = blank<VkCommandBufferBeginInfo>(VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO);
  check(vkBeginCommandBuffer(commands_, &begin));
  record(commands_);
  check(vkEndCommandBuffer(commands_));

  const auto waitCount = static_cast<uint32_t>(waits.size());
  const auto signalCount = static_cast<uint32_t>(signals.size());
  const std::vector<uint64_t> values(waitCount + signalCount, value);
  const std::vector<VkPipelineStageFlags> stages(waitCount, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
  const VkTimelineSemaphoreSubmitInfo timelines{
      VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO, nullptr, waitCount, values.data(), signalCount, values.data()};
  const VkSubmitInfo info{VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          &timelines,
                          waitCount,
                          waits.data(),
                          stages.data(),
                          1,
                          &commands_,
                          signalCount,
                          signals.data()};
  check(vkQueueSubmit(queue, 1, &info, nullptr));
}
