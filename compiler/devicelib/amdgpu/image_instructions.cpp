// Loads and stores by the image instructions. Only they can address a graphics driver's tiled layout.

#include "compiler/devicelib/images.h"

/// The instructions move bits, whatever type they are declared with.
using Bits = float __attribute__((ext_vector_type(4)));
using Resource = uint32_t __attribute__((ext_vector_type(8)));

// The builtins for these need a target feature, and this library is built once for all targets.
EXPORT Bits loadPlane(uint32_t channels, uint32_t x, uint32_t y, Resource, uint32_t,
                      uint32_t) __asm("llvm.amdgcn.image.load.2d.v4f32.i32.v8i32");
EXPORT Bits loadLayer(uint32_t channels, uint32_t x, uint32_t y, uint32_t layer, Resource, uint32_t,
                      uint32_t) __asm("llvm.amdgcn.image.load.2darray.v4f32.i32.v8i32");
EXPORT Bits loadVolume(uint32_t channels, uint32_t x, uint32_t y, uint32_t z, Resource, uint32_t,
                       uint32_t) __asm("llvm.amdgcn.image.load.3d.v4f32.i32.v8i32");
EXPORT void storePlane(Bits, uint32_t channels, uint32_t x, uint32_t y, Resource, uint32_t,
                       uint32_t) __asm("llvm.amdgcn.image.store.2d.v4f32.i32.v8i32");
EXPORT void storeLayer(Bits, uint32_t channels, uint32_t x, uint32_t y, uint32_t layer, Resource, uint32_t,
                       uint32_t) __asm("llvm.amdgcn.image.store.2darray.v4f32.i32.v8i32");
EXPORT void storeVolume(Bits, uint32_t channels, uint32_t x, uint32_t y, uint32_t z, Resource, uint32_t,
                        uint32_t) __asm("llvm.amdgcn.image.store.3d.v4f32.i32.v8i32");

namespace {

using vernier::abi::ImageForm;

constexpr uint32_t kAllChannels = 15;

INLINE Resource resourceOf(Image* image) {
  Resource resource;
#pragma unroll
  for (unsigned word = 0; word < sizeof resource / sizeof(uint32_t); ++word) resource[word] = image->hardware[word];
  return resource;
}

}  // namespace

EXPORT Texel __vernier_tiled_load(Image* image, uint32_t x, uint32_t y, uint32_t z) {
  const Resource resource = resourceOf(image);
  if (image->form == ImageForm::TiledPlane)
    return __builtin_bit_cast(Texel, loadPlane(kAllChannels, x, y, resource, 0, 0));
  if (image->form == ImageForm::TiledLayers)
    return __builtin_bit_cast(Texel, loadLayer(kAllChannels, x, y, z, resource, 0, 0));
  return __builtin_bit_cast(Texel, loadVolume(kAllChannels, x, y, z, resource, 0, 0));
}

EXPORT void __vernier_tiled_store(Image* image, uint32_t x, uint32_t y, uint32_t z, Texel texel) {
  const Resource resource = resourceOf(image);
  const auto bits = __builtin_bit_cast(Bits, texel);
  if (image->form == ImageForm::TiledPlane) return storePlane(bits, kAllChannels, x, y, resource, 0, 0);
  if (image->form == ImageForm::TiledLayers) return storeLayer(bits, kAllChannels, x, y, z, resource, 0, 0);
  storeVolume(bits, kAllChannels, x, y, z, resource, 0, 0);
}
