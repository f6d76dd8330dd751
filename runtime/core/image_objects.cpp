#include "runtime/core/image_objects.h"

#include <algorithm>

namespace vernier::core {
namespace {

Result<std::shared_ptr<ImageObject>> createObject(std::vector<std::shared_ptr<Array>> levels, size_t headerBytes,
                                                  const cudaResourceDesc& resource) {
  auto object = std::make_shared<ImageObject>();
  object->owner = &levels.front()->context();
  object->descriptor = TRY(object->context().device().allocate(
      headerBytes + levels.size() * sizeof(abi::ImageDescriptor), device::MemoryKind::Managed));
  for (size_t level = 0; level < levels.size(); ++level)
    levels[level]->describeAt(object->descriptor, headerBytes + level * sizeof(abi::ImageDescriptor));
  object->levels = std::move(levels);
  object->resource = resource;
  return object;
}

Status checkSampling(const cudaTextureDesc& sampling, const cudaChannelFormatDesc& format, cudaResourceType type) {
  const auto exceeds = [](auto value, unsigned last) { return static_cast<unsigned>(value) > last; };
  if (exceeds(sampling.filterMode, 1) || exceeds(sampling.mipmapFilterMode, 1) || exceeds(sampling.readMode, 1) ||
      std::ranges::any_of(sampling.addressMode, [&](auto mode) { return exceeds(mode, cudaAddressModeBorder); })) {
    return fail(cudaErrorInvalidValue, "the texture has an address, filter or read mode that does not exist");
  }
  const bool integers = format.f != cudaChannelFormatKindFloat;
  if (integers && format.x == 32 && sampling.readMode == cudaReadModeNormalizedFloat)
    return fail(cudaErrorInvalidNormSetting, "32-bit integers cannot be read as normalised floats");
  const bool filters = (type != cudaResourceTypeLinear && sampling.filterMode == cudaFilterModeLinear) ||
                       (type == cudaResourceTypeMipmappedArray && sampling.mipmapFilterMode == cudaFilterModeLinear);
  if (integers && filters && sampling.readMode == cudaReadModeElementType)
    return fail(cudaErrorInvalidFilterSetting, "linear filtering needs floats; use cudaReadModeNormalizedFloat");
  if (sampling.seamlessCubemap != 0)
    return fail(cudaErrorNotSupported, "filtering across the faces of a cube map is not supported yet");
  return {};
}

}  // namespace

Result<std::shared_ptr<ImageObject>> createSurface(std::shared_ptr<Array> array, const cudaResourceDesc& resource) {
  return createObject({std::move(array)}, 0, resource);
}

Result<std::shared_ptr<ImageObject>> createTexture(std::vector<std::shared_ptr<Array>> levels,
                                                   const cudaResourceDesc& resource, const cudaTextureDesc& sampling) {
  const cudaChannelFormatDesc format = levels.front()->shape().format;
  TRY(checkSampling(sampling, format, resource.resType));
  const bool mipmapped = resource.resType == cudaResourceTypeMipmappedArray;
  abi::TextureDescriptor texture{};
  texture.kind = static_cast<abi::ChannelKind>(format.f);
  texture.channelBytes = format.x / 8;
  texture.channels = texelBytesOf(format) / texture.channelBytes;
  texture.isNormalised = sampling.normalizedCoords != 0;
  texture.isLinear = sampling.filterMode == cudaFilterModeLinear && resource.resType != cudaResourceTypeLinear;
  texture.blendsLevels = mipmapped && sampling.mipmapFilterMode == cudaFilterModeLinear;
  texture.readsUnit = sampling.readMode == cudaReadModeNormalizedFloat;
  texture.isSrgb = sampling.sRGB != 0 && format.x == 8;
  texture.levels = levels.size();
  texture.levelBias = sampling.mipmapLevelBias;
  texture.lowestLevel = sampling.minMipmapLevelClamp;
  texture.highestLevel = sampling.maxMipmapLevelClamp;
  std::ranges::transform(sampling.addressMode, texture.addressModes, [&](cudaTextureAddressMode mode) {
    // Wrapping and mirroring need normalised coordinates.
    return texture.isNormalised || mode == cudaAddressModeBorder ? static_cast<abi::AddressMode>(mode)
                                                                 : abi::AddressMode::Clamp;
  });
  std::ranges::transform(sampling.borderColor, texture.border,
                         [](float channel) { return std::bit_cast<uint32_t>(channel); });

  std::shared_ptr<ImageObject> object = TRY(createObject(std::move(levels), sizeof texture, resource));
  new (object->descriptor->address()) abi::TextureDescriptor(texture);
  object->sampling = sampling;
  return object;
}

Result<std::shared_ptr<Array>> arrayOver(Context& context, const Allocations& allocations,
                                         const cudaResourceDesc& resource) {
  const auto& linear = resource.res.linear;
  const auto& pitched = resource.res.pitch2D;
  // The two begin alike.
  TRY(checkFormat(linear.desc));
  const size_t texelBytes = texelBytesOf(linear.desc);
  const bool isLinear = resource.resType == cudaResourceTypeLinear;
  const ArrayShape shape{linear.desc, isLinear ? linear.sizeInBytes / texelBytes : pitched.width,
                         isLinear ? 0 : pitched.height};
  const size_t pitch = isLinear ? shape.rowBytes() : pitched.pitchInBytes;
  if (!isLinear) TRY(shape.check(context.device().properties()));
  if (shape.width == 0 || pitch > size_t{1} << 31 ||
      (reinterpret_cast<uintptr_t>(linear.devPtr) | pitch) % texelBytes != 0) {
    return fail(cudaErrorInvalidValue, "rows of ", pitch, " bytes at ", linear.devPtr,
                " are empty, longer than 2 GiB, or not aligned to texels of ", texelBytes);
  }
  const Operand memory = TRY(findOperand(allocations, {linear.devPtr, pitch}, {shape.rowBytes(), shape.rows()},
                                         cudaMemcpyDeviceToDevice, End::Source));
  return Array::over(context, shape, {nullptr, memory.rows.address}, pitch, 0, Array::Owner::Application);
}

}  // namespace vernier::core
