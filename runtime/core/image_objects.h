// Surface and texture objects. Each is a descriptor that kernels read, and its handle is that descriptor's address.
#pragma once

#include <texture_types.h>

#include "runtime/core/array.h"

namespace vernier::core {

struct ImageObject {
  Context& context() const { return *owner; }
  unsigned long long handle() const { return reinterpret_cast<uintptr_t>(descriptor->address()); }

  Context* owner = nullptr;
  std::shared_ptr<device::Memory> descriptor;
  std::vector<std::shared_ptr<Array>> levels;
  /// As the application gave them.
  cudaResourceDesc resource{};
  cudaTextureDesc sampling{};
  std::optional<cudaResourceViewDesc> view;
};

Result<std::shared_ptr<ImageObject>> createSurface(std::shared_ptr<Array> array, const cudaResourceDesc& resource);
Result<std::shared_ptr<ImageObject>> createTexture(std::vector<std::shared_ptr<Array>> levels,
                                                   const cudaResourceDesc& resource, const cudaTextureDesc& sampling,
                                                   const cudaResourceViewDesc* view);

/// Linear or pitched memory, as the one level of a texture.
Result<std::shared_ptr<Array>> arrayOver(Context& context, const Allocations& allocations,
                                         const cudaResourceDesc& resource);

}  // namespace vernier::core
