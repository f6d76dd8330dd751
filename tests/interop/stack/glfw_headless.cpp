// Preloaded, this stands in for GLFW, since no X server can show what RADV draws on the shim. The window is a headless
// surface. Where the program would start to draw, this says where its shared buffers are, and closes the window.

#include <vulkan/vulkan_core.h>

#include <array>
#include <cstdio>

#include "tests/amdsim/kernel/interpose.h"
#include "tests/interop/stack/shim_buffer.h"

namespace {

struct Window {
  int width;
  int height;
};

}  // namespace

INTERPOSE int glfwInit() { return 1; }

INTERPOSE void* glfwCreateWindow(int width, int height) { return new Window{width, height}; }

INTERPOSE void glfwDestroyWindow(void* window) { delete static_cast<Window*>(window); }

INTERPOSE void glfwGetFramebufferSize(void* window, int* width, int* height) {
  *width = static_cast<Window*>(window)->width;
  *height = static_cast<Window*>(window)->height;
}

INTERPOSE const char* const* glfwGetRequiredInstanceExtensions(uint32_t* count) {
  static constexpr std::array kExtensions{VK_KHR_SURFACE_EXTENSION_NAME, VK_EXT_HEADLESS_SURFACE_EXTENSION_NAME};
  *count = kExtensions.size();
  return kExtensions.data();
}

INTERPOSE VkResult glfwCreateWindowSurface(VkInstance instance, void* /*window*/,
                                           const VkAllocationCallbacks* allocator, VkSurfaceKHR* surface) {
  const VkHeadlessSurfaceCreateInfoEXT request{VK_STRUCTURE_TYPE_HEADLESS_SURFACE_CREATE_INFO_EXT, nullptr, 0};
  return vkCreateHeadlessSurfaceEXT(instance, &request, allocator, surface);
}

INTERPOSE int glfwWindowShouldClose() {
  for (const int file : sharedFiles()) {
    std::printf("a shared buffer is in %s\n",
                ShimBuffer::of(file).value_or(ShimBuffer()).isInVram() ? "VRAM" : "system memory");
  }
  return 1;
}

#define IGNORED(NAME) \
  INTERPOSE void glfw##NAME() {}

IGNORED(SetFramebufferSizeCallback)
IGNORED(SetWindowUserPointer)
IGNORED(Terminate)
IGNORED(WindowHint)
