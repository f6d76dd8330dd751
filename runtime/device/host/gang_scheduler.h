// The general path on SIMD lanes. The gangs of a block take turns, and within its turn a gang's lanes run in groups, in
// the order that fibers would. While all lanes of a gang stay together, a turn is one call.
#pragma once

#include <vector>

#include "runtime/device/host/parked_lanes.h"
#include "runtime/device/host/warp_exchange.h"
#include "runtime/device/host/warp_order.h"

namespace vernier::device::host {

/// Owns the state of one block's gangs. Only the thread that runs the block may call it.
class GangScheduler {
 public:
  /// Makes room for blocks of so many gangs, each with one of the `frames`. `knownLoops` is as in PartingRules.
  void prepare(const abi::HostVariant& variant, size_t gangs, char* frames, std::atomic<uint64_t>& knownLoops);

  /// Runs one block. Each time that all gangs have had a turn and some are in a loop, it asks `whileWaiting`.
  Outcome run(abi::BlockContext& context, const void* parameters, const WhileWaiting& whileWaiting);

  /// For the running gang to call, as BlockContext::park.
  void park(uint32_t lanes);

 private:
  /// What only a gang whose lanes part has a use for.
  struct Parts {
    WarpOrder order{};
    WarpExchange exchange;
    ParkedLanes parked;
    /// The lanes that have stopped, and whose values are still in the frame alone.
    uint32_t inFrame = 0;
    bool isUsed = false;
  };

  struct Gang {
    abi::GangState* state = nullptr;
    std::array<uint32_t, 3> position{};
    uint32_t ready = 0;
    uint32_t atBarrier = 0;
    /// Whether all living lanes are at one stop, with their values in the frame, and in no loop that is watched.
    bool isWhole = true;
    Parts* parts = nullptr;
  };

  /// How the turns of a round have ended.
  struct Round {
    Waiting waiting{.stalled = true};
    bool hasReady = false;
    bool hasBarrier = false;
    bool hasOperation = false;
  };

  size_t startGangs();
  void takeTurn(Gang& gang);
  void enter(Gang& gang, uint32_t rank, uint32_t lastFreeRank);
  bool endsTurnWhole(Gang& gang);
  void runInParts(Gang& gang);
  uint32_t bringBack(Gang& gang, uint32_t lanes);
  void settle(Gang& gang);
  void noteStop(Gang& gang, uint32_t lanes);

  const abi::HostVariant* variant_ = nullptr;
  abi::GangEntry* entry_ = nullptr;
  abi::BlockContext* context_ = nullptr;
  const void* parameters_ = nullptr;
  PartingRules rules_;

  std::vector<Gang> gangs_;
  std::vector<Parts> parts_;
  Gang* current_ = nullptr;
  Round round_;
};

}  // namespace vernier::device::host
