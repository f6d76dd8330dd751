// The blit and staged routes of an image.
#pragma once

#include "interop/gl/registered_image.h"

namespace vernier::interop::gl {

/// The image is bound.
Shared shareByCopying(const Functions& gl, const RegisteredImage& image, bool throughBuffers);

}  // namespace vernier::interop::gl
