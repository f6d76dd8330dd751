// The one way to start a process. The runtime uses it inside applications, so it installs no signal handler.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <optional>
#include <vector>

#include "common/system/memory_file.h"

namespace vernier {

/// Where one is null, the process shares the caller's.
struct StandardStreams {
  const MemoryFile* input = nullptr;
  const MemoryFile* output = nullptr;
  const MemoryFile* errors = nullptr;
};

struct ProcessEnd {
  /// As a shell reports it: 128 plus the number for a signal.
  int status = 0;
  /// The one that ended the process, or 0.
  int signal = 0;
  /// Of the process and all that it waited for.
  double cpuSeconds = 0;
};

/// Owns a child process, and kills it on destruction unless its end has been seen. One thread at a time may call it.
class Process {
 public:
  /// The program is looked for on PATH, with no shell in between.
  static Result<Process> start(const std::vector<std::string>& command, const StandardStreams& streams = {});
  /// A copy of this process runs `body` and exits with its result. The caller must have no other threads.
  static Result<Process> fork(const std::function<int()>& body);

  Process(Process&& other) noexcept : id_(std::exchange(other.id_, kNone)) {}
  Process& operator=(Process&&) = delete;
  ~Process();

  /// Returns once the process has ended. It fails, with the system's reason alone, if this program ignores SIGCHLD or
  /// has taken the status elsewhere.
  Result<ProcessEnd> wait();
  /// Nothing if the process still runs after that time, or where wait() would fail.
  std::optional<ProcessEnd> waitFor(std::chrono::seconds limit);
  /// Only while its end has not been seen.
  void signal(int number) const;

 private:
  static constexpr pid_t kNone = -1;

  explicit Process(pid_t id) : id_(id) {}
  std::optional<ProcessEnd> takeEnd(int waitFlags);

  pid_t id_;
};

}  // namespace vernier
