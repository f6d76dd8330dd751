// Which lanes of a warp run next on the general path: those that are furthest behind, unless they wait for the others.
#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <functional>

#include "common/abi/kernel_abi.h"
#include "common/abi/waiting.h"

namespace vernier::device::host {

template <typename Body>
void forEachLane(uint32_t lanes, Body body) {
  for (; lanes != 0; lanes &= lanes - 1) body(static_cast<uint32_t>(std::countr_zero(lanes)));
}

/// How a turn of a warp, or of all warps of a block, has ended.
struct Waiting {
  /// For the turns so far and one more, after which its warp can or cannot go on.
  Waiting andThen(Waiting turn, bool canGoOn) const {
    return {inLoop || turn.inLoop, stalled && (turn.stalled || !canGoOn), holdsLanesBack || turn.holdsLanesBack};
  }

  /// In a loop that may wait.
  bool inLoop = false;
  /// Nothing else has happened for many rounds.
  bool stalled = false;
  /// A stalled warp has other lanes that could run, were it to part.
  bool holdsLanesBack = false;
};

/// What is to become of a block that waits in a loop.
enum class Verdict : uint8_t { GoOn, PartWarps, GiveUp };
using WhileWaiting = std::function<Verdict(Waiting)>;

enum class Outcome : uint8_t { Ended, Deadlocked };

/// What the warps of a block share in deciding to part.
struct PartingRules {
  /// A bit for each loop of the kernel, by its rank, that has been seen to wait for lanes of its own warp.
  std::atomic<uint64_t>* knownLoops = nullptr;
  /// Nothing else could end the wait.
  bool isLastResort = false;
};

/// Holds where each lane of one warp has stopped. Only its block's scheduler calls it.
class WarpOrder {
 public:
  void stop(uint32_t lane, uint64_t place) { places_[lane] = place; }
  /// The warp's turn is to end once this lane is the furthest behind.
  void pause(uint32_t lane) { pausing_ |= 1U << lane; }
  void wait(uint32_t lane, abi::Patience patience, uint32_t entered);

  /// The lanes to run together, of the `ready` ones. None if the turn has ended.
  uint32_t next(uint32_t ready, const PartingRules& rules);

  bool watchesLoop() const { return watch_.rounds != 0; }
  /// The last place at which lanes that run can be sure to be chosen again, while these others wait.
  uint32_t lastFreePlace(uint32_t others) const;

  /// How the last turn ended.
  Waiting waiting() const { return waiting_; }

 private:
  struct Loop {
    abi::Patience patience = abi::Patience::Work;
    uint32_t entered = 0;
  };

  uint32_t earliest(uint32_t lanes) const;
  uint32_t endRound(uint32_t lanes, uint32_t heldBack, const PartingRules& rules);
  void rememberPartedLoop(const PartingRules& rules) const;

  std::array<uint64_t, abi::kWarpSize> places_{};
  std::array<Loop, abi::kWarpSize> loops_;
  uint32_t pausing_ = 0;
  /// The lanes that have ended a round which is yet to be counted.
  uint32_t inLoop_ = 0;
  abi::LoopWatch<uint64_t> watch_;
  /// The bit of the loop for which lanes were last sent ahead.
  uint64_t partedLoop_ = 0;
  uint32_t partingsInTurn_ = 0;
  Waiting waiting_;
};

}  // namespace vernier::device::host
