#pragma once

#include "interop/gl/registered_image.h"

namespace vernier::interop::gl {

/// Whether the exported storage of the image, which is bound, has texels of the size and order that kernels are told.
/// GL does not say: it stores GL_RGBA in the order of the data that it was first given, for one.
bool isStoredAsHandedOut(const Functions& gl, const RegisteredImage& image, const ExportedObject& exported);

}  // namespace vernier::interop::gl
