#include "window.h"

#include <GLFW/glfw3.h>

#include <stdexcept>

std::vector<const char*> Window::instanceExtensions() {
  uint32_t count = 0;
  const char** names = glfwInit() == GLFW_TRUE ? glfwGetRequiredInstanceExtensions(&count) : nullptr;
  return {names, names + count};
}

Window::Window(Vulkan& vulkan, VkExtent2D size)
    : vulkan_(vulkan), size_(size), acquired_(vulkan.createSemaphore(false)) {
  glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
  glfwWindowHint(GLFW_RESIZABLE, GLFW_FALSE);
  window_ = glfwCreateWindow(static_cast<int>(size.width), static_cast<int>(size.height), "Vernier: a Vulkan image",
                             nullptr, nullptr);
  if (window_ == nullptr) throw std::runtime_error("cannot open a window");
  VkSurfaceKHR surface = nullptr;
  check(glfwCreateWindowSurface(vulkan.instance, window_, nullptr, &surface));
  VkSurfaceCapabilitiesKHR limits;
  check(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(vulkan.physical, surface, &limits));
  const VkSwapchainCreateInfoKHR info{VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                                      nullptr,
                                      0,
                                      surface,
                                      limits.minImageCount,
                                      VK_FORMAT_B8G8R8A8_UNORM,
                                      VK_COLOR_SPACE_SRGB_NONLINEAR_KHR,
                                      size,
                                      1,
                                      VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                                      VK_SHARING_MODE_EXCLUSIVE,
                                      0,
                                      nullptr,
                                      limits.currentTransform,
                                      VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
                                      VK_PRESENT_MODE_FIFO_KHR,
                                      VK_TRUE,
                                      nullptr};
  check(vkCreateSwapchainKHR(vulkan.device, &info, nullptr, &swapchain_));
  uint32_t count = 0;
  check(vkGetSwapchainImagesKHR(vulkan.device, swapchain_, &count, nullptr));
  images_.resize(count);
  check(vkGetSwapchainImagesKHR(vulkan.device, swapchain_, &count, images_.data()));
}

bool Window::present(VkImage image, std::vector<VkSemaphore> waits, uint64_t value) {
  uint32_t index = 0;
  check(vkAcquireNextImageKHR(vulkan_.device, swapchain_, UINT64_MAX, acquired_, nullptr, &index));
  waits.push_back(acquired_);
  const auto blit = [&](VkCommandBuffer commands) {
    const VkImageSubresourceLayers whole{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    const VkOffset3D corner{static_cast<int32_t>(size_.width), static_cast<int32_t>(size_.height), 1};
    const VkImageBlit region{whole, {{}, corner}, whole, {{}, corner}};
    changeLayout(commands, images_[index], VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
    vkCmdBlitImage(commands, image, VK_IMAGE_LAYOUT_GENERAL, images_[index], VK_IMAGE_LAYOUT_GENERAL, 1, &region,
                   VK_FILTER_NEAREST);
    changeLayout(commands, images_[index], VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
  };
  vulkan_.submit(blit, waits, {}, value);
  vulkan_.finish();
  const VkPresentInfoKHR info{VK_STRUCTURE_TYPE_PRESENT_INFO_KHR, nullptr, 0, nullptr, 1, &swapchain_, &index, nullptr};
  check(vkQueuePresentKHR(vulkan_.queue, &info));
  glfwPollEvents();
  return glfwWindowShouldClose(window_) == GLFW_FALSE && glfwGetKey(window_, GLFW_KEY_ESCAPE) != GLFW_PRESS;
}
