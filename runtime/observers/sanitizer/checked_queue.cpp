#include "runtime/observers/sanitizer/checked_queue.h"

#include <thread>

#include "common/sanitizer/kernel_filter.h"
#include "runtime/device/symbols.h"
#include "runtime/observers/sanitizer/findings.h"
#include "runtime/observers/sanitizer/tools.h"

namespace vernier::sanitizer {
namespace {

using device::Command;
using device::Point;

/// The inner queue gets this many for each.
constexpr uint64_t kCommandsForOne = 3;

std::atomic<uint64_t> unfinishedCommands = 0;
/// Of the host function that this thread is in, if any.
thread_local const Work* enclosingWork = nullptr;

bool followsOrder() { return options().tool == abi::CheckTool::Racecheck; }

bool passesFilters(const device::Kernel& kernel) {
  static std::atomic<uint64_t> launches = 0;
  const Options& chosen = options();
  if (!chosen.includedKernels.empty() || !chosen.excludedKernels.empty()) {
    const std::string name = device::demangled(kernel.name);
    if (!chosen.includedKernels.empty() && !matchesAny(chosen.includedKernels, kernel.name, name)) return false;
    if (matchesAny(chosen.excludedKernels, kernel.name, name)) return false;
  }
  const uint64_t earlier = launches++;
  return earlier >= chosen.skippedLaunches &&
         (chosen.checkedLaunches == 0 || earlier - chosen.skippedLaunches < chosen.checkedLaunches);
}

/// Notes what the application learns from it. Any thread may call it.
class CheckedTimeline final : public device::Timeline {
 public:
  bool reached(uint64_t value) const override {
    return followsOrder() ? order.isKnown(value) : innerPoint(value).reached();
  }
  bool poll(uint64_t value) override {
    if (!innerPoint(value).reached()) return false;
    if (followsOrder()) order.makeKnown(value);
    return true;
  }
  void wait(uint64_t value) override {
    innerPoint(value).wait();
    poll(value);
  }
  Point innerPoint(uint64_t value) const { return {inner, value * kCommandsForOne}; }

  /// Set before any point is given out.
  std::shared_ptr<device::Timeline> inner;
  QueueOrder order;
};

/// One command on its way through the queue. The host calls around it own it.
class CheckedCommand final : public device::LaunchChecks {
 public:
  CheckedCommand(std::shared_ptr<CheckedTimeline> timeline, uint64_t index, device::Device& device, uint64_t stream)
      : timeline_(std::move(timeline)), index_(index), device_(device) {
    work_->stream = stream;
    if (enclosingWork == nullptr) return;
    work_->isNested = true;
    work_->moment = enclosingWork->moment;
    work_->stream = enclosingWork->stream;
  }

  /// On the thread that submits. It changes the command as the inner queue needs it.
  void prepare(Command& command) {
    work_->regionsAtSubmission = enclosingWork != nullptr ? enclosingWork->regionsAtSubmission : regions().snapshot();
    std::visit([this](auto& each) { this->note(each); }, command);
  }

  void begin() {
    if (followsOrder()) {
      const Moment own = timeline_->order.begin(index_, known_);
      if (!work_->isNested) work_->moment = own;
      if (work_->kernel || transfer_) remember(work_);
      if (isHostCall_) timeline_->order.enterHost();
    }
    if (transfer_ && !device_.fault()) checkTransfer(*work_, *transfer_);
  }

  void end() {
    if (followsOrder()) {
      if (awaited_) timeline_->order.comeAfter(awaited_->order, awaitedIndex_);
      if (isHostCall_) timeline_->order.leaveHost();
      if (work_->pollsHost) timeline_->order.comeAfterHost();
      timeline_->order.end();
    }
    if (std::optional<Error> error = work_->finish()) device_.setFault(std::move(*error));
    sendRepeats();
    --unfinishedCommands;
  }

  std::unique_ptr<device::BlockChecks> checksFor(const device::CheckedRunner& runner) override {
    return checkerFor(*work_, runner);
  }

 private:
  void note(device::Launch& launch) {
    launch.checks = this;
    work_->kernel = launch.kernel;
    work_->grid = launch.grid;
    work_->block = launch.block;
    work_->isReported = passesFilters(*launch.kernel);
  }
  void note(const device::Copy& copy) { noteTransfer({copy.to, copy.from, copy.extent}); }
  void note(const device::Fill& fill) { noteTransfer({fill.to, std::nullopt, fill.extent}); }
  void note(const device::Timestamp& /*timestamp*/) {}

  void note(device::Wait& wait) {
    awaited_ = std::dynamic_pointer_cast<CheckedTimeline>(wait.point.timeline);
    awaitedIndex_ = wait.point.value;
    // Another process or API may have waited for anything.
    isHostCall_ = !awaited_ && wait.point.timeline;
    // A queue's wait tells the application nothing.
    if (awaited_) wait.point = awaited_->innerPoint(awaitedIndex_);
  }

  void note(device::HostCall& call) {
    isHostCall_ = true;
    call.function = [work = work_, function = std::move(call.function)] {
      enclosingWork = work.get();
      function();
      enclosingWork = nullptr;
    };
  }

  void noteTransfer(const Transfer& transfer) {
    if (!checksTransfers()) return;
    transfer_ = transfer;
    if (!work_->isNested) work_->call = core::Provenance::ofThisCall();
  }

  std::shared_ptr<CheckedTimeline> timeline_;
  uint64_t index_;
  device::Device& device_;
  Clock known_ = knownToHost();
  std::shared_ptr<Work> work_ = std::make_shared<Work>();
  std::optional<Transfer> transfer_;
  std::shared_ptr<CheckedTimeline> awaited_;
  uint64_t awaitedIndex_ = 0;
  bool isHostCall_ = false;
};

class CheckedQueue final : public device::Queue {
 public:
  CheckedQueue(std::unique_ptr<device::Queue> inner, device::Device& device, uint64_t stream)
      : inner_(std::move(inner)), device_(device), stream_(stream) {}

  Result<Point> submit(Command&& command) override {
    const auto checked = std::make_shared<CheckedCommand>(timeline_, submitted_ + 1, device_, stream_);
    checked->prepare(command);
    // Only a queue's first command can fail, when there is no thread for it.
    const Point first = TRY(inner_->submit(device::HostCall{[checked] { checked->begin(); }}));
    if (submitted_ == 0) timeline_->inner = first.timeline;
    ++unfinishedCommands;
    TRY(inner_->submit(std::move(command)));
    TRY(inner_->submit(device::HostCall{[checked] { checked->end(); }}));
    return Point{timeline_, ++submitted_};
  }

  void setPriority(int priority) override { inner_->setPriority(priority); }
  uint64_t depth() const override { return inner_->depth() / kCommandsForOne; }
  void waitForRoom(device::Timeline& /*timeline*/, uint64_t value) override { timeline_->innerPoint(value).wait(); }

 private:
  std::shared_ptr<CheckedTimeline> timeline_ = std::make_shared<CheckedTimeline>();
  std::unique_ptr<device::Queue> inner_;
  device::Device& device_;
  uint64_t stream_;
  uint64_t submitted_ = 0;
};

}  // namespace

std::unique_ptr<device::Queue> checkedQueue(std::unique_ptr<device::Queue> queue, device::Device& device,
                                            uint64_t stream) {
  return std::make_unique<CheckedQueue>(std::move(queue), device, stream);
}

void awaitCheckedWork() {
  using namespace std::chrono_literals;
  constexpr int kMostIdleMilliseconds = 5000;
  // The program may end from a callback, which would wait for itself.
  if (enclosingWork != nullptr) return;
  uint64_t left = unfinishedCommands;
  for (int idle = 0; left != 0 && idle < kMostIdleMilliseconds; ++idle) {
    std::this_thread::sleep_for(1ms);
    if (std::exchange(left, unfinishedCommands) != unfinishedCommands) idle = 0;
  }
}

}  // namespace vernier::sanitizer
