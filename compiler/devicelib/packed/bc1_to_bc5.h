// BC1 to BC5 are made of two kinds of half block: one of colours, and one of a single channel.
#pragma once

#include "compiler/devicelib/packed/block.h"

namespace vernier::packed {

/// Four bytes. Only in BC1 can a block have three colours and a transparent black.
inline uint32_t colourOf(uint64_t half, uint32_t texel, bool mayBeTransparent) {
  const uint32_t first = half & 0xffff;
  const uint32_t second = half >> 16 & 0xffff;
  const uint32_t index = half >> (32 + 2 * texel) & 3;
  const bool hasThree = mayBeTransparent && first <= second;
  if (hasThree && index == 3) return 0;
  const uint32_t sixths = index < 2 ? 6 * index : (hasThree ? 3 : 2 * index - 2);
  uint32_t colour = 0xff;
  for (uint32_t shift = 0; shift < 16;) {
    const uint32_t bits = shift == 5 ? 6 : 5;
    const auto channel = [&](uint32_t packed) { return widenToByte(packed >> shift & ((1U << bits) - 1), bits); };
    colour = colour << 8 | (channel(first) * (6 - sixths) + channel(second) * sixths + 3) / 6;
    shift += bits;
  }
  return colour;
}

/// A normalised channel of 16 bits, since the values between two endpoints are finer than a byte.
inline uint32_t channelOf(uint64_t half, uint32_t texel, bool isSigned) {
  const auto endpoint = [&](uint32_t shift) -> int32_t {
    return isSigned ? static_cast<int8_t>(half >> shift) : static_cast<int32_t>(half >> shift & 0xff);
  };
  const int32_t index = half >> (16 + 3 * texel) & 7;
  const int32_t steps = endpoint(0) > endpoint(8) ? 7 : 5;
  if (index > steps) return index == 6 ? (isSigned ? 0x8001 : 0) : (isSigned ? 0x7fff : 0xffff);
  const int32_t step = index < 2 ? steps * index : index - 1;
  // Both -128 and -127 stand for -1.
  const int32_t sum = __builtin_elementwise_max(endpoint(0), -127) * (steps - step) +
                      __builtin_elementwise_max(endpoint(8), -127) * step;
  const float scale = (isSigned ? 32767.0F / 127 : 257.0F) * (steps == 7 ? 1.0F / 7 : 1.0F / 5);
  return static_cast<int32_t>(sum * scale + (sum < 0 ? -0.5F : 0.5F)) & 0xffff;
}

}  // namespace vernier::packed
