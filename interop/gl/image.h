// GL textures and renderbuffers, by the dmabuf, blit and staged routes.
#pragma once

#include "runtime/interop_interface.h"

namespace vernier::interop::gl {

Shared shareImage(unsigned image, unsigned target, const Request& request);

}  // namespace vernier::interop::gl
