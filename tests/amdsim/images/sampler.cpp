#include "tests/amdsim/images/sampler.h"

#include <algorithm>

#include "tests/amdsim/images/cube.h"
#include "tests/amdsim/isa/bits.h"

namespace vernier::amdsim {
namespace {

constexpr int64_t kFaces = 6;

double bounded(double value) { return std::isnan(value) ? 0 : std::clamp(value, -0x1p50, 0x1p50); }

class WeightedSum {
 public:
  void add(double weight, const Channels& texel) {
    for (size_t channel = 0; channel < sums_.size(); ++channel)
      sums_[channel] += weight * std::bit_cast<float>(texel[channel]);
  }

  Channels result() const {
    Channels channels{};
    std::ranges::transform(sums_, channels.begin(),
                           [](double sum) { return std::bit_cast<uint32_t>(static_cast<float>(sum)); });
    return channels;
  }

 private:
  std::array<double, 4> sums_{};
};

}  // namespace

Sampler::Sampler(unsigned generation, const Image& image, std::span<const uint32_t, 4> words, ReadMemory read)
    : generation_(generation),
      image_(image),
      read_(std::move(read)),
      isInTexels_(bitField(words[0], 15, 1) != 0),
      truncates_(bitField(words[0], 27, 1) != 0),
      isSeamless_(image.type == ImageType::Cube && bitField(words[0], 28, 1) == 0),
      magnifiesLinearly_(bitField(words[2], 20, 1) != 0),
      minifiesLinearly_(bitField(words[2], 22, 1) != 0),
      depthFilter_(static_cast<Filter>(bitField(words[2], 24, 2))),
      levelFilter_(static_cast<Filter>(bitField(words[2], 26, 2))),
      leastLod_(bitField(words[1], 0, generation == 12 ? 13 : 12)),
      mostLod_(generation == 12 ? bitField(words[1], 13, 13) : bitField(words[1], 12, 12)),
      lodBias_(bitField(static_cast<int32_t>(words[2]), 0, 14)) {
  for (unsigned axis = 0; axis < edges_.size(); ++axis)
    edges_[axis] = static_cast<Edge>(bitField(words[0], 3 * axis, 3));
  const bool changesGamma = bitField(words[0], 20, 1) != 0 || (generation > 9 && bitField(words[0], 31, 1) != 0);
  if (bitField(words[0], 9, 3) != 0 || bitField(words[0], 29, 2) != 0 || changesGamma || levelFilter_ > Filter::Linear)
    throw Violation{"anisotropy, minima, maxima and overrides of gamma are not simulated"};
  if (image.isSliced) throw Violation{"slices of a volume cannot be sampled"};

  const uint32_t one = image.format.one();
  switch (words[3] >> 30) {
    case 0: break;
    case 1: border_ = {0, 0, 0, one}; break;
    case 2: border_ = {one, one, one, one}; break;
    default: throw Violation{"a compute queue has no table of border colours"};
  }
}

float Sampler::lodOf(const Place& stepAcross, const Place& stepDown) const {
  const Texels extent = image_.extentAt(image_.firstLevel);
  const auto squaredLength = [&](const Place& step) {
    double sum = 0;
    for (unsigned axis = 0; axis < image_.axes(); ++axis)
      sum += std::pow(static_cast<double>(step[axis]) * (isInTexels_ ? 1 : extent[axis]), 2);
    return sum;
  };
  return static_cast<float>(std::log2(std::max(squaredLength(stepAcross), squaredLength(stepDown))) / 2);
}

Channels Sampler::sample(const Place& place, float lod) const {
  const int64_t steps = boundedLod(lod);
  const bool isLinear = steps > 0 ? minifiesLinearly_ : magnifiesLinearly_;
  const unsigned level = levelAt(steps);
  const Channels nearer = filter(place, level, isLinear);
  if (levelFilter_ != Filter::Linear || steps % 256 == 0 || level == image_.lastLevel) return image_.select(nearer);
  if (image_.format.holdsIntegers()) throw Violation{"integers cannot be filtered"};
  const double fraction = static_cast<double>(steps % 256) / 256;
  WeightedSum sum;
  sum.add(1 - fraction, nearer);
  sum.add(fraction, filter(place, level + 1, isLinear));
  return image_.select(sum.result());
}

Channels Sampler::gather(const Place& place, float lod, unsigned channel) const {
  if (image_.axes() != 2) throw Violation{"only flat images can be gathered from"};
  if (truncates_ && generation_ < 12) throw Violation{"with TRUNC_COORD, a gather takes the wrong texels"};
  const unsigned level = levelAt(boundedLod(lod));
  const auto [x, y, layer] = footprintAt(place, level, true).first;
  const auto at = [&](const Index& index) { return image_.select(texelAt(index, level))[channel]; };
  return {at({x, y + 1, layer}), at({x + 1, y + 1, layer}), at({x + 1, y, layer}), at({x, y, layer})};
}

int64_t Sampler::boundedLod(float lod) const {
  return std::max(std::min<int64_t>(std::llrint(bounded(256.0 * lod)) + lodBias_, mostLod_), leastLod_);
}

unsigned Sampler::levelAt(int64_t steps) const {
  if (levelFilter_ == Filter::None) return image_.firstLevel;
  const int64_t after = (steps + (levelFilter_ == Filter::Point ? 128 : 0)) / 256;
  return std::min<int64_t>(image_.firstLevel + after, image_.lastLevel);
}

int64_t Sampler::layerAt(const Place& place) const {
  const double real = bounded(place[image_.axes()]);
  if (real != std::floor(real)) throw Violation{"GPUs differ in how they round a layer, so it must be whole"};
  const int64_t layer = std::max<int64_t>(static_cast<int64_t>(real), 0);
  const int64_t layers = image_.extentAt(0)[2];
  if (image_.type != ImageType::Cube) return std::min(layer, layers - 1);
  if (layer % 8 >= kFaces || layers % kFaces != 0) throw Violation{"a cube has six faces"};
  return std::min(layer / 8, layers / kFaces - 1) * kFaces + layer % 8;
}

Sampler::Footprint Sampler::footprintAt(const Place& place, unsigned level, bool isLinear) const {
  const bool isCube = image_.type == ImageType::Cube;
  if (isInTexels_ && (level != image_.firstLevel || isCube))
    throw Violation{"a place in texels is only for the first level, and not for a cube"};
  const Texels extent = image_.extentAt(level);
  Footprint footprint;
  for (unsigned axis = 0; axis < image_.axes(); ++axis) {
    const bool mixes = axis == 2 && depthFilter_ != Filter::None ? depthFilter_ == Filter::Linear : isLinear;
    // Places have 8 bits of fraction.
    const double scaled = bounded(256 * (place[axis] - (isCube ? 1.0 : 0.0)) * (isInTexels_ ? 1 : extent[axis]));
    const auto fixed = static_cast<int64_t>(truncates_ && !mixes ? std::floor(scaled) : std::rint(scaled));
    footprint.first[axis] = (fixed - (mixes ? 128 : 0)) >> 8;
    footprint.fractions[axis] = mixes ? (fixed - 128) & 255 : 0;
    // The nearest texel is never on another face.
    if (isSeamless_ && !mixes) footprint.first[axis] = std::clamp<int64_t>(footprint.first[axis], 0, extent[axis] - 1);
  }
  if (image_.hasLayers()) footprint.first[2] = layerAt(place);
  return footprint;
}

Channels Sampler::filter(const Place& place, unsigned level, bool isLinear) const {
  const Footprint footprint = footprintAt(place, level, isLinear);
  if (!isLinear && footprint.fractions[2] == 0) return texelAt(footprint.first, level);
  if (image_.format.holdsIntegers()) throw Violation{"integers cannot be filtered"};
  WeightedSum sum;
  for (unsigned corner = 0; corner < 1U << image_.axes(); ++corner) {
    Index index = footprint.first;
    double weight = 1;
    for (unsigned axis = 0; axis < image_.axes(); ++axis) {
      const bool isFar = (corner >> axis & 1) != 0;
      index[axis] += isFar ? 1 : 0;
      weight *= (isFar ? footprint.fractions[axis] : 256 - footprint.fractions[axis]) / 256.0;
    }
    if (weight != 0) sum.add(weight, texelAt(index, level));
  }
  return sum.result();
}

/// Nothing on the border.
std::optional<int64_t> Sampler::inside(int64_t index, int64_t size, unsigned axis) const {
  const Edge edge = edges_[axis];
  if (isInTexels_ && edge != Edge::Clamp && edge != Edge::Border)
    throw Violation{"a place in texels cannot wrap or be mirrored"};
  const int64_t inPeriod = (index % (2 * size) + 2 * size) % (2 * size);
  const int64_t mirrored = std::max(index, -1 - index);
  switch (edge) {
    case Edge::Wrap: return inPeriod % size;
    case Edge::Mirror: return std::min(inPeriod, 2 * size - 1 - inPeriod);
    case Edge::Clamp: return std::clamp<int64_t>(index, 0, size - 1);
    case Edge::MirrorOnce: return std::min(mirrored, size - 1);
    case Edge::Border: return index >= 0 && index < size ? std::optional(index) : std::nullopt;
    case Edge::MirrorOnceToBorder: return mirrored < size ? std::optional(mirrored) : std::nullopt;
  }
  throw Violation{"the sampler's address mode is not simulated"};
}

Channels Sampler::texelAt(Index index, unsigned level) const {
  if (isSeamless_) return texelOnCube(index, level);
  const Texels extent = image_.extentAt(level);
  for (unsigned axis = 0; axis < image_.axes(); ++axis) {
    const std::optional<int64_t> found = inside(index[axis], extent[axis], axis);
    if (!found) return border_;
    index[axis] = *found;
  }
  return read(index, level);
}

/// Past an edge lies the next face. Past a corner lies the mean of the three texels that meet there.
Channels Sampler::texelOnCube(const Index& index, unsigned level) const {
  const int64_t size = image_.extentAt(level)[0];
  const auto [x, y, layer] = index;
  const auto clamped = [&](int64_t place) { return std::clamp<int64_t>(place, 0, size - 1); };
  if (x == clamped(x) && y == clamped(y)) return read(index, level);
  if (x != clamped(x) && y != clamped(y)) {
    if (image_.format.holdsIntegers()) return read({clamped(x), clamped(y), layer}, level);
    WeightedSum sum;
    for (const Index& each : {Index{x, clamped(y), layer}, {clamped(x), y, layer}, {clamped(x), clamped(y), layer}})
      sum.add(1.0 / 3, texelOnCube(each, level));
    return sum.result();
  }
  // In half texels from the middle of the cube.
  const auto [towardsX, towardsY, towardsZ] =
      directionOf<int64_t>({static_cast<unsigned>(layer % kFaces), 2 * x + 1 - size, 2 * y + 1 - size, size});
  const OnCube<int64_t> next = projectOnCube(towardsX, towardsY, towardsZ);
  return read({clamped((next.across + size) / 2), clamped((next.down + size) / 2), layer - layer % kFaces + next.face},
              level);
}

Channels Sampler::read(const Index& index, unsigned level) const {
  const unsigned side = image_.format.blockSide;
  StoredTexel texel{};
  read_(image_.address + image_.offset(index[0] / side, index[1] / side, image_.firstLayer + index[2], level),
        texel.data(), image_.format.bytes);
  return image_.format.decode(texel);
}

}  // namespace vernier::amdsim
