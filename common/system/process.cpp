#include "common/system/process.h"

#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <system_error>
#include <thread>

#include "common/assert.h"

namespace vernier {
namespace {

using namespace std::chrono_literals;

double secondsOf(timeval time) { return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6; }

}  // namespace

Result<Process> Process::start(const std::vector<std::string>& command, const StandardStreams& streams) {
  ASSERT(!command.empty());
  std::vector<char*> arguments(command.size() + 1);
  for (size_t index = 0; index < command.size(); ++index) arguments[index] = const_cast<char*>(command[index].c_str());

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  const auto redirect = [&](const MemoryFile* file, int stream) {
    if (file != nullptr) posix_spawn_file_actions_adddup2(&actions, file->descriptor().get(), stream);
  };
  redirect(streams.input, STDIN_FILENO);
  redirect(streams.output, STDOUT_FILENO);
  redirect(streams.errors, STDERR_FILENO);
  pid_t id = kNone;
  const int refusal = posix_spawnp(&id, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (refusal != 0) return failure("cannot run '{}': {}", command[0], std::generic_category().message(refusal));
  return Process(id);
}

Result<Process> Process::fork(const std::function<int()>& body) {
  const pid_t id = ::fork();
  if (id < 0) return failure("cannot fork: {}", lastSystemError());
  if (id == 0) _exit(body());
  return Process(id);
}

Process::~Process() {
  if (id_ == kNone) return;
  kill(id_, SIGKILL);
  // One that is stuck in a driver may never end.
  waitFor(2s);
}

Result<ProcessEnd> Process::wait() {
  if (const std::optional<ProcessEnd> end = takeEnd(0)) return *end;
  return failure("{}", lastSystemError());
}

std::optional<ProcessEnd> Process::waitFor(std::chrono::seconds limit) {
  const auto deadline = std::chrono::steady_clock::now() + limit;
  while (true) {
    const std::optional<ProcessEnd> end = takeEnd(WNOHANG);
    if (id_ == kNone || std::chrono::steady_clock::now() >= deadline) return end;
    std::this_thread::sleep_for(5ms);
  }
}

void Process::signal(int number) const {
  ASSERT(id_ != kNone);
  kill(id_, number);
}

std::optional<ProcessEnd> Process::takeEnd(int waitFlags) {
  ASSERT(id_ != kNone);
  int status = 0;
  rusage usage{};
  const auto ended = TEMP_FAILURE_RETRY(wait4(id_, &status, waitFlags, &usage));
  // From now on the number may be another process's.
  if (ended != 0) id_ = kNone;
  if (ended <= 0) return std::nullopt;
  const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  return ProcessEnd{signal != 0 ? 128 + signal : WEXITSTATUS(status), signal,
                    secondsOf(usage.ru_utime) + secondsOf(usage.ru_stime)};
}

}  // namespace vernier
