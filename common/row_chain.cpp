#include "common/row_chain.h"

#include "common/arithmetic.h"

namespace vernier {

RowChain RowChain::of(unsigned generation, std::array<uint32_t, 3> size, bool isVolume, size_t texelBytes,
                      unsigned levels) {
  constexpr size_t kAlignment = 256;
  // The hardware makes room for sizes that are rounded up, though a level's own are rounded down.
  const auto halved = [&](unsigned axis, unsigned level) {
    return divideRoundingUp(size_t{size[axis]}, size_t{1} << level);
  };
  RowChain chain{std::vector<Level>(levels)};
  for (unsigned step = 0; step < levels; ++step) {
    // From gfx10 on, the smallest comes first.
    const unsigned level = generation >= 10 ? levels - 1 - step : step;
    const size_t rowBytes = halved(0, generation == 9 ? 0 : level) * texelBytes;
    const size_t sliceBytes = roundUp(rowBytes, kAlignment) * halved(1, level);
    chain.levels[level] = {chain.bytes, roundUp(rowBytes, generation == 12 ? kAlignment / 2 : kAlignment), sliceBytes};
    chain.bytes += generation != 0 ? sliceBytes : sliceBytes * halved(2, isVolume ? level : 0);
  }
  if (generation == 0) return chain;
  // Each slice has room for all levels, even in a volume.
  for (Level& level : chain.levels) level.slicePitch = chain.bytes;
  chain.bytes *= size[2];
  return chain;
}

}  // namespace vernier
