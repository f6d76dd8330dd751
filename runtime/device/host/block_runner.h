// Runs blocks on the calling thread, by either path, and owns the memory that a running block needs.
#pragma once

#include "runtime/device/checks.h"
#include "runtime/device/host/fibers.h"
#include "runtime/device/host/gang_scheduler.h"
#include "runtime/device/host/gang_stack.h"
#include "runtime/device/host/host_module.h"
#include "runtime/device/host/reports.h"

namespace vernier::device::host {

/// A launch, with the choices that hold for all its blocks.
struct PreparedLaunch {
  const Launch& launch;
  const HostKernel& kernel;
  /// Null for fibers.
  const abi::HostVariant* variant;
  /// Whether the variant is one of the general path.
  bool isGeneral;
  const void* parameters;
  bool inLockstep;
};

/// Owns a running block's shared memory, frames and fibers. The pool lends it to one thread at a time.
class BlockRunner {
 public:
  explicit BlockRunner(Reports& reports);

  /// The launch must stay alive for the calls of `run` that follow.
  Status prepare(const PreparedLaunch& launch);

  /// Runs `count` blocks from the given one on, in the order of the axis that the lanes lie along. `whileWaiting` is
  /// called again and again while the threads of a block wait in a loop.
  void run(uint64_t first, uint64_t count, const WhileWaiting& whileWaiting);

 private:
  struct Context : abi::BlockContext {
    BlockRunner* runner;
  };

  static BlockRunner& of(const abi::BlockContext* context) { return *static_cast<const Context*>(context)->runner; }
  static abi::HostServices services();
  /// Code before kernel ABI 4 sets no place, and stops only where it has to wait.
  void assumePlace(uint64_t place);
  Verdict askWhileWaiting(Waiting waiting);
  bool gangKeepsWaiting();
  void fault(abi::Fault kind, uint32_t site = 0);
  Status prepareGangs();
  bool usesGangStack() const;
  void exitThread();
  /// Of joined blocks, the one in which the running gang starts.
  Dimensions runningBlock() const;
  void prepareChecks();
  std::string nameRunningBlock() const;
  /// How many blocks one call of the kernel's code may run.
  uint32_t mostJoinedBlocks() const;
  Outcome runBlock(const WhileWaiting& whileWaiting);
  void runBlocks(uint64_t first, uint64_t count);

  Reports& reports_;
  Context context_{};
  const PreparedLaunch* launch_ = nullptr;
  const WhileWaiting* whileWaiting_ = nullptr;
  uint32_t gangRounds_ = 0;
  Mapping shared_{Mapping::Place::Below2GiB};
  /// The gangs' frames, and then their stack.
  Mapping frames_;
  GangStack gangStack_;
  FiberScheduler fibers_;
  GangScheduler gangs_;
  /// Null unless the launch is checked.
  std::unique_ptr<BlockChecks> checks_;
};

}  // namespace vernier::device::host
