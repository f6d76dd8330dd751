#include "runtime/observers/timeline/timeline.h"

#include <cstdlib>

#include "runtime/core/memory/usage.h"
#include "runtime/core/runtime.h"
#include "runtime/device/compile_hook.h"
#include "runtime/observers/timeline/timed_work.h"

namespace vernier::observers {
namespace {

using device::hostTime;

struct OpenCall {
  WorkSource source;
  BegunSlice slice;
  /// Only for a call that launches a graph. It is not a member, since calls may outlast the thread's destructors.
  std::shared_ptr<GraphRun>* graph;
};

/// A thread is in several calls when one runs a function of the program's, such as a user object's destructor.
struct OpenCalls {
  OpenCall* innermost() { return depth != 0 && depth <= calls.size() ? &calls[depth - 1] : nullptr; }

  std::array<OpenCall, 4> calls;
  size_t depth;
};

constinit thread_local OpenCalls openCalls{};

/// Writes a counter if memory has come or gone since the last.
void recordMemory(Take take, Track thread, int64_t time) {
  constexpr std::array<std::string_view, core::bytesInUse.size()> kNames{"device", "arrays", "managed", "pinned"};
  static constinit std::array<std::atomic<int64_t>, kNames.size()> written{};
  static constinit std::atomic<Take> writtenIn = 0;
  if (writtenIn == take && std::ranges::equal(written, core::bytesInUse)) return;
  writtenIn = take;
  Event event("memory in use", "memory", thread, time);
  event.arguments();
  for (size_t use = 0; use < kNames.size(); ++use)
    event.number(kNames[use], written[use] = core::bytesInUse[use].load());
  Recording::instance().write(take, event.finish(Phase::Counter));
}

void recordCompile(const device::Compile& compile) {
  Recording& recording = Recording::instance();
  const Take take = recording.take();
  if (take == 0) return;
  const int64_t duration = hostTime() - compile.start;
  const std::string name = formatted("{} {}", compile.isFromCache ? "find compiled" : "compile", compile.subject);
  Event event(name, "compile", recording.trackOfThisThread(), compile.start);
  event.time("dur", duration).arguments().text("source", compile.source).text("target", compile.target);
  recording.write(take, event.finish(Phase::Complete));
  if (!compile.isFromCache) recording.summarise(take, [&](Summary& summary) { summary.addCompile(duration); });
}

void recordExchange(const core::Exchange& exchange) {
  constexpr std::array<std::string_view, 3> kNames{"map", "unmap", "refresh"};
  constexpr std::array<std::string_view, 3> kObjects{"buffer", "image", "frame"};
  Recording& recording = Recording::instance();
  const Take take = recording.take();
  if (take == 0) return;
  const int64_t duration = hostTime() - exchange.start;
  const interop::SharedObject& object = exchange.object;
  Event event(kNames[static_cast<size_t>(exchange.kind)], "interop", recording.trackOfThisThread(), exchange.start);
  event.time("dur", duration).arguments().text("object", kObjects[static_cast<size_t>(object.kind())]);
  event.text("route", kInteropRouteNames[static_cast<size_t>(object.route)]).text("reason", object.reason);
  recording.write(take, event.number("bytes", exchange.copiedBytes).finish(Phase::Complete));
  recording.summarise(take, [&](Summary& summary) { summary.addExchange(exchange, duration); });
}

/// A GPU tells its times only when it is asked whether work has finished. This waits for nothing.
void collectFinishedWork() {
  core::Runtime& runtime = core::Runtime::instance();
  if (!runtime.started()) return;
  for (core::Context* context : runtime.allContexts()) context->noticeFinishedWork();
}

class Timeline final : public Observer {
 public:
  void onEntry(const Call& call) override {
    ++openCalls.depth;
    OpenCall* open = openCalls.innermost();
    if (open == nullptr) return;
    Recording& recording = Recording::instance();
    const Take take = recording.take();
    *open = {};
    if (take == 0 || !recording.isTracing()) return;
    std::string_view name = call.info.name;
    // As in __cudaLaunchKernel, which is what <<<>>> becomes.
    if (name.starts_with("__")) name.remove_prefix(2);
    open->source = {call.id, recording.trackOfThisThread(), hostTime()};
    Event event(name, "api", open->source.thread, open->source.time);
    open->slice = recording.begin(take, event.arguments().number("call", call.id), open->source.time);
    if (name == "cudaGraphLaunch" || name == "cuGraphLaunch")
      open->graph = new std::shared_ptr(std::make_shared<GraphRun>(take, call.id));
  }

  void onSubmission(const core::Submission& submission) override {
    // After the devices have started, so that it runs before they are gone.
    [[maybe_unused]] static const int kRegistered = std::atexit(collectFinishedWork);
    const Take take = Recording::instance().take();
    if (take == 0) return;
    const OpenCall* open = openCalls.innermost();
    const bool isInGraph = open != nullptr && open->graph != nullptr;
    timeWork(submission, take, open != nullptr && open->slice.take == take ? open->source : WorkSource(),
             isInGraph ? *open->graph : nullptr);
  }

  void onExit(const Call& call, const Status& status) override {
    // The recording may have started in the middle of this call.
    if (openCalls.depth == 0) return;
    if (const OpenCall* open = openCalls.innermost(); open != nullptr) close(*open, status);
    --openCalls.depth;
    const std::string_view name = call.info.name;
    if (name.ends_with("ProfilerStart") && status.ok()) Recording::instance().resume();
    if (name.ends_with("ProfilerStop") && status.ok()) Recording::instance().pause();
  }

 private:
  static void close(const OpenCall& open, const Status& status) {
    delete open.graph;
    if (open.slice.take == 0) return;
    const int64_t now = hostTime();
    Recording::instance().end(open.slice, now);
    recordMemory(open.slice.take, open.source.thread, now);
    if (status.ok() || status.error().code == cudaErrorNotReady) return;
    Event event("error", "error", open.source.thread, now);
    event.arguments().number("call", open.source.callId).text("message", status.error().message);
    Recording::instance().write(open.slice.take, event.finish(Phase::Instant));
  }
};

}  // namespace

void startTimeline() {
  if (Recording::start() == nullptr) return;
  device::compileHook = recordCompile;
  core::exchangeHook = recordExchange;
}

Observer* timeline() {
  static constinit Timeline observer;
  return Recording::isStarted() ? &observer : nullptr;
}

}  // namespace vernier::observers
