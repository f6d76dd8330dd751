// GL textures, by the blit and staged routes.
#pragma once

#include "runtime/interop_interface.h"

namespace vernier::interop::gl {

Result<std::unique_ptr<SharedObject>> shareImage(unsigned image, unsigned target, InteropRoute wanted);

}  // namespace vernier::interop::gl
