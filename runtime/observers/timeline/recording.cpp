#include "runtime/observers/timeline/recording.h"

#include <dlfcn.h>
#include <pthread.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <mutex>

#include "common/log.h"

extern "C" int __cxa_atexit(void (*function)(void*), void* argument, void* library);

namespace vernier::observers {
namespace {

namespace fs = std::filesystem;

/// As scaleenv's, for a bad option.
constexpr int kBadSettingStatus = 2;
constexpr size_t kMostGivenNames = 4096;

/// The format knows only threads, so a stream gets a number above those of Linux.
constexpr uint32_t kFirstStreamTrack = 10'000'000;
uint32_t streamTrackOf(uint64_t id) {
  constexpr uint64_t kStepOfIds = 16;
  constexpr uint64_t kStreamTracks = 1 << 30;
  return kFirstStreamTrack + id / kStepOfIds % kStreamTracks;
}

std::string_view valueOf(const char* variable) { return variable != nullptr ? variable : ""; }

/// Has NVTX's header, NVIDIA's copy too, send its calls here, unless the user has attached another tool.
void offerToNvtx() {
  Dl_info library{};
  std::error_code unknown;
  dladdr(reinterpret_cast<void*>(&offerToNvtx), &library);
  setenv("NVTX_INJECTION64_PATH", fs::absolute(library.dli_fname, unknown).c_str(), 0);
}

/// As the library is loaded, so that a file which cannot be written stops the program before it has started.
[[gnu::constructor]] void startEarly() { Recording::start(); }

/// What is added to the exit handlers at this point runs after every static destructor.
[[gnu::destructor]] void finishLate() {
  if (Recording::isStarted()) __cxa_atexit([](void*) { Recording::instance().finish(); }, nullptr, nullptr);
}

}  // namespace

Recording::Recording(fs::path path, bool isProfiled)
    : path_(std::move(path)), isProfiled_(isProfiled), process_(getpid()) {}

Recording* Recording::start() {
  static constinit std::mutex starting;
  const std::lock_guard lock(starting);
  if (isStarted()) return started;
  const Result<Recording*> created = create();
  if (created.ok()) return started = *created;
  report("error", created.error().message);
  std::fflush(nullptr);
  _exit(kBadSettingStatus);
}

Result<Recording*> Recording::create() {
  const std::string_view file = valueOf(std::getenv("SCALE_TRACE"));
  const bool isProfiled = valueOf(std::getenv("SCALE_PROFILE")) == "1";
  if (file.empty() && !isProfiled) return nullptr;
  std::error_code unknown;
  std::unique_ptr<Recording> recording(new Recording(file.empty() ? "" : fs::absolute(file, unknown), isProfiled));
  if (!file.empty()) {
    const bool isShared = valueOf(std::getenv("SCALE_TRACE_SHARED")) == recording->path_;
    TRY(recording->openFile(isShared ? TraceFile::Claim::IfUnused : TraceFile::Claim::Overwrite));
    if (!isShared) setenv("SCALE_TRACE_SHARED", recording->path_.c_str(), 1);
    offerToNvtx();
  }
  pthread_atfork([] { instance().lock_.enter(); }, [] { instance().lock_.leave(); }, [] { instance().beginInChild(); });
  return recording.release();
}

Status Recording::openFile(TraceFile::Claim claim) {
  file_ = TRY(TraceFile::create(path_, claim));
  writeProcessName();
  return {};
}

void Recording::beginInChild() {
  process_ = getpid();
  ++take_;
  needsFile_ = isTracing();
  file_.reset();
  summary_ = {};
  givenNames_.clear();
  lock_.leave();
}

void Recording::finish() {
  std::string text;
  lock_.run([&] {
    if (file_) file_->trim();
    text = summary_.text();
  });
  if (text.empty()) return;
  std::fflush(stdout);
  std::fputs(formatted("vernier: profile of {} ({})\n{}", program_invocation_short_name, process_, text).c_str(),
             stderr);
}

void Recording::resume() {
  lock_.run([&] {
    isPaused_ = false;
    if (!std::exchange(isBounded_, true)) beginAnew();
  });
}

void Recording::pause() {
  lock_.run([&] { isPaused_ = isBounded_ = true; });
}

void Recording::beginAnew() {
  ++take_;
  summary_ = {};
  if (file_) stopAt(file_->clear());
  if (!file_) return;
  writeProcessName();
  for (const auto& [thread, name] : givenNames_) writeTrackName(thread, name);
}

void Recording::stopAt(const Status& status) {
  if (status.ok()) return;
  warn("{}; it ends here", status.error().message);
  if (file_) file_->trim();
  file_.reset();
}

uint64_t Recording::append(std::string_view events) {
  if (std::exchange(needsFile_, false)) stopAt(openFile(TraceFile::Claim::Beside));
  if (!file_) return 0;
  const Result<uint64_t> end = file_->append(events);
  if (end.ok()) return *end;
  stopAt(end.error());
  return 0;
}

void Recording::write(Take take, std::string_view events) {
  lock_.run([&] {
    if (take == take_) append(events);
  });
}

BegunSlice Recording::begin(Take take, Event& event, int64_t start) {
  const std::string_view text = event.finishBegun();
  BegunSlice slice;
  lock_.run([&] {
    if (take == take_) slice = {take, start, append(text)};
  });
  return slice;
}

void Recording::end(const BegunSlice& slice, int64_t time) {
  if (slice.take == 0) return;
  const Event::Tail tail = Event::completedTail(time - slice.start);
  lock_.run([&] {
    if (file_ && slice.take == take_) file_->overwrite(slice.endOffset - tail.size(), {tail.data(), tail.size()});
  });
}

void Recording::writeProcessName() {
  Event event("process_name", "", {process_, process_}, 0);
  append(event.arguments().text("name", program_invocation_short_name).finish(Phase::Metadata));
}

void Recording::writeTrackName(uint32_t thread, std::string_view unlessGiven) {
  const auto given = givenNames_.find(thread);
  Event event("thread_name", "", {process_, thread}, 0);
  event.arguments().text("name", given != givenNames_.end() ? given->second : unlessGiven);
  append(event.finish(Phase::Metadata));
}

Track Recording::trackOfThisThread() {
  static constinit thread_local Named self{};
  if (self.take != take_) {
    constexpr size_t kMostNameBytes = 16;
    std::array<char, kMostNameBytes> name{};
    pthread_getname_np(pthread_self(), name.data(), name.size());
    self = {static_cast<uint32_t>(gettid()), take_};
    lock_.run(
        [&] { writeTrackName(self.thread, self.thread == process_ ? program_invocation_short_name : name.data()); });
  }
  return {process_, self.thread};
}

Track Recording::trackOfStream(uint64_t id, std::string_view kind, int device) {
  const uint32_t thread = streamTrackOf(id);
  std::atomic<Named>& named = namedStreams_[thread % namedStreams_.size()];
  if (const Named now{thread, take_}; named.load(std::memory_order_relaxed) != now) {
    named = now;
    lock_.run(
        [&] { writeTrackName(thread, formatted("{} {} of device {}", kind, thread - kFirstStreamTrack, device)); });
  }
  return {process_, thread};
}

void Recording::nameThread(uint32_t thread, std::string_view name) {
  lock_.run([&] {
    if (givenNames_.size() == kMostGivenNames) {
      const auto oldestStream = givenNames_.lower_bound(kFirstStreamTrack);
      givenNames_.erase(oldestStream != givenNames_.end() ? oldestStream : givenNames_.begin());
    }
    givenNames_[thread] = name;
    writeTrackName(thread, name);
  });
}

void Recording::nameStream(uint64_t id, std::string_view name) { nameThread(streamTrackOf(id), name); }

}  // namespace vernier::observers
