// The recording of this process: its file, its summary, and whether the program has paused it.
#pragma once

#include <atomic>
#include <map>

#include "runtime/observers/timeline/event.h"
#include "runtime/observers/timeline/exit_safe_lock.h"
#include "runtime/observers/timeline/summary.h"
#include "runtime/observers/timeline/trace_file.h"

namespace vernier::observers {

/// Counts the times that the recording has begun anew, from 1. What belongs to an earlier take is dropped.
using Take = uint32_t;

/// An event whose end has yet to come. Should the process die first, it shows as unfinished.
struct BegunSlice {
  /// 0 if it is not in the file.
  Take take = 0;
  int64_t start = 0;
  uint64_t endOffset = 0;
};

/// Any thread may call it, under any lock. It is never destroyed.
class Recording {
 public:
  /// Null unless SCALE_TRACE or SCALE_PROFILE asks for one. If that cannot be had, the process ends with a message.
  static Recording* start();
  /// Only once it has been started.
  static Recording& instance() { return *started; }
  static bool isStarted() { return started != nullptr; }

  /// 0 while it is paused.
  Take take() const { return isPaused_ ? 0 : take_.load(); }
  bool isTracing() const { return !path_.empty(); }
  /// The first resume drops all that came before it, unless that was ended by a pause.
  void resume();
  void pause();

  /// These name the track in the file, the first time.
  Track trackOfThisThread();
  Track trackOfStream(uint64_t id, std::string_view kind, int device);
  void nameThread(uint32_t thread, std::string_view name);
  void nameStream(uint64_t id, std::string_view name);

  void write(Take take, std::string_view events);
  BegunSlice begin(Take take, Event& event, int64_t start);
  void end(const BegunSlice& slice, int64_t time);

  /// Calls `add` with the summary, if one is wanted.
  void summarise(Take take, auto add) {
    if (!isProfiled_) return;
    lock_.run([&] {
      if (take == take_) add(summary_);
    });
  }

  /// Tidies the file and prints the summary, as the process ends.
  void finish();

 private:
  /// A track that the file has a name for.
  struct alignas(uint64_t) Named {
    bool operator==(const Named&) const = default;

    uint32_t thread;
    Take take;
  };

  Recording(std::filesystem::path path, bool isProfiled);
  static Result<Recording*> create();
  void beginInChild();

  // These need the lock.
  void beginAnew();
  Status openFile(TraceFile::Claim claim);
  uint64_t append(std::string_view events);
  void stopAt(const Status& status);
  void writeProcessName();
  void writeTrackName(uint32_t thread, std::string_view unlessGiven);

  static inline constinit std::atomic<Recording*> started = nullptr;

  const std::filesystem::path path_;
  const bool isProfiled_;
  uint32_t process_;
  std::atomic<Take> take_ = 1;
  std::atomic<bool> isPaused_ = false;
  /// A cache: naming a stream again does no harm.
  std::array<std::atomic<Named>, 256> namedStreams_{};

  ExitSafeLock lock_;
  bool isBounded_ = false;
  /// A forked child makes its file with its first event, since most only go on to exec.
  bool needsFile_ = false;
  std::unique_ptr<TraceFile> file_;
  Summary summary_;
  std::map<uint32_t, std::string> givenNames_;
};

}  // namespace vernier::observers
