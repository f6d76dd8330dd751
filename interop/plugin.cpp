#include "interop/dmabuf/frame.h"
#include "interop/egl/objects.h"
#include "interop/gl/buffer.h"
#include "interop/gl/image.h"
#include "interop/gl/mesa.h"
#include "interop/vulkan/radv.h"
#include "interop/vulkan/semaphores.h"
#include "interop/vulkan/software_device.h"

using namespace vernier::interop;

extern "C" __attribute__((visibility("default"))) const Plugin* vernierInteropPlugin(uint32_t interfaceVersion) {
  static constexpr Plugin kPlugin{.shareGlBuffer = gl::shareBuffer,
                                  .shareGlImage = gl::shareImage,
                                  .shareEglImage = egl::shareImage,
                                  .shareDmabuf = dmabuf::shareFrame,
                                  .findGlDevice = gl::findCurrentDevice,
                                  .wrapEglSync = egl::wrapSync,
                                  .importSemaphore = vulkan::importSemaphore,
                                  .findSoftwareVulkanUuid = vulkan::findSoftwareUuid,
                                  .openRadv = vulkan::openRadv};
  return interfaceVersion == kInterfaceVersion ? &kPlugin : nullptr;
}
