#include "runtime/observers/timeline/timed_work.h"

#include <unordered_map>

#include "runtime/core/contexts/context.h"
#include "runtime/core/streams/stream.h"
#include "runtime/device/symbols.h"

namespace vernier::observers {
namespace {

/// The text lives for good.
std::string_view nameOf(const device::Kernel& kernel) {
  using Names = std::unordered_map<std::string, std::string>;
  static auto& names = *new Names();
  static constinit device::SpinLock mutex;
  const std::lock_guard lock(mutex);
  const auto [entry, isNew] = names.try_emplace(kernel.name);
  if (isNew) entry->second = device::demangled(kernel.name);
  return entry->second;
}

std::string_view nameOf(const device::Copy& copy) {
  const auto isOnDevice = [](const device::Rows& rows) { return rows.hostAddress == nullptr && !rows.pageable; };
  if (isOnDevice(copy.from)) return isOnDevice(copy.to) ? "copy device to device" : "copy device to host";
  return isOnDevice(copy.to) ? "copy host to device" : "copy host to host";
}

Track trackOf(const core::Stream& stream) {
  const char* kind = stream.isLegacy() ? "default stream" : stream.isInternal() ? "internal stream" : "stream";
  return Recording::instance().trackOfStream(stream.id(), kind, stream.context().ordinal());
}

void addDimensions(Event& event, std::string_view key, const device::Dimensions& dimensions) {
  std::array<char, sizeof "[4294967295,4294967295,4294967295]"> text{'['};
  char* end = text.data();
  for (const uint32_t size : dimensions) {
    end = std::to_chars(end + 1, &text.back(), size).ptr;
    *end = ',';
  }
  *end = ']';
  event.json(key, {text.data(), end + 1});
}

/// Holds what the timeline shows of one command, until the device has run it.
class TimedWork final : public device::Stopwatch {
 public:
  TimedWork(const core::Submission& submission, Take take, const WorkSource& source, Track stream,
            std::shared_ptr<GraphRun> graph)
      : take_(take), source_(source), stream_(stream), graph_(std::move(graph)) {
    if (const auto* launch = std::get_if<device::Launch>(&submission.command)) {
      kind_ = Kind::Kernel;
      name_ = nameOf(*launch->kernel);
      grid_ = launch->grid;
      block_ = launch->block;
    } else if (const auto* copy = std::get_if<device::Copy>(&submission.command)) {
      kind_ = Kind::Copy;
      name_ = nameOf(*copy);
      bytes_ = copy->extent.bytes();
      const bool usesDevice = copy->to.hostAddress == nullptr || copy->from.hostAddress == nullptr;
      isStaged_ =
          (copy->to.pageable || copy->from.pageable) && usesDevice && !submission.stream.group().device().isHost();
    } else if (const auto* fill = std::get_if<device::Fill>(&submission.command)) {
      kind_ = Kind::Copy;
      name_ = "fill";
      bytes_ = fill->extent.bytes();
    }
  }

  /// The event is written now, so that a kernel which crashes or never ends is in the trace.
  void start(int64_t time) override {
    // A GPU's clock is translated, which may be off by a little.
    start_ = std::max(time, source_.time);
    if (!Recording::instance().isTracing()) return;
    constexpr std::array<std::string_view, 3> kCategories{"kernel", "copy", "host"};
    const std::string_view category = kCategories[static_cast<size_t>(kind_)];
    if (source_.callId == 0) {
      Event event(name_, category, stream_, start_);
      return begin(event);
    }
    static constinit std::atomic<uint64_t> lastArrow = 0;
    const uint64_t arrow = ++lastArrow;
    Event events("work", "flow", source_.thread, source_.time);
    events.number("id", arrow).then(Phase::FlowStart, "work", "flow", stream_, start_);
    events.number("id", arrow).json("bp", R"("e")").then(Phase::FlowEnd, name_, category, stream_, start_);
    begin(events);
  }

  void stop(int64_t time) override {
    if (start_ == 0) return;
    const int64_t end = std::max(time, start_);
    Recording::instance().end(slice_, end);
    Recording::instance().summarise(take_, [&](Summary& summary) {
      if (kind_ == Kind::Kernel) summary.addKernel(name_, path, end - start_);
      if (kind_ == Kind::Copy) summary.addCopy(name_, isStaged_, bytes_, end - start_);
    });
    if (graph_) std::exchange(graph_, nullptr)->include(start_, end);
  }

 private:
  enum class Kind : uint8_t { Kernel, Copy, HostFunction };

  void begin(Event& event) {
    event.arguments().number("call", source_.callId);
    if (kind_ == Kind::Copy) event.number("bytes", bytes_);
    if (kind_ == Kind::Kernel) {
      addDimensions(event, "grid", grid_);
      addDimensions(event, "block", block_);
      event.text("path", path.name);
      if (!path.reason.empty()) event.text("because", path.reason);
    }
    slice_ = Recording::instance().begin(take_, event, start_);
  }

  Take take_;
  Kind kind_ = Kind::HostFunction;
  bool isStaged_ = false;
  WorkSource source_;
  Track stream_;
  std::shared_ptr<GraphRun> graph_;
  std::string_view name_ = "host function";
  device::Dimensions grid_{};
  device::Dimensions block_{};
  uint64_t bytes_ = 0;
  int64_t start_ = 0;
  BegunSlice slice_;
};

}  // namespace

GraphRun::~GraphRun() {
  if (end_ == 0) return;
  Event event("graph", "graph", stream, start_);
  event.time("dur", end_ - start_).arguments().number("call", callId_);
  Recording::instance().write(take_, event.finish(Phase::Complete));
}

void GraphRun::include(int64_t start, int64_t end) {
  const std::lock_guard lock(mutex_);
  start_ = std::min(start_, start);
  end_ = std::max(end_, end);
}

void timeWork(const core::Submission& submission, Take take, const WorkSource& source,
              const std::shared_ptr<GraphRun>& graph) {
  if (submission.stopwatch == nullptr && !graph) return;
  const Track stream = trackOf(submission.stream);
  if (graph) graph->stream = stream;
  if (submission.stopwatch != nullptr)
    *submission.stopwatch = std::make_shared<TimedWork>(submission, take, source, stream, graph);
}

}  // namespace vernier::observers
