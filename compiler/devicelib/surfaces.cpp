// Surface access by pitch. Each back end links its own copy, so that the portable IR fixes no image layout.

#include "compiler/devicelib/primitives.h"

namespace {

using vernier::abi::Fault;
using vernier::abi::ImageDescriptor;
using vernier::abi::ImageForm;

// The values of cudaSurfaceBoundaryMode.
constexpr uint32_t kClamp = 1;
constexpr uint32_t kTrap = 2;

struct Texel {
  char* address;
  bool exists;
};

[[gnu::always_inline]] inline int32_t clamp(int32_t value, int32_t last) {
  return __builtin_elementwise_max(__builtin_elementwise_min(value, last), 0);
}

[[gnu::always_inline]] inline Texel locate(uint64_t surface, int32_t x, int32_t y, uint32_t mode, uint32_t bytes) {
  const auto* image = reinterpret_cast<const ImageDescriptor*>(surface);
  if (image == nullptr || image->form != ImageForm::Pitch || bytes > image->rowBytes) failThread(Fault::BadSurface);
  const uint32_t lastX = image->rowBytes - bytes;
  const uint32_t lastY = image->height - 1;
  bool inside = true;
  if (mode == kClamp) {
    x = clamp(x, static_cast<int32_t>(lastX));
    y = clamp(y, static_cast<int32_t>(lastY));
  } else {
    inside = static_cast<uint32_t>(x) <= lastX && static_cast<uint32_t>(y) <= lastY;
    if (mode == kTrap && !inside) failThread(Fault::SurfaceBounds);
  }
  return {image->base + int64_t{y} * image->pitch + x, inside};
}

}  // namespace

EXPORT void __vernier_surface_read(uint64_t surface, int32_t x, int32_t y, uint32_t mode, void* value, uint32_t bytes) {
  const Texel texel = locate(surface, x, y, mode, bytes);
  if (texel.exists) {
    __builtin_memcpy(value, texel.address, bytes);
  } else {
    __builtin_memset(value, 0, bytes);
  }
}

EXPORT void __vernier_surface_write(uint64_t surface, int32_t x, int32_t y, uint32_t mode, const void* value,
                                    uint32_t bytes) {
  const Texel texel = locate(surface, x, y, mode, bytes);
  if (texel.exists) __builtin_memcpy(texel.address, value, bytes);
}
