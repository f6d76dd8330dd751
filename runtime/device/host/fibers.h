// The scalar form of the general path: each thread of a block is a fiber. Warps take turns, and within its turn a
// warp's lanes run in groups, each lane from one stop to the next.
#pragma once

#include <vector>

#include "common/abi/host_abi.h"
#include "runtime/device/host/fiber_switch.h"
#include "runtime/device/host/host_memory.h"
#include "runtime/device/host/warp_exchange.h"
#include "runtime/device/host/warp_order.h"

namespace vernier::device::host {

/// Owns the stacks and the state of one block's threads. Only the thread that runs the block may call it.
class FiberScheduler {
 public:
  /// Makes room for blocks of this kernel. `recursionBytes` is the application's stack limit, and `knownLoops` as in
  /// PartingRules.
  Status prepare(const abi::HostKernel& kernel, uint32_t threads, size_t recursionBytes,
                 std::atomic<uint64_t>& knownLoops);

  /// Runs one block. Each time that all warps have had a turn and some are in a loop, it asks `whileWaiting`.
  Outcome run(abi::BlockContext& context, const void* parameters, const WhileWaiting& whileWaiting);

  // The rest is for the running thread to call, at the place that the context holds.
  void barrier();
  uint32_t shuffle(uint32_t mask, uint32_t value, uint32_t sourceLane);
  uint32_t ballot(uint32_t mask, uint32_t vote);
  uint32_t activeMask();
  void step();
  void pause();
  void wait(abi::Patience patience, uint32_t entered);
  /// Does not return, and unwinds nothing.
  void exitThread();

 private:
  struct Thread {
    std::array<uint32_t, 3> index{};
    /// Null until the thread has had to wait.
    Fiber fiber = nullptr;
    char* stack = nullptr;
  };

  /// Sets of lanes. A living lane that is in none of the others, nor at a warp operation, is in the group that runs.
  struct Warp {
    uint32_t living = 0;
    uint32_t ready = 0;
    uint32_t atBarrier = 0;
    WarpOrder order{};
  };

  static void fiberMain(void* scheduler);

  void reset(const std::array<uint32_t, 3>& blockSize);
  /// Makes the next thread current. False if none is to run.
  bool advance();
  bool chooseGroup();
  void beginRound();
  bool endRound();
  void giveStack(Thread& thread);
  /// Goes on in the current thread, and keeps the running fiber in `self`.
  uint32_t resume(Fiber& self);
  /// Drops the running fiber, for the current thread or for the caller of `run`.
  void leaveForThread() { resume(dropped_); }
  uint32_t leaveForCaller() { return switchFiber(this, &dropped_, caller_, 0); }
  void notePlace();
  void stopIn(uint32_t Warp::* set);
  /// Returns when it is the running thread's turn again, with the result of its warp operation.
  uint32_t suspend();
  void retire();
  uint32_t joinOperation(const WarpExchange::Request& request);
  void completeBarrier();

  uint32_t currentLane() const { return context_->laneIndex; }
  uint32_t currentResult() const { return exchange_->results()[currentLane()]; }

  abi::ThreadEntry* entry_ = nullptr;
  abi::BlockContext* context_ = nullptr;
  const void* parameters_ = nullptr;
  const WhileWaiting* whileWaiting_ = nullptr;
  PartingRules rules_;

  Mapping stacks_;
  size_t stackBytes_ = 0;
  size_t stackReserve_ = 0;
  size_t stacksInUse_ = 0;
  std::vector<char*> freeStacks_;

  std::vector<Thread> threads_;
  std::array<uint32_t, 3> blockSize_{};
  std::vector<Warp> warps_;
  std::array<WarpExchange, abi::kMaxBlockThreads / abi::kWarpSize> exchanges_;
  uint32_t living_ = 0;
  uint32_t atBarrier_ = 0;

  /// The warp whose turn it is, the group of its lanes that runs, and those of them that have yet to.
  uint32_t turn_ = 0;
  uint32_t group_ = 0;
  uint32_t restOfGroup_ = 0;
  /// That warp, its operations, its first thread, and the thread that runs.
  Warp* warp_ = nullptr;
  WarpExchange* exchange_ = nullptr;
  Thread* lanes_ = nullptr;
  Thread* current_ = nullptr;
  /// How the turns of this round have ended.
  Waiting round_;
  Outcome outcome_ = Outcome::Ended;

  Fiber caller_ = nullptr;
  Fiber dropped_ = nullptr;
};

}  // namespace vernier::device::host
