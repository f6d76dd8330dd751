// BC6H. Each of its 14 modes scatters the bits of two or four endpoints over the start of a block in its own way.
#pragma once

#include "compiler/devicelib/packed/block.h"

namespace vernier::packed {

struct HalfMode {
  /// Some consecutive bits of a block, which belong to one channel of one endpoint.
  struct Run {
    uint8_t first;
    uint8_t count;
    /// Its place in a word that has 16 bits for each endpoint.
    uint8_t shift;
  };

  /// `fields` lists the bits that follow the mode's: "g2:4" is bit 4 of the third endpoint's green, and "r0:0-9" is
  /// bits 0 to 9 of the first one's red, in that order.
  consteval HalfMode(uint32_t modeBits, const char* fields) {
    const auto number = [&] {
      uint8_t value = 0;
      while (*fields >= '0' && *fields <= '9') value = 10 * value + (*fields++ - '0');
      return value;
    };
    uint8_t position = modeBits;
    for (; *fields != '\0'; fields += *fields == ' ' ? 1 : 0) {
      const int channel = *fields == 'r' ? 0 : (*fields == 'g' ? 1 : 2);
      const int endpoint = fields[1] - '0';
      fields += 3;
      const uint8_t from = number();
      const bool isRange = *fields == '-';
      fields += isRange ? 1 : 0;
      const uint8_t count = isRange ? number() - from + 1 : 1;
      runs[channel][runCount[channel]++] = {position, count, static_cast<uint8_t>(16 * endpoint + from)};
      position += count;
      if (endpoint == 0 && channel == 0) baseBits += count;
      if (endpoint == 1) otherBits[channel] += count;
      if (endpoint == 3) subsets = 2;
    }
  }

  uint8_t subsets = 1;
  /// Where the other endpoints have fewer bits than the first, they are differences from it.
  uint8_t baseBits = 0;
  uint8_t otherBits[3]{};
  uint8_t runCount[3]{};
  Run runs[3][12]{};
};

/// Modes 0 and 1 are told by two bits. Then come the five-bit modes that end in binary 10, and those that end in 11.
inline constexpr HalfMode kHalfModes[14] = {
    {2,
     "g2:4 b2:4 b3:4 r0:0-9 g0:0-9 b0:0-9 r1:0-4 g3:4 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-4 b3:1 b2:0-3 r2:0-4 b3:2 r3:0-4 "
     "b3:3"},
    {2,
     "g2:5 g3:4-5 r0:0-6 b3:0-1 b2:4 g0:0-6 b2:5 b3:2 g2:4 b0:0-6 b3:3 b3:5 b3:4 r1:0-5 g2:0-3 g1:0-5 g3:0-3 b1:0-5 "
     "b2:0-3 r2:0-5 r3:0-5"},
    {5,
     "r0:0-9 g0:0-9 b0:0-9 r1:0-4 r0:10 g2:0-3 g1:0-3 g0:10 b3:0 g3:0-3 b1:0-3 b0:10 b3:1 b2:0-3 r2:0-4 b3:2 r3:0-4 "
     "b3:3"},
    {5,
     "r0:0-9 g0:0-9 b0:0-9 r1:0-3 r0:10 g3:4 g2:0-3 g1:0-4 g0:10 g3:0-3 b1:0-3 b0:10 b3:1 b2:0-3 r2:0-3 b3:0 b3:2 "
     "r3:0-3 g2:4 b3:3"},
    {5,
     "r0:0-9 g0:0-9 b0:0-9 r1:0-3 r0:10 b2:4 g2:0-3 g1:0-3 g0:10 b3:0 g3:0-3 b1:0-4 b0:10 b2:0-3 r2:0-3 b3:1-2 r3:0-3 "
     "b3:4 b3:3"},
    {5,
     "r0:0-8 b2:4 g0:0-8 g2:4 b0:0-8 b3:4 r1:0-4 g3:4 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-4 b3:1 b2:0-3 r2:0-4 b3:2 r3:0-4 "
     "b3:3"},
    {5,
     "r0:0-7 g3:4 b2:4 g0:0-7 b3:2 g2:4 b0:0-7 b3:3-4 r1:0-5 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-4 b3:1 b2:0-3 r2:0-5 "
     "r3:0-5"},
    {5,
     "r0:0-7 b3:0 b2:4 g0:0-7 g2:5 g2:4 b0:0-7 g3:5 b3:4 r1:0-4 g3:4 g2:0-3 g1:0-5 g3:0-3 b1:0-4 b3:1 b2:0-3 r2:0-4 "
     "b3:2 r3:0-4 b3:3"},
    {5,
     "r0:0-7 b3:1 b2:4 g0:0-7 b2:5 g2:4 b0:0-7 b3:5 b3:4 r1:0-4 g3:4 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-5 b2:0-3 r2:0-4 "
     "b3:2 r3:0-4 b3:3"},
    {5,
     "r0:0-5 g3:4 b3:0-1 b2:4 g0:0-5 g2:5 b2:5 b3:2 g2:4 b0:0-5 g3:5 b3:3 b3:5 b3:4 r1:0-5 g2:0-3 g1:0-5 g3:0-3 b1:0-5 "
     "b2:0-3 r2:0-5 r3:0-5"},
    {5, "r0:0-9 g0:0-9 b0:0-9 r1:0-9 g1:0-9 b1:0-9"},
    {5, "r0:0-9 g0:0-9 b0:0-9 r1:0-8 r0:10 g1:0-8 g0:10 b1:0-8 b0:10"},
    {5, "r0:0-9 g0:0-9 b0:0-9 r1:0-7 r0:11 r0:10 g1:0-7 g0:11 g0:10 b1:0-7 b0:11 b0:10"},
    {5,
     "r0:0-9 g0:0-9 b0:0-9 r1:0-3 r0:15 r0:14 r0:13 r0:12 r0:11 r0:10 g1:0-3 g0:15 g0:14 g0:13 g0:12 g0:11 g0:10 "
     "b1:0-3 b0:15 b0:14 b0:13 b0:12 b0:11 b0:10"}};

inline int32_t signExtended(uint32_t value, uint32_t bits) {
  return static_cast<int32_t>(value << (32 - bits)) >> (32 - bits);
}

/// Spreads an endpoint of that many bits over 16.
inline int32_t spread(uint32_t endpoint, uint32_t bits, bool isSigned) {
  const int32_t value = isSigned ? signExtended(endpoint, bits) : static_cast<int32_t>(endpoint & ((1U << bits) - 1));
  if (bits == 16 || value == 0) return value;
  const int32_t magnitude = __builtin_abs(value);
  const int32_t largest = isSigned ? 0x7fff : 0xffff;
  const int32_t wide = magnitude >= largest >> (16 - bits) ? largest : (2 * magnitude + 1) << (15 - bits);
  return value < 0 ? -wide : wide;
}

/// Four halves, of which the last is 1.
inline uint64_t bc6hTexel(const Block& block, uint32_t texel, bool isSigned) {
  uint64_t colour = uint64_t{0x3c00} << 48;
  const uint32_t code = block.bits(0, 5);
  const uint32_t number = code % 4 < 2 ? code % 4 : (code % 4 == 2 ? 2 : 10) + code / 4;
  if (number >= 14) return colour;
  const HalfMode& mode = kHalfModes[number];
  const Place place(texel, mode.subsets, block.bits(77, 5));
  const uint32_t weight = place.weight(block, mode.subsets == 2 ? 82 : 65, mode.subsets == 2 ? 3 : 4);
  for (uint32_t channel = 0; channel < 3; ++channel) {
    uint64_t endpoints = 0;
    for (uint32_t index = 0; index < mode.runCount[channel]; ++index) {
      const HalfMode::Run& run = mode.runs[channel][index];
      endpoints |= uint64_t{block.bits(run.first, run.count)} << run.shift;
    }
    const auto endpoint = [&](uint32_t which) {
      const auto stored = static_cast<uint32_t>(endpoints >> 16 * which);
      const uint32_t bits = mode.otherBits[channel];
      const bool isDifference = which != 0 && bits < mode.baseBits;
      return spread(isDifference ? static_cast<uint32_t>(endpoints) + signExtended(stored, bits) : stored,
                    mode.baseBits, isSigned);
    };
    const int32_t value = blend(endpoint(2 * place.subset), endpoint(2 * place.subset + 1), weight);
    // Scaled to end at the largest finite half.
    const uint32_t half = (value < 0 ? 0x8000 : 0) | __builtin_abs(value) * 31 >> (isSigned ? 5 : 6);
    colour |= uint64_t{half} << 16 * channel;
  }
  return colour;
}

}  // namespace vernier::packed
