// Vulkan's exported semaphores, which are DRM sync objects or sync files.
#pragma once

#include "runtime/interop_interface.h"

namespace vernier::interop::vulkan {

Result<std::unique_ptr<Semaphore>> importSemaphore(int fd, bool timeline);

}  // namespace vernier::interop::vulkan
