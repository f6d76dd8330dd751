// GL textures, by the blit and staged routes.
#pragma once

#include "runtime/interop_interface.h"

namespace vernier::interop::gl {

Result<std::unique_ptr<SharedObject>> shareImage(unsigned image, unsigned target, Request request);

}  // namespace vernier::interop::gl
