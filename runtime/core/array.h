// CUDA arrays of one or two dimensions, and the surface objects that kernels reach them by.
#pragma once

#include <surface_types.h>

#include <atomic>
#include <memory>

#include "runtime/core/copies.h"

namespace vernier::core {

/// The pitch of rows that the runtime lays out itself is a multiple of this.
inline constexpr size_t kPitchAlignment = 256;

struct ArrayShape {
  cudaChannelFormatDesc format{};
  size_t width = 0;
  /// 0 for an array of one dimension.
  size_t height = 0;
  unsigned flags = 0;

  size_t texelBytes() const { return (format.x + format.y + format.z + format.w) / 8; }
  size_t rowBytes() const { return width * texelBytes(); }
  size_t rows() const { return std::max<size_t>(height, 1); }
};

class Array {
 public:
  enum class Owner : uint8_t { Application, GraphicsResource };

  static Result<std::shared_ptr<Array>> allocate(Context& context, const ArrayShape& shape);
  Array(Context& context, const ArrayShape& shape, std::unique_ptr<device::Memory> memory, size_t pitch, Owner owner)
      : context_(context), shape_(shape), memory_(std::move(memory)), pitch_(pitch), owner_(owner) {}

  Context& context() const { return context_; }
  const ArrayShape& shape() const { return shape_; }
  Owner owner() const { return owner_; }
  device::Rows rows() const { return {memory_->address(), pitch_}; }

  /// The rectangle at byte `x` of row `y`, as an end of a copy.
  Result<Operand> region(size_t x, size_t y, device::Extent extent) const;

  /// False while the graphics resource that owns the array is not mapped.
  std::atomic<bool> accessible = true;

 private:
  Context& context_;
  ArrayShape shape_;
  std::unique_ptr<device::Memory> memory_;
  size_t pitch_;
  Owner owner_;
};

struct Surface {
  static Result<std::shared_ptr<Surface>> create(std::shared_ptr<Array> array, cudaArray_t arrayHandle);

  Context& context() const { return array->context(); }
  cudaSurfaceObject_t handle() const { return reinterpret_cast<cudaSurfaceObject_t>(descriptor->address()); }

  std::shared_ptr<Array> array;
  cudaArray_t arrayHandle = nullptr;
  std::unique_ptr<device::Memory> descriptor;
};

}  // namespace vernier::core
