// What __vernier_texture_property can be asked. __vernier_surface_property knows the first three.
#pragma once

#include <stdint.h>  // NOLINT(modernize-deprecated-headers): device code has no C++ library

namespace vernier {

/// Sizes count texels, and layers count as depth. The values are part of the portable IR.
enum class ImageProperty : uint8_t { Width, Height, Depth, Levels, IsNormalised, IsLinear };

}  // namespace vernier
