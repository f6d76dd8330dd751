// compute-sanitizer starts a program so that the runtime checks it, and prints what the runtime finds.

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <thread>

#include "common/system/files.h"
#include "scaleenv/sanitizer/log.h"

namespace {

using namespace vernier;
using namespace vernier::sanitizer;
using namespace std::chrono_literals;

/// Of compute-sanitizer itself.
constexpr int kFailureStatus = 255;

std::atomic<int> stopSignal = 0;

/// A signal is passed on, so that the summary is still printed. The terminal sends its own to the program too.
void catchSignals() {
  using Action = struct sigaction;
  Action noting{};
  noting.sa_flags = SA_SIGINFO | SA_RESTART;
  noting.sa_sigaction = [](int signal, siginfo_t* info, void* /*context*/) {
    if (info->si_code != SI_KERNEL) stopSignal = signal;
  };
  for (const int signal : {SIGINT, SIGQUIT, SIGTERM, SIGHUP}) {
    if (std::signal(signal, SIG_IGN) != SIG_IGN) sigaction(signal, &noting, nullptr);
  }
  std::signal(SIGCHLD, SIG_DFL);
}

/// Owns the reading end of the findings.
class FindingReader {
 public:
  explicit FindingReader(const Session& session) : file_(open(findingsFileOf(session).c_str(), O_RDONLY | O_CLOEXEC)) {}

  void passTo(Log& log) {
    std::array<char, 1 << 16> piece{};
    for (ssize_t bytes = 0; (bytes = read(file_.get(), piece.data(), piece.size())) > 0;) {
      unread_.append(piece.data(), bytes);
      for (const Finding& finding : takeFindings(unread_)) log.add(finding);
    }
  }

 private:
  OwnedFd file_;
  std::string unread_;
};

Result<ProcessEnd> runProgram(const CommandLine& line, const Session& session, Log& log) {
  setenv(kFolderVariable, session.folder.c_str(), 1);
  setenv("SCALE_DEVICE", "host", 1);
  unsetenv("SCALE_REQUIRE_DEVICE");
  catchSignals();
  FindingReader reader(session);
  log.begin();
  Process process = TRY(Process::start(line.program));
  while (true) {
    if (const int signal = stopSignal.exchange(0)) process.signal(signal);
    const std::optional<ProcessEnd> end = process.waitFor(0s);
    reader.passTo(log);
    if (end) return *end;
    std::this_thread::sleep_for(10ms);
  }
}

Result<int> run(const std::vector<std::string>& words) {
  const CommandLine line = TRY(parseCommandLine(words));
  if (!line.answer.empty()) return std::fputs(line.answer.c_str(), stdout) < 0 ? kFailureStatus : 0;
  std::FILE* file = line.logFile.empty() ? stdout : std::fopen(line.logFile.c_str(), "we");
  if (file == nullptr) return failure("cannot write '{}': {}", line.logFile, lastSystemError());
  const TemporaryFolder folder = TRY(TemporaryFolder::create());
  const Session session{std::filesystem::absolute(folder.path()), line.checks};
  TRY(createSession(session));

  Log log(line, file);
  const ProcessEnd end = TRY(runProgram(line, session, log));
  log.finish(end);
  if (std::ferror(file) != 0) return failure("cannot write the log: {}", lastSystemError());
  if (end.status != 0 && line.passesStatus) return end.status;
  return log.hasErrors() ? line.errorStatus : 0;
}

}  // namespace

int main(int argc, char** argv) {
  const Result<int> status = run({argv + 1, argv + argc});
  if (status.ok()) return *status;
  std::fprintf(stderr, "compute-sanitizer: error: %s\n", status.error().message.c_str());
  return kFailureStatus;
}
