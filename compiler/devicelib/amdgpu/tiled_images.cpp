// Images in a graphics driver's tiled layout, which only the image instructions can address.

#include "compiler/devicelib/images.h"

/// The instructions move bits, whatever type they are declared with.
using Bits = float __attribute__((ext_vector_type(4)));
using Resource = uint32_t __attribute__((ext_vector_type(8)));

// The builtins for these need a target feature, and this library is built once for all targets.
EXPORT Bits imageLoad(uint32_t channels, uint32_t x, uint32_t y, Resource, uint32_t,
                      uint32_t) __asm("llvm.amdgcn.image.load.2d.v4f32.i32.v8i32");
EXPORT void imageStore(Bits, uint32_t channels, uint32_t x, uint32_t y, Resource, uint32_t,
                       uint32_t) __asm("llvm.amdgcn.image.store.2d.v4f32.i32.v8i32");

namespace {

constexpr uint32_t kAllChannels = 15;

INLINE Resource resourceOf(Image* image) {
  Resource resource;
  for (int word = 0; word < 8; ++word) resource[word] = image->hardware[word];
  return resource;
}

}  // namespace

EXPORT Texel __vernier_tiled_load(Image* image, uint32_t x, uint32_t y) {
  return __builtin_bit_cast(Texel, imageLoad(kAllChannels, x, y, resourceOf(image), 0, 0));
}

EXPORT void __vernier_tiled_store(Image* image, uint32_t x, uint32_t y, Texel texel) {
  imageStore(__builtin_bit_cast(Bits, texel), kAllChannels, x, y, resourceOf(image), 0, 0);
}
