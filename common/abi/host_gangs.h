// What the general path's SIMD code and the host device's scheduler agree on. Versioned by abi::kKernelAbiVersion.
#pragma once

#include <array>
#include <cstdint>

#include "common/abi/host_abi.h"
#include "common/abi/waiting.h"

namespace vernier::abi {

/// A loop that looks like work stops only once in so many rounds.
inline constexpr uint32_t kRoundsOfWorkPerStop = 16;

enum class StopKind : uint8_t { Step, Pause, Wait, Barrier, Shuffle, Ballot };

/// A value in a gang's frame.
struct FrameSlot {
  uint32_t offset;
  uint32_t bytes;
  /// 0 if all lanes have the one value. Otherwise the lanes' elements are packed, that of lane 0 first.
  uint32_t bitsPerLane;
};

struct GangStop {
  /// From 1 on. Of a warp's lanes, those at the lowest rank run first.
  uint32_t rank;
  /// For a wait, counted in stops.
  Patience patience;
  StopKind kind;
  uint32_t slotCount;
  /// All that lanes which stop here still need, besides their local variables.
  const FrameSlot* slots;
};

/// The start of a gang's frame.
struct GangState {
  /// The arguments of the stop, by lane. A warp operation finds its results in the first when it is resumed.
  std::array<std::array<uint32_t, kWarpSize>, 3> operands;
  /// Set by code that stops. If it is null when the code returns, the running lanes have ended.
  const GangStop* stop;
  /// The stop at which the running lanes are to go on. At 0 they start, and the code sets the two masks itself.
  uint32_t rank;
  uint32_t running;
  uint32_t living;
  /// Up to this rank no other lanes are waiting, so a stop that needs nothing else can be passed.
  uint32_t lastFreeRank;
  uint32_t roundsLeft;
};

/// Runs lanes of the gang whose first thread is at (x, y, z), in lockstep, until each has stopped or ended. Lanes that
/// stop while others have yet to run are handed to BlockContext::park.
using GangEntry = void(const BlockContext* context, const void* parameters, void* frame, uint32_t x, uint32_t y,
                       uint32_t z);

}  // namespace vernier::abi
