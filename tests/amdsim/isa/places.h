// Where each lane of a memory instruction reads or writes.
#pragma once

#include "tests/amdsim/isa/operands.h"

namespace vernier::amdsim {

/// An instruction's prefix says how it forms addresses.
enum class Addressing : uint8_t { Flat, Global, Scratch, Buffer, Lds };

struct Place {
  enum class Space : uint8_t { Global, Lds, Private };

  Space space;
  /// In private memory, that of the lane's first word.
  U64 address;
  /// In private memory, where the lanes' words are interleaved.
  U32 offset;
};

/// `address` is the position of the vector address among the operands. Scalar parts are the last operands.
void findPlaces(Wave& wave, const Instruction& instruction, Addressing addressing, size_t address, I32 offset,
                Lanes<Place>& places);

/// Hardware reads past the end of LDS or of a wave's scratch in silence. Here that gives poison.
void load(Wave& wave, const Place& place, void* to, size_t bytes);
/// And a write there, which hardware drops or lets hit another wave, stops the run.
void store(Wave& wave, const Place& place, const void* from, size_t bytes);

}  // namespace vernier::amdsim
