// Addressing and filtering, as a sampler's descriptor of four words asks for them.
#pragma once

#include <functional>
#include <optional>

#include "tests/amdsim/images/image.h"

namespace vernier::amdsim {

class Sampler {
 public:
  /// Along the image's axes, and then the layer. On a cube: two from 1 to 2, and the face plus 8 times the layer.
  using Place = std::array<float, 3>;
  using ReadMemory = std::function<void(uint64_t address, void* to, size_t bytes)>;

  /// `image` must outlive this. Throws Violation at what is undefined or not simulated, as the other calls do.
  Sampler(unsigned generation, const Image& image, std::span<const uint32_t, 4> words, ReadMemory read);

  /// As an instruction's UNORM does.
  void countInTexels() { isInTexels_ = true; }

  /// From how far the place moves in one step along each axis of the screen.
  float lodOf(const Place& stepAcross, const Place& stepDown) const;
  Channels sample(const Place& place, float lod) const;
  /// One channel of the four texels that a linear filter would mix.
  Channels gather(const Place& place, float lod, unsigned channel) const;

 private:
  enum class Edge : uint8_t { Wrap = 0, Mirror = 1, Clamp = 2, MirrorOnce = 3, Border = 6, MirrorOnceToBorder = 7 };
  enum class Filter : uint8_t { None, Point, Linear };
  /// It may be outside the image.
  using Index = std::array<int64_t, 3>;

  /// The nearest texel that a filter reads, and the weight of the next along each axis, of 256.
  struct Footprint {
    Index first{};
    std::array<unsigned, 3> fractions{};
  };

  /// In 256ths of a level, from the first that the image shows.
  int64_t boundedLod(float lod) const;
  unsigned levelAt(int64_t steps) const;
  int64_t layerAt(const Place& place) const;
  Footprint footprintAt(const Place& place, unsigned level, bool isLinear) const;
  Channels filter(const Place& place, unsigned level, bool isLinear) const;
  std::optional<int64_t> inside(int64_t index, int64_t size, unsigned axis) const;
  Channels texelAt(Index index, unsigned level) const;
  Channels texelOnCube(const Index& index, unsigned level) const;
  Channels read(const Index& index, unsigned level) const;

  unsigned generation_;
  const Image& image_;
  ReadMemory read_;
  std::array<Edge, 3> edges_{};
  bool isInTexels_;
  bool truncates_;
  bool isSeamless_;
  bool magnifiesLinearly_;
  bool minifiesLinearly_;
  /// None is to filter as along x and y.
  Filter depthFilter_;
  Filter levelFilter_;
  int64_t leastLod_;
  int64_t mostLod_;
  int64_t lodBias_;
  Channels border_{};
};

}  // namespace vernier::amdsim
