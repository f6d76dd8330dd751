// A window of a fixed size that shows a Vulkan image.
#pragma once

#include "vulkan.h"

struct GLFWwindow;

class Window {
 public:
  /// Empty if there is no display.
  static std::vector<const char*> instanceExtensions();
  Window(Vulkan& vulkan, VkExtent2D size);

  /// Shows the image once `waits` are signalled. False when the user has closed the window.
  bool present(VkImage image, std::vector<VkSemaphore> waits, uint64_t value);

 private:
  Vulkan& vulkan_;
  VkExtent2D size_;
  GLFWwindow* window_;
  VkSwapchainKHR swapchain_ = nullptr;
  std::vector<VkImage> images_;
  VkSemaphore acquired_;
};
