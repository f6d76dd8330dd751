#pragma once

#include "interop/gl/registered_image.h"

namespace vernier::interop::gl {

/// Kernels work in the own storage of the image, which is bound. The error says why they cannot.
Shared shareInPlace(const Functions& gl, const RegisteredImage& image);

}  // namespace vernier::interop::gl
