// Texture sampling by code, with CUDA's addressing and its 8-bit weights. A result is four words: floats, or else
// integers.

#include "compiler/devicelib/images.h"

EXPORT __attribute__((const)) float __nv_powf(float, float);
EXPORT __attribute__((const)) float __nv_log2f(float);
/// Gives the channels that the texture's descriptor names. `texel` is its number in the block.
EXPORT __attribute__((const)) uint64_t __vernier_unpack_texel(uint32_t packing, uint64_t low, uint64_t high,
                                                              uint32_t texel);

namespace {

using vernier::abi::AddressMode;
using vernier::abi::ChannelKind;
using vernier::abi::Fault;
using vernier::abi::Packing;
using Texture = DESCRIPTOR vernier::abi::TextureDescriptor;

// The shapes that device_textures.h asks for. From kGather on, the rest is the channel.
constexpr uint32_t kVolume = 3;
constexpr uint32_t kCube = 4;
constexpr uint32_t kGather = 8;

constexpr auto kUnresolved = static_cast<AddressMode>(4);

/// Not a vector type, which the CPU's vectoriser would have to take apart.
struct Words {
  uint32_t at[4];
};

INLINE float asFloat(uint32_t bits) { return __builtin_bit_cast(float, bits); }
INLINE uint32_t asBits(float value) { return __builtin_bit_cast(uint32_t, value); }
INLINE float clampReal(float value, float low, float high) {
  return __builtin_fminf(__builtin_fmaxf(value, low), high);
}
INLINE float quantised(float weight) { return __builtin_rintf(weight * 256) / 256; }

INLINE Texture* textureAt(uint64_t handle) {
  if (handle == 0) failThread(Fault::BadSurface);
  return reinterpret_cast<Texture*>(handle);
}

INLINE Image* levelOf(Texture* texture, uint32_t level) { return reinterpret_cast<Image*>(texture + 1) + level; }

INLINE Words loadRaw(Image* image, uint32_t x, uint32_t y, uint32_t z) {
  if (isTiled(image)) {
    const Texel texel = __vernier_tiled_load(image, x, y, z);
    return {{texel[0], texel[1], texel[2], texel[3]}};
  }
  const uint32_t bytes = image->texelBytes;
  const char* place = image->base + z * image->slicePitch + uint64_t{y} * image->pitch + uint64_t{x} * bytes;
  if (bytes == 1) return {{*reinterpret_cast<const uint8_t*>(place)}};
  if (bytes == 2) return {{*reinterpret_cast<const uint16_t*>(place)}};
  const auto* words = reinterpret_cast<const uint32_t*>(place);
  return {{words[0], bytes > 4 ? words[1] : 0, bytes > 8 ? words[2] : 0, bytes > 8 ? words[3] : 0}};
}

INLINE Words loadUnpacked(Texture* texture, Image* image, uint32_t x, uint32_t y, uint32_t z) {
  const Packing packing = packingOf(texture->kind);
  const uint32_t shift = isBlock(packing) ? 2 : 0;
  const Words raw = loadRaw(image, x >> shift, y >> shift, z);
  if (packing == Packing::None) [[likely]]
    return raw;
  const uint64_t channels =
      __vernier_unpack_texel(static_cast<uint32_t>(packing), uint64_t{raw.at[1]} << 32 | raw.at[0],
                             uint64_t{raw.at[3]} << 32 | raw.at[2], y % 4 * 4 + x % 4);
  return {{static_cast<uint32_t>(channels), static_cast<uint32_t>(channels >> 32), raw.at[2], raw.at[3]}};
}

INLINE uint32_t halfToFloat(uint32_t half) {
  const uint32_t magnitude = (half & 0x7fff) << 13;
  return ((half & 0x7c00) == 0x7c00 ? magnitude | 0x7f800000 : asBits(asFloat(magnitude) * 0x1p112F)) | (half & 0x8000)
                                                                                                            << 16;
}

INLINE uint32_t decodeChannel(Texture* texture, const Words& raw, uint32_t channel) {
  if (channel >= texture->channels) return 0;
  if (texture->channelBytes == 4) return raw.at[channel];
  const bool wide = texture->channelBytes == 2;
  const uint32_t value = wide ? raw.at[channel / 2] >> channel % 2 * 16 & 0xffff : raw.at[0] >> channel * 8 & 0xff;
  if (unpacked(texture->kind) == ChannelKind::Float) return halfToFloat(value);
  if (unpacked(texture->kind) == ChannelKind::Signed) {
    const int32_t number = wide ? static_cast<int16_t>(value) : static_cast<int32_t>(value << 24) >> 24;
    return texture->readsUnit ? asBits(__builtin_fmaxf(number / (wide ? 32767.0F : 127.0F), -1)) : number;
  }
  if (!texture->readsUnit) return value;
  const float unit = value / (wide ? 65535.0F : 255.0F);
  if (!texture->isSrgb || channel == 3) return asBits(unit);
  return asBits(unit <= 0.04045F ? unit / 12.92F : __nv_powf((unit + 0.055F) / 1.055F, 2.4F));
}

INLINE Words decode(Texture* texture, const Words& raw) {
  return {{decodeChannel(texture, raw, 0), decodeChannel(texture, raw, 1), decodeChannel(texture, raw, 2),
           decodeChannel(texture, raw, 3)}};
}

/// The two texels around a coordinate. An index is negative on the border.
struct Axis {
  int32_t low;
  int32_t high;
  float weight;
};

INLINE Axis locate(float coordinate, int32_t size, AddressMode mode, bool normalised, bool between,
                   int32_t offset = 0) {
  // In texels the sum is exact, where a fraction of the size is not.
  if (offset != 0) {
    coordinate = (normalised ? coordinate * size : coordinate) + offset;
    normalised = false;
  }
  const float period = offset != 0 ? size : 1;
  if (mode == AddressMode::Wrap) coordinate -= period * __builtin_floorf(coordinate / period);
  if (mode == AddressMode::Mirror)
    coordinate =
        period - __builtin_fabsf(coordinate - 2 * period * __builtin_floorf(coordinate / (2 * period)) - period);
  const float position =
      clampReal((normalised ? coordinate * size : coordinate) - (between ? 0.5F : 0), -2, size + 1.0F);
  const float whole = __builtin_floorf(position);
  const auto resolve = [&](int32_t index) {
    if (mode == kUnresolved) return index;
    if (mode == AddressMode::Border) return index < size ? index : -1;
    if (mode == AddressMode::Wrap) index += index < 0 ? size : (index >= size ? -size : 0);
    return clampIndex(index, size - 1);
  };
  return {resolve(static_cast<int32_t>(whole)), resolve(static_cast<int32_t>(whole) + 1),
          between ? quantised(position - whole) : 0};
}

struct Request {
  uint32_t shape;
  float x;
  float y;
  float z;
  int32_t layer;
  /// In texels, with a signed byte for each axis.
  uint32_t offsets = 0;
};

/// Turns a direction into a place on one of a layer's six faces.
INLINE Request onFace(Request cube) {
  const float x = __builtin_fabsf(cube.x);
  const float y = __builtin_fabsf(cube.y);
  const float z = __builtin_fabsf(cube.z);
  const int32_t axis = x > y && x > z ? 0 : (y > z ? 1 : 2);
  const float major = axis == 0 ? cube.x : (axis == 1 ? cube.y : cube.z);
  const float sign = major < 0 ? -1 : 1;
  const float s = axis == 0 ? -sign * cube.z : (axis == 1 ? cube.x : sign * cube.x);
  const float t = axis == 1 ? sign * cube.z : -cube.y;
  return {kCube, (s / (sign * major) + 1) / 2, (t / (sign * major) + 1) / 2, 0,
          6 * cube.layer + 2 * axis + (major < 0 ? 1 : 0)};
}

struct Footprint {
  Axis x;
  Axis y;
  Axis z;
  /// On a seamless cube, an index may be just outside its face.
  bool crossesFaces;
};

/// Moves a texel that is just outside its face to the face that it lies on.
INLINE void crossEdge(int32_t size, int32_t& x, int32_t& y, int32_t& slice) {
  const float s = (2 * x + 1.0F) / size - 1;
  const float t = (2 * y + 1.0F) / size - 1;
  const int32_t axis = slice % 6 / 2;
  const float sign = slice % 2 != 0 ? -1 : 1;
  const Request place = onFace({kCube, axis == 0 ? sign : (axis == 1 ? s : sign * s), axis == 1 ? sign : -t,
                                axis == 0 ? -sign * s : (axis == 1 ? sign * t : sign), slice / 6});
  x = clampIndex(static_cast<int32_t>(place.x * size), size - 1);
  y = clampIndex(static_cast<int32_t>(place.y * size), size - 1);
  slice = place.layer;
}

INLINE Footprint footprintOf(Texture* texture, Image* image, const Request& request, bool between) {
  const bool cube = request.shape == kCube;
  const bool crossesFaces = cube && between && texture->isSeamless;
  const auto along = [&](uint32_t axis, float coordinate, uint32_t size) {
    return locate(
        coordinate, size, cube ? (crossesFaces ? kUnresolved : AddressMode::Clamp) : texture->addressModes[axis],
        cube || texture->isNormalised, between, static_cast<int32_t>(request.offsets << (24 - 8 * axis)) >> 24);
  };
  const int32_t layer = clampIndex(request.layer, image->depth - 1);
  return {along(0, request.x, image->rowBytes >> __builtin_ctz(image->texelBytes)),
          request.shape > 1 ? along(1, request.y, image->height) : Axis{},
          request.shape == kVolume ? along(2, request.z, image->depth) : Axis{layer, layer, 0}, crossesFaces};
}

/// `corner` has a bit for each axis.
INLINE Words cornerOf(Texture* texture, Image* image, const Footprint& around, uint32_t corner) {
  int32_t x = (corner & 1) != 0 ? around.x.high : around.x.low;
  int32_t y = (corner & 2) != 0 ? around.y.high : around.y.low;
  int32_t z = (corner & 4) != 0 ? around.z.high : around.z.low;
  if (around.crossesFaces) crossEdge(image->height, x, y, z);
  if ((x | y | z) < 0) return {{texture->border[0], texture->border[1], texture->border[2], texture->border[3]}};
  return decode(texture, loadUnpacked(texture, image, x, y, z));
}

INLINE float weightOf(const Axis& axis, uint32_t high) { return high != 0 ? axis.weight : 1 - axis.weight; }

/// One loop over the corners of one or two levels keeps the code small.
INLINE Words sample(Texture* texture, const Request& request, float lod) {
  lod = clampReal(clampReal(lod + texture->levelBias, texture->lowestLevel, texture->highestLevel), 0,
                  texture->levels - 1);
  const auto firstLevel = static_cast<uint32_t>(texture->blendsLevels ? lod : lod + 0.5F);
  const float blend = texture->blendsLevels ? quantised(lod - firstLevel) : 0;
  const uint32_t corners = texture->isLinear ? 1U << (request.shape == kCube ? 2 : request.shape) : 1;
  const bool mixes = texture->isLinear || texture->blendsLevels;
  Words sum{};
  for (uint32_t step = 0; step < (texture->blendsLevels ? 2 : 1); ++step) {
    Image* image = levelOf(texture, clampIndex(firstLevel + step, texture->levels - 1));
    const Footprint around = footprintOf(texture, image, request, texture->isLinear);
#pragma nounroll
    for (uint32_t corner = 0; corner < corners; ++corner) {
      const float weight = weightOf(around.x, corner & 1) * weightOf(around.y, corner & 2) *
                           weightOf(around.z, corner & 4) * (step != 0 ? blend : 1 - blend);
      const Words texel = cornerOf(texture, image, around, corner);
      // An infinity that has no weight must not turn the sum into a NaN.
#pragma unroll
      for (int channel = 0; channel < 4; ++channel)
        sum.at[channel] =
            mixes ? asBits(asFloat(sum.at[channel]) + (weight != 0 ? weight * asFloat(texel.at[channel]) : 0))
                  : texel.at[channel];
    }
  }
  return sum;
}

/// One level of floats or of RGBA8, clamped, and small enough for indices of 32 bits. A GPU has no use for a second
/// sampler, whose registers would add to the first one's.
INLINE bool isPlain([[maybe_unused]] Texture* texture) {
#ifdef __AMDGCN__
  return false;
#else
  Image* image = levelOf(texture, 0);
  const bool isColour =
      texture->channels == 4 && texture->kind == ChannelKind::Unsigned && texture->readsUnit && !texture->isSrgb;
  return texture->levels == 1 && !texture->blendsLevels && texture->addressModes[0] == AddressMode::Clamp &&
         texture->addressModes[1] == AddressMode::Clamp && image->texelBytes == 4 && image->rowBytes >= 8 &&
         (image->rowBytes / 4 | image->height) < 1 << 23 && (texture->channels == 1 || isColour) &&
         uint64_t{image->pitch} * image->height <= INT32_MAX;
#endif
}

/// For a whole number from 0 to 2^23. A conversion would also have to saturate.
INLINE int32_t asIndex(float whole) { return static_cast<int32_t>(asBits(whole + 0x1p23F) - asBits(0x1p23F)); }

/// Gives what `sample` would, with no branch between the loads. Beyond an edge, that edge has all the weight.
INLINE Words samplePlain(Texture* texture, float x, float y) {
  Image* image = levelOf(texture, 0);
  const auto pitch = static_cast<int32_t>(image->pitch / 4);
  const auto width = static_cast<float>(static_cast<int32_t>(image->rowBytes / 4));
  const auto height = static_cast<float>(static_cast<int32_t>(image->height));
  const auto* texels = reinterpret_cast<const uint32_t*>(image->base);
  // In this form each bound is one instruction, and a NaN becomes 0.
  const auto atMost = [](float value, float high) { return value < high ? value : high; };
  const auto inside = [&](float coordinate, float size, float shift) {
    const float position = coordinate * (texture->isNormalised ? size : 1.0F) - shift;
    return atMost(position > 0 ? position : 0, size - 1);
  };
  const auto eachChannel = [&](auto combine) -> Words {
    if (texture->channels == 1) return {{combine(asFloat)}};
    const auto unit = [&](uint32_t shift) {
      return combine([=](uint32_t texel) { return (texel >> shift & 0xff) / 255.0F; });
    };
    return {{unit(0), unit(8), unit(16), unit(24)}};
  };
  if (!texture->isLinear) {
    const auto nearest = [&](float coordinate, float size) {
      return asIndex(__builtin_floorf(inside(coordinate, size, 0)));
    };
    const uint32_t texel = texels[nearest(y, height) * pitch + nearest(x, width)];
    return eachChannel([&](auto valueOf) { return asBits(valueOf(texel)); });
  }
  const auto around = [&](float coordinate, float size) -> Axis {
    const float position = inside(coordinate, size, 0.5F);
    const float low = atMost(__builtin_floorf(position), size > 1 ? size - 2 : 0);
    return {asIndex(low), asIndex(low) + 1, quantised(position - low)};
  };
  const Axis across = around(x, width);
  const Axis down = around(y, height);
  // A gather's time goes by its elements, so neighbours are read as one.
  using Pair [[gnu::aligned(4)]] = uint64_t;
  const int32_t first = down.low * pitch + across.low;
  const uint64_t upper = *reinterpret_cast<const Pair*>(texels + first);
  const uint64_t lower = *reinterpret_cast<const Pair*>(texels + (height > 1 ? pitch : 0) + first);
  return eachChannel([&](auto valueOf) {
    float sum = 0;
#pragma unroll
    for (uint32_t corner = 0; corner < 4; ++corner) {
      const float weight = weightOf(across, corner & 1) * weightOf(down, corner & 2);
      const auto texel = static_cast<uint32_t>((corner < 2 ? upper : lower) >> corner % 2 * 32);
      sum += weight * valueOf(weight != 0 ? texel : 0);
    }
    return asBits(sum);
  });
}

INLINE Words gather(Texture* texture, const Request& request) {
  Image* image = levelOf(texture, 0);
  const Footprint around = footprintOf(texture, image, request, true);
  const auto at = [&](uint32_t corner) { return cornerOf(texture, image, around, corner).at[request.shape % 4]; };
  return {{at(2), at(3), at(1), at(0)}};
}

INLINE uint32_t numberInPtx(AddressMode mode) {
  switch (mode) {
    case AddressMode::Wrap: return 0;
    case AddressMode::Mirror: return 1;
    case AddressMode::Clamp: return 3;
    default: return 4;
  }
}

INLINE void writeResult(uint32_t* result, const Words& words) {
#pragma unroll
  for (int channel = 0; channel < 4; ++channel) result[channel] = words.at[channel];
}

}  // namespace

EXPORT __attribute__((always_inline)) void __vernier_texture_sample(uint64_t handle, uint32_t shape, float x, float y,
                                                                    float z, int32_t layer, float lod,
                                                                    uint32_t* result) {
  Texture* texture = textureAt(handle);
  if (shape == kCube && layer != 0) layer = clampIndex(layer, levelOf(texture, 0)->depth / 6 - 1);
  const Request request{shape, x, y, z, layer};
  if (shape == 2 && layer == 0 && isPlain(texture)) return writeResult(result, samplePlain(texture, x, y));
  writeResult(result, shape >= kGather ? gather(texture, request)
                                       : sample(texture, shape == kCube ? onFace(request) : request, lod));
}

EXPORT __attribute__((always_inline)) void __vernier_texture_sample_shifted(uint64_t handle, uint32_t shape, float x,
                                                                            float y, float z, int32_t layer, float lod,
                                                                            uint32_t offsets, uint32_t* result) {
  Texture* texture = textureAt(handle);
  const Request request{shape, x, y, z, layer, offsets};
  writeResult(result, shape >= kGather ? gather(texture, request) : sample(texture, request, lod));
}

/// The level at which a step, in a texture's coordinates, is one texel long. For a cube, `major` is the largest of the
/// direction's components.
EXPORT __attribute__((always_inline)) float __vernier_texture_level(uint64_t handle, uint32_t shape, float major,
                                                                    float x, float y, float z) {
  Texture* texture = textureAt(handle);
  Image* image = levelOf(texture, 0);
  const uint32_t width = image->rowBytes >> __builtin_ctz(image->texelBytes);
  const auto texels = [&](float step, uint32_t size) {
    if (shape == kCube) return step * width / (2 * major);
    return texture->isNormalised ? step * size : step;
  };
  x = texels(x, width);
  y = texels(y, image->height);
  z = texels(z, image->depth);
  return __nv_log2f(x * x + y * y + z * z) / 2;
}

EXPORT void __vernier_texture_element(uint64_t handle, int32_t index, uint32_t* result) {
  Texture* texture = textureAt(handle);
  Image* image = levelOf(texture, 0);
  const bool inside = static_cast<uint32_t>(index) < image->rowBytes >> __builtin_ctz(image->texelBytes);
  writeResult(result, inside ? decode(texture, loadUnpacked(texture, image, index, 0, 0)) : Words{});
}

EXPORT uint32_t __vernier_texture_property(uint64_t handle, uint32_t which, int32_t level) {
  using vernier::ImageProperty;
  Texture* texture = textureAt(handle);
  switch (const auto property = static_cast<ImageProperty>(which)) {
    case ImageProperty::Levels: return texture->levels;
    case ImageProperty::IsNormalised: return texture->isNormalised ? 1 : 0;
    case ImageProperty::IsLinear: return texture->isLinear ? 1 : 0;
    case ImageProperty::ChannelType: return channelTypeOf(texture->kind, texture->channelBytes, texture->readsUnit);
    case ImageProperty::ChannelOrder: return channelOrderOf(texture->channels);
    case ImageProperty::AddressModeX:
    case ImageProperty::AddressModeY:
    case ImageProperty::AddressModeZ:
      return numberInPtx(texture->addressModes[which - static_cast<uint32_t>(ImageProperty::AddressModeX)]);
    default: return sizeOf(levelOf(texture, clampIndex(level, texture->levels - 1)), property);
  }
}
