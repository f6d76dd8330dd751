// A Vulkan device with one queue, whose memory and semaphores can be exported. What it makes lasts until exit.
#pragma once

#include <vulkan/vulkan.h>

#include <array>
#include <functional>
#include <string_view>
#include <vector>

void check(VkResult result);

/// A structure of the given type with nothing else set.
template <typename T>
T blank(VkStructureType type, const void* next = nullptr) {
  T structure{};  // NOLINT(bugprone-invalid-enum-default-initialization): the caller or Vulkan sets those
  structure.sType = type;
  structure.pNext = const_cast<void*>(next);
  return structure;
}

class Vulkan {
 public:
  using HandleType = VkExternalMemoryHandleTypeFlags;

  struct Memory {
    VkDeviceMemory handle;
    VkDeviceSize bytes;
    HandleType exportedAs;
  };
  struct Buffer {
    VkBuffer handle;
    Memory memory;
    unsigned char* contents;
  };
  /// It stays in the general layout.
  struct Image {
    VkImage handle;
    Memory memory;
  };

  /// Takes the first device.
  explicit Vulkan(const std::vector<const char*>& instanceExtensions);

  std::array<uint8_t, 16> uuid() const;
  bool has(std::string_view deviceExtension) const;

  Buffer createBuffer(VkDeviceSize bytes, HandleType exportedAs = 0);
  Image createImage(VkFormat format, VkExtent3D size, uint32_t levels, uint32_t layers, HandleType exportedAs);
  VkSemaphore createSemaphore(bool exported, bool timeline = false) const;
  int exportFd(const Memory& memory) const;
  int exportFd(VkSemaphore semaphore) const;

  /// Waits for the submission before, but not for this one. `value` is for any semaphores that are timelines.
  void submit(const std::function<void(VkCommandBuffer)>& record, const std::vector<VkSemaphore>& waits = {},
              const std::vector<VkSemaphore>& signals = {}, uint64_t value = 0);
  void finish() const { check(vkQueueWaitIdle(queue)); }

  VkInstance instance = nullptr;
  VkPhysicalDevice physical = nullptr;
  VkDevice device = nullptr;
  VkQueue queue = nullptr;

 private:
  Memory allocate(VkMemoryRequirements needs, VkMemoryPropertyFlags properties, HandleType exportedAs,
                  VkImage owner) const;

  std::vector<VkExtensionProperties> extensions_;
  VkCommandBuffer commands_ = nullptr;
};

/// Waits for all earlier work too.
void changeLayout(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to);
