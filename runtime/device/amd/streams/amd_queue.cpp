#include "runtime/device/amd/streams/amd_queue.h"

#include "runtime/device/amd/streams/dispatch.h"
#include "runtime/device/amd/streams/transfers.h"
#include "runtime/device/command_thread.h"
#include "runtime/device/stopwatch.h"

namespace vernier::device::amd {
namespace {

/// Commands that wait take memory, so a caller may be only so many ahead. That doubles whenever the stream stands still
/// for longer than the patience.
constexpr uint64_t kFirstMostLead = 65536;
constexpr std::chrono::milliseconds kPatience{500};

Work timestampWork(const Timestamp& stamp) {
  Work work = barrierWork();
  work.isAwaited = true;
  work.timing = stamp;
  return work;
}

/// Takes the time of a barrier for one end of a command.
class Edge final : public Stopwatch {
 public:
  using End = void (Stopwatch::*)(int64_t);

  Edge(std::shared_ptr<Stopwatch> whole, End end) : whole_(std::move(whole)), end_(end) {}
  void start(int64_t /*time*/) override {}
  void stop(int64_t time) override { std::invoke(end_, whole_, time); }

 private:
  std::shared_ptr<Stopwatch> whole_;
  End end_;
};

/// Owns a stream's sequence, and a thread for the commands that cannot be issued at once. One thread at a time may
/// submit.
class AmdQueue final : public Queue {
 public:
  explicit AmdQueue(Gpu& gpu) : gpu_(gpu) {}

  ~AmdQueue() override { sequence_->wait(submitted_); }

  Result<Point> submit(Command&& command) override {
    if (const auto* stopwatch = stopwatchOf(command); stopwatch != nullptr && *stopwatch) [[unlikely]]
      return submitTimed(std::move(command));
    return add(std::move(command));
  }

  void setPriority(int priority) override { sequence_->isUrgent = priority < kLeastPriority; }

  uint64_t depth() const override { return mostLead_; }

  /// A stream that stands still may be waiting for the caller.
  void waitForRoom(Timeline& timeline, uint64_t value) override {
    if (timeline.reached(value)) return;
    const uint64_t lead = mostLead_;
    const auto end = std::chrono::steady_clock::now() + kPatience;
    while (std::chrono::steady_clock::now() < end) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
      if (timeline.reached(value)) return;
    }
    mostLead_ = 2 * lead;
  }

 private:
  [[gnu::always_inline]] Result<Point> add(Command&& command) {
    if (gpu_.managed != nullptr && gpu_.managed->isDue()) TRY(prepareManagedMemory(command));
    const uint64_t number = submitted_ + 1;
    const auto tryDirectly = [&](const auto& each) { return this->tryToIssue(each, number); };
    const bool isIdle = thread_.isIdle();
    if (isIdle && isDropped(command)) {
      sequence_->mark(number);
    } else if (!isIdle || !TRY(std::visit(tryDirectly, command))) {
      TRY(thread_.add(std::move(command), number));
    }
    return Point{sequence_, ++submitted_};
  }

  /// A single dispatch has times of its own. Other work may have many steps, on the host too, so barriers enclose it.
  [[gnu::cold, gnu::noinline]] Result<Point> submitTimed(Command&& command) {
    if (const auto* launch = std::get_if<Launch>(&command)) {
      const std::string& reason = launch->kernel->whyGeneral;
      launch->stopwatch->path = {reason.empty() ? "lockstep path" : "general path", reason};
      if (dispatchCount(*launch) == 1) return add(std::move(command));
    }
    const std::shared_ptr<Stopwatch> stopwatch = std::move(*stopwatchOf(command));
    TRY(submit(Timestamp{nullptr, std::make_shared<Edge>(stopwatch, &Stopwatch::start)}));
    TRY(submit(std::move(command)));
    return submit(Timestamp{nullptr, std::make_shared<Edge>(stopwatch, &Stopwatch::stop)});
  }

  [[gnu::cold]] Status prepareManagedMemory(const Command& command) const {
    const bool isLaunch = std::holds_alternative<Launch>(command);
    if (isLaunch || std::holds_alternative<Copy>(command) || std::holds_alternative<Fill>(command))
      TRY(gpu_.managed->admit());
    return isLaunch && !gpu_.reports.faulted() ? gpu_.managed->gather(gpu_) : Status();
  }

  bool isDropped(const Command& command) const {
    return gpu_.reports.faulted() && !std::holds_alternative<HostCall>(command);
  }

  Result<bool> tryWork(Result<Work>&& work, uint64_t number) {
    return work.ok() ? sequence_->tryToIssue(*work, number) : work.error();
  }

  // Each of these marks the number if it succeeds, unless that is 0.
  [[gnu::flatten]] Result<bool> tryToIssue(const Launch& launch, uint64_t number) {
    if (dispatchCount(launch) != 1) return false;
    Work work;
    TRY(prepareDispatch(gpu_, launch, 0, work));
    return sequence_->tryToIssue(work, number);
  }

  Result<bool> tryToIssue(const Copy& copy, uint64_t number) {
    if (suitsKernel(gpu_, copy)) return tryWork(prepareDispatch(gpu_, copy), number);
    return suitsEngine(gpu_, copy) ? sequence_->tryToIssue(copy, number) : false;
  }

  Result<bool> tryToIssue(const Fill& fill, uint64_t number) {
    return suitsKernel(gpu_, fill) ? tryWork(prepareDispatch(gpu_, fill), number) : false;
  }

  Result<bool> tryToIssue(const Wait& wait, uint64_t number) {
    if (wait.point.timeline == sequence_ || wait.point.reached()) {
      // A wait for nothing is only there for its point, which is kept for later.
      sequence_->mark(number, !wait.point.timeline);
      return true;
    }
    const auto* other = dynamic_cast<const Sequence*>(wait.point.timeline.get());
    SignalRef dependency = other != nullptr ? other->signalFor(wait.point.value) : nullptr;
    return dependency ? tryWork(barrierWork(std::move(dependency)), number) : false;
  }

  Result<bool> tryToIssue(const Timestamp& stamp, uint64_t number) { return tryWork(timestampWork(stamp), number); }
  static Result<bool> tryToIssue(const HostCall& /*call*/, uint64_t /*number*/) { return false; }

  Status issue(const Launch& launch) {
    for (uint32_t part = 0; part < dispatchCount(launch); ++part) {
      Work work;
      TRY(prepareDispatch(gpu_, launch, part, work));
      TRY(sequence_->issue(std::move(work)));
    }
    return {};
  }

  Status issue(const auto& copyOrFill) { return transfer(*sequence_, copyOrFill); }

  Status issue(const Wait& wait) {
    if (TRY(tryToIssue(wait, 0))) return {};
    wait.point.wait();
    gpu_.platform.noteWrites();
    return {};
  }

  Status issue(const Timestamp& stamp) { return sequence_->issue(timestampWork(stamp)); }

  Status issue(const HostCall& call) {
    sequence_->drain();
    call.function();
    gpu_.platform.noteWrites();
    return {};
  }

  void serve(const Command& command) {
    if (isDropped(command)) return;
    const Status status = std::visit([this](const auto& each) { return this->issue(each); }, command);
    if (!status.ok()) gpu_.reports.setFault(status.error());
  }

  Gpu& gpu_;
  std::shared_ptr<Sequence> sequence_ = std::make_shared<Sequence>(gpu_);
  uint64_t submitted_ = 0;
  std::atomic<uint64_t> mostLead_ = kFirstMostLead;
  CommandThread thread_{[this](const Command& command) { serve(command); },
                        [this](uint64_t number) { sequence_->mark(number); }};
};

}  // namespace

std::unique_ptr<Queue> createQueue(Gpu& gpu) { return std::make_unique<AmdQueue>(gpu); }

}  // namespace vernier::device::amd
