#include "tests/amdsim/isa/places.h"

#include "common/arithmetic.h"

namespace vernier::amdsim {
namespace {

using Space = Place::Space;

/// Null if it lies outside. The bytes must not cross a word of private memory.
char* localBytes(const Wave& wave, const Place& place, size_t skipped, size_t bytes) {
  const bool inLds = place.space == Space::Lds;
  const U32 offset = place.offset + skipped;
  const U64 at = inLds ? place.address + skipped
                       : place.address - wave.scratchAddress + U64{offset & ~3U} * wave.lanes + offset % 4;
  const std::span<char> memory = inLds ? wave.lds : wave.scratch;
  return fitsWithin(at, bytes, memory.size()) ? &memory[at] : nullptr;
}

/// Calls `visit` with each word or part of one, and how far into the access it is.
template <typename Visit>
void forLocalWords(const Wave& wave, const Place& place, size_t bytes, Visit visit) {
  for (size_t done = 0, part = 0; done < bytes; done += part) {
    part = std::min<size_t>(bytes - done, 4 - (place.offset + done) % 4);
    visit(localBytes(wave, place, done, part), done, part);
  }
}

}  // namespace

void findPlaces(Wave& wave, const Instruction& instruction, Addressing addressing, size_t address, I32 offset,
                Lanes<Place>& places) {
  const std::vector<Operand>& operands = instruction.operands;
  const bool wide = addressing == Addressing::Flat ||
                    (addressing == Addressing::Global && operands.back().kind == Operand::Kind::Absent);
  Lanes<U64> parts;
  readLanes(wave, operands[address], wide ? kTypeOf<U64> : kTypeOf<U32>, parts);

  U64 base = addressing == Addressing::Global ? scalarSource<U64>(wave, operands.back()) : 0;
  U64 scratchBase = wave.pair(kFlatScratch);
  if (addressing == Addressing::Scratch) base = scalarSource<U32>(wave, operands.back());
  if (addressing == Addressing::Buffer) {
    const unsigned descriptor = operands[2].index;
    constexpr unsigned kAddsLaneBit = 23;
    if ((wave.scalars[descriptor + 3] >> kAddsLaneBit & 1) == 0) throw Violation{"only scratch buffers are simulated"};
    scratchBase = (wave.pair(descriptor) & ((U64{1} << 48) - 1)) + scalarSource<U32>(wave, operands.back());
  }

  wave.forActiveLanes([&](unsigned lane) {
    const U64 sum = base + parts[lane] + offset;
    // The aperture is chosen before the offset is added.
    const U64 aperture = addressing == Addressing::Flat ? parts[lane] >> 32 << 32 : 0;
    if (addressing == Addressing::Lds || aperture == kLdsAperture) {
      places[lane] = {Space::Lds, static_cast<U32>(sum), 0};
    } else if (addressing == Addressing::Scratch || addressing == Addressing::Buffer || aperture == kScratchAperture) {
      places[lane] = {Space::Private, scratchBase + 4 * lane, static_cast<U32>(sum)};
    } else {
      places[lane] = {Space::Global, sum, 0};
    }
  });
}

void load(Wave& wave, const Place& place, void* to, size_t bytes) {
  if (place.space == Space::Global) return wave.memory->load(place.address, to, bytes);
  forLocalWords(wave, place, bytes, [&](const void* word, size_t done, size_t part) {
    std::memcpy(static_cast<char*>(to) + done, word != nullptr ? word : &kPoison, part);
  });
}

void store(Wave& wave, const Place& place, const void* from, size_t bytes) {
  if (place.space == Space::Global) return wave.memory->store(place.address, from, bytes);
  forLocalWords(wave, place, bytes, [&](void* word, size_t done, size_t part) {
    if (word == nullptr)
      throw Violation{place.space == Space::Lds ? "a write past the group's LDS" : "a write past the wave's scratch"};
    std::memcpy(word, static_cast<const char*>(from) + done, part);
  });
}

}  // namespace vernier::amdsim
