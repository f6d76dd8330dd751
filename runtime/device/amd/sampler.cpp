#include "runtime/device/amd/sampler.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <span>

namespace vernier::device::amd {
namespace {

using abi::AddressMode;
using abi::ChannelKind;

/// In the image's fourth word. With this clear, a fourth channel that is missing reads as 0 and not as 1.
constexpr uint32_t kSourceOfFourthChannel = 7U << 9;
/// In the sampler's first word. Without it, a point that is just short of a texel's edge reads the next texel.
constexpr uint32_t kTruncatesCoordinates = 1U << 27;
/// The image has 14 bits for it, and ROCr does not check that it fits.
constexpr uint32_t kMostPitchTexels = 1U << 14;

hsa_ext_image_channel_type_t channelTypeOf(const abi::TextureDescriptor& texture) {
  const auto bySize = [&](std::array<hsa_ext_image_channel_type_t, 3> types) {
    return types.at(std::countr_zero(texture.channelBytes));
  };
  const bool isByte = texture.channelBytes == 1;
  if (texture.kind == ChannelKind::Float)
    return texture.channelBytes == 2 ? HSA_EXT_IMAGE_CHANNEL_TYPE_HALF_FLOAT : HSA_EXT_IMAGE_CHANNEL_TYPE_FLOAT;
  if (texture.kind == ChannelKind::Signed) {
    if (texture.readsUnit)
      return isByte ? HSA_EXT_IMAGE_CHANNEL_TYPE_SNORM_INT8 : HSA_EXT_IMAGE_CHANNEL_TYPE_SNORM_INT16;
    return bySize({HSA_EXT_IMAGE_CHANNEL_TYPE_SIGNED_INT8, HSA_EXT_IMAGE_CHANNEL_TYPE_SIGNED_INT16,
                   HSA_EXT_IMAGE_CHANNEL_TYPE_SIGNED_INT32});
  }
  if (texture.readsUnit) return isByte ? HSA_EXT_IMAGE_CHANNEL_TYPE_UNORM_INT8 : HSA_EXT_IMAGE_CHANNEL_TYPE_UNORM_INT16;
  return bySize({HSA_EXT_IMAGE_CHANNEL_TYPE_UNSIGNED_INT8, HSA_EXT_IMAGE_CHANNEL_TYPE_UNSIGNED_INT16,
                 HSA_EXT_IMAGE_CHANNEL_TYPE_UNSIGNED_INT32});
}

/// ROCr's handles are the addresses of the descriptors.
void copyDescriptor(uint64_t handle, std::span<uint32_t> words) {
  std::memcpy(words.data(), reinterpret_cast<const void*>(handle), words.size_bytes());
}

bool describeImage(hsa_agent_t gpu, const abi::TextureDescriptor& texture, const abi::ImageDescriptor& level,
                   unsigned dimensions, std::span<uint32_t, 8> words) {
  constexpr std::array kGeometries{HSA_EXT_IMAGE_GEOMETRY_1D, HSA_EXT_IMAGE_GEOMETRY_2D, HSA_EXT_IMAGE_GEOMETRY_3D};
  constexpr std::array kOrders{HSA_EXT_IMAGE_CHANNEL_ORDER_R, HSA_EXT_IMAGE_CHANNEL_ORDER_RG,
                               HSA_EXT_IMAGE_CHANNEL_ORDER_RGBA};
  const hsa_ext_image_descriptor_t wanted{kGeometries.at(dimensions - 1),
                                          level.rowBytes / level.texelBytes,
                                          dimensions > 1 ? level.height : 0,
                                          dimensions > 2 ? level.depth : 0,
                                          0,
                                          {channelTypeOf(texture), kOrders.at(std::countr_zero(texture.channels))}};
  const size_t slicePitch = dimensions > 2 ? level.slicePitch : 0;
  hsa_ext_image_data_info_t needs{};
  hsa_ext_image_t image{};
  // Only the first of these calls refuses a pitch that the GPU cannot use.
  if (rocr.ext_image_data_get_info_with_layout(gpu, &wanted, HSA_ACCESS_PERMISSION_RO, HSA_EXT_IMAGE_DATA_LAYOUT_LINEAR,
                                               level.pitch, slicePitch, &needs) != HSA_STATUS_SUCCESS ||
      reinterpret_cast<uintptr_t>(level.base) % needs.alignment != 0 ||
      rocr.ext_image_create_with_layout(gpu, &wanted, level.base, HSA_ACCESS_PERMISSION_RO,
                                        HSA_EXT_IMAGE_DATA_LAYOUT_LINEAR, level.pitch, slicePitch,
                                        &image) != HSA_STATUS_SUCCESS) {
    return false;
  }
  copyDescriptor(image.handle, words);
  rocr.ext_image_destroy(gpu, image);
  if (texture.channels < 4) words[3] &= ~kSourceOfFourthChannel;
  return true;
}

bool describeSampler(hsa_agent_t gpu, const abi::TextureDescriptor& texture, std::span<uint32_t, 4> words) {
  constexpr std::array kModes{HSA_EXT_SAMPLER_ADDRESSING_MODE_REPEAT, HSA_EXT_SAMPLER_ADDRESSING_MODE_CLAMP_TO_EDGE,
                              HSA_EXT_SAMPLER_ADDRESSING_MODE_MIRRORED_REPEAT,
                              HSA_EXT_SAMPLER_ADDRESSING_MODE_CLAMP_TO_BORDER};
  const hsa_ext_sampler_descriptor_t wanted{
      texture.isNormalised ? HSA_EXT_SAMPLER_COORDINATE_MODE_NORMALIZED : HSA_EXT_SAMPLER_COORDINATE_MODE_UNNORMALIZED,
      texture.isLinear ? HSA_EXT_SAMPLER_FILTER_MODE_LINEAR : HSA_EXT_SAMPLER_FILTER_MODE_NEAREST,
      kModes.at(static_cast<size_t>(texture.addressModes[0]))};
  hsa_ext_sampler_t sampler{};
  if (rocr.ext_sampler_create(gpu, &wanted, &sampler) != HSA_STATUS_SUCCESS) return false;
  copyDescriptor(sampler.handle, words);
  rocr.ext_sampler_destroy(gpu, sampler);
  if (!texture.isLinear) words[0] |= kTruncatesCoordinates;
  return true;
}

}  // namespace

std::optional<abi::HardwareTexture> describeForSampler(hsa_agent_t gpu, const abi::TextureDescriptor& texture,
                                                       const abi::ImageDescriptor& level, unsigned dimensions) {
  // ROCr's samplers have one mode for all axes, and a border of zeros.
  const AddressMode mode = texture.addressModes[0];
  const bool hasOneMode = std::ranges::count(std::span(texture.addressModes, dimensions), mode) == dimensions;
  const bool hasColouredBorder = mode == AddressMode::Border && std::ranges::count(texture.border, 0U) != 4;
  if (level.form != abi::ImageForm::Pitch || level.pitch / level.texelBytes > kMostPitchTexels || !hasOneMode ||
      hasColouredBorder || texture.isSrgb)
    return std::nullopt;

  abi::HardwareTexture hardware{};
  if (!describeImage(gpu, texture, level, dimensions, hardware.image) ||
      !describeSampler(gpu, texture, hardware.sampler))
    return std::nullopt;
  return hardware;
}

}  // namespace vernier::device::amd
