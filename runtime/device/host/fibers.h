// The general path: each thread of a block is a fiber, and runs until it has to wait for another.
#pragma once

#include <boost/context/detail/fcontext.hpp>
#include <functional>
#include <vector>

#include "common/host_abi.h"
#include "runtime/device/host/host_memory.h"

namespace vernier::device::host {

class FiberScheduler {
 public:
  enum class Outcome : uint8_t { Ended, Deadlocked };

  /// Makes room for blocks of this kernel. `recursionBytes` is the application's stack limit.
  Status prepare(const abi::HostKernel& kernel, uint32_t threads, size_t recursionBytes);

  /// Runs one block. Each time that all threads have had a turn and some are spinning, it asks `keepSpinning`.
  Outcome run(abi::BlockContext& context, const void* parameters, const std::function<bool()>& keepSpinning);

  // The rest is for the running thread to call.
  void barrier();
  uint32_t shuffle(uint32_t mask, uint32_t value, uint32_t sourceLane);
  uint32_t ballot(uint32_t mask, uint32_t vote);
  uint32_t activeMask(uint32_t site);
  void yield();
  /// Does not return, and unwinds nothing.
  void exitThread();

 private:
  // The fiber class above these two calls unwinds a fiber that is dropped, which kernels cannot bear.
  using Fiber = boost::context::detail::fcontext_t;
  using Transfer = boost::context::detail::transfer_t;

  enum class Operation : uint8_t { Shuffle, Ballot };

  struct Thread {
    std::array<uint32_t, 3> index{};
    /// Null until the thread has had to wait.
    Fiber fiber = nullptr;
    char* stack = nullptr;
    // The warp operation that it waits at. For __activemask, `value` is the call site.
    Operation operation = Operation::Shuffle;
    uint32_t mask = 0;
    uint32_t value = 0;
    uint32_t sourceLane = 0;
    uint32_t result = 0;
  };

  /// Sets of lanes. A living lane that is in none of the others is running.
  struct Warp {
    uint32_t living = 0;
    uint32_t ready = 0;
    uint32_t yielded = 0;
    uint32_t atBarrier = 0;
    uint32_t atOperation = 0;
    uint32_t atActiveMask = 0;
  };

  static void fiberMain(Transfer from);

  void reset(const std::array<uint32_t, 3>& blockSize);
  void makeCurrent(uint32_t thread);
  void resume(uint32_t thread);
  /// Returns when the running thread is ready again.
  void suspend();
  void retire();
  uint32_t meet(Operation operation, uint32_t mask, uint32_t value, uint32_t sourceLane);
  void completeOperation(uint32_t thread);
  void completeBarrier();
  bool completeActiveMasks(uint32_t warp);

  Warp& currentWarp() { return warps_[current_ / abi::kWarpSize]; }
  uint32_t currentLaneBit() const { return 1U << current_ % abi::kWarpSize; }

  abi::ThreadEntry* entry_ = nullptr;
  abi::BlockContext* context_ = nullptr;
  const void* parameters_ = nullptr;

  Mapping stacks_;
  size_t stackBytes_ = 0;
  size_t stackReserve_ = 0;
  size_t stacksInUse_ = 0;
  std::vector<char*> freeStacks_;

  std::vector<Thread> threads_;
  std::array<uint32_t, 3> blockSize_{};
  std::vector<Warp> warps_;
  uint32_t current_ = 0;
  uint32_t living_ = 0;
  uint32_t atBarrier_ = 0;
  Fiber scheduler_ = nullptr;
};

}  // namespace vernier::device::host
