#include "runtime/core/array.h"

#include "common/arithmetic.h"
#include "common/kernel_abi.h"

namespace vernier::core {
namespace {

Status checkFormat(const cudaChannelFormatDesc& format) {
  const auto [x, y, z, w, kind] = format;
  const bool knownSize = x == 16 || x == 32 || (x == 8 && kind != cudaChannelFormatKindFloat);
  const bool channelsAlike = z == w && (y == x ? z == x || z == 0 : y == 0 && z == 0);
  if (knownSize && channelsAlike && static_cast<unsigned>(kind) <= cudaChannelFormatKindFloat) return {};
  return fail(cudaErrorInvalidChannelDescriptor, "channels of ", x, ", ", y, ", ", z, " and ", w, " bits, of kind ",
              static_cast<int>(kind), ", are not a format; use 1, 2 or 4 alike of 8, 16 or 32 bits");
}

}  // namespace

Result<std::shared_ptr<Array>> Array::allocate(Context& context, const ArrayShape& shape) {
  TRY(checkFormat(shape.format));
  if ((shape.flags & ~(cudaArraySurfaceLoadStore | cudaArrayTextureGather)) != 0) {
    return fail(cudaErrorInvalidValue, "flags ", shape.flags, " do not apply to an array of one or two dimensions");
  }
  const auto [maxWidth, maxHeight] = context.device().properties().maxSurface2D;
  if (shape.width == 0 || shape.width > static_cast<size_t>(maxWidth) ||
      shape.height > static_cast<size_t>(maxHeight)) {
    return fail(cudaErrorInvalidValue, "an array cannot be ", shape.width, " by ", shape.height, "; the largest is ",
                maxWidth, " by ", maxHeight);
  }
  const size_t pitch = roundUp(shape.rowBytes(), kPitchAlignment);
  std::unique_ptr<device::Memory> memory =
      TRY(context.device().allocate(pitch * shape.rows(), device::MemoryKind::Device));
  return std::make_shared<Array>(context, shape, std::move(memory), pitch, Owner::Application);
}

Result<Operand> Array::region(size_t x, size_t y, device::Extent extent) const {
  if (!accessible) return fail(cudaErrorNotMapped, "the array belongs to a graphics resource that is not mapped");
  if (!fitsWithin(x, extent.rowBytes, shape_.rowBytes()) || !fitsWithin(y, extent.height, shape_.rows())) {
    return fail(cudaErrorInvalidValue, extent.height, " rows of ", extent.rowBytes, " bytes, at byte ", x, " of row ",
                y, ", do not fit an array with ", shape_.rows(), " rows of ", shape_.rowBytes(), " bytes");
  }
  if (extent.depth > 1) return fail(cudaErrorInvalidValue, extent.depth, " slices do not fit an array that has one");
  Operand operand = Operand::onDevice(context_, memory_->address() + y * pitch_ + x, pitch_);
  // A graphics object's memory is host memory underneath.
  if (owner_ == Owner::GraphicsResource) operand.rows.home = nullptr;
  return operand;
}

Result<std::shared_ptr<Surface>> Surface::create(std::shared_ptr<Array> array, cudaArray_t arrayHandle) {
  auto surface = std::make_shared<Surface>();
  surface->descriptor =
      TRY(array->context().device().allocate(sizeof(abi::ImageDescriptor), device::MemoryKind::Managed));
  const ArrayShape& shape = array->shape();
  new (surface->descriptor->address()) abi::ImageDescriptor{
      .form = abi::ImageForm::Pitch,
      .texelBytes = static_cast<uint8_t>(shape.texelBytes()),
      .rowBytes = static_cast<uint32_t>(shape.rowBytes()),
      .height = static_cast<uint32_t>(shape.rows()),
      .pitch = static_cast<uint32_t>(array->rows().pitch),
      .base = array->rows().address,
      .hardware = {},
  };
  surface->array = std::move(array);
  surface->arrayHandle = arrayHandle;
  return surface;
}

}  // namespace vernier::core
