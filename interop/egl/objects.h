// EGL images and sync objects, of the display that is current.
#pragma once

#include "runtime/interop_interface.h"

namespace vernier::interop::egl {

Shared shareImage(void* image, const Request& request);
Result<std::unique_ptr<Fence>> wrapSync(void* sync);

}  // namespace vernier::interop::egl
