#include "compiler/nvcc/precompiled_prelude.h"

#include <unistd.h>

#include "common/early_halves.h"
#include "compiler/nvcc/prelude_files.h"

namespace vernier::compiler {
namespace {

Command withHalves(Command command, bool hasHalves) {
  if (hasHalves) command.insert(command.end(), {"-include", kHalvesHeader});
  return command;
}

void (*linkedClang)(const Command&) = nullptr;

/// Returns the exit status.
Result<int> attempt(Command command, const Toolkit& toolkit, const MemoryFile& log) {
  const MemoryFile overlay = TRY(addMovableHeaders(command, toolkit, HeaderNames::Movable));
  const auto runLinked = [&] {
    if (dup2(overlay.descriptor().get(), STDIN_FILENO) >= 0 && dup2(log.descriptor().get(), STDERR_FILENO) >= 0)
      linkedClang(command);
    return EXIT_FAILURE;
  };
  Process clang = TRY(linkedClang != nullptr ? Process::fork(runLinked)
                                             : Process::start(command, {.input = &overlay, .errors = &log}));
  return TRY(clang.wait()).status;
}

}  // namespace

PrecompiledPrelude::LinkedClang::LinkedClang(void (*runAndExit)(const Command&)) { linkedClang = runAndExit; }

PrecompiledPrelude::PrecompiledPrelude(Command frontEnd, const Toolkit& toolkit)
    : frontEnd_(std::move(frontEnd)), toolkit_(toolkit) {}

std::filesystem::path PrecompiledPrelude::fileFor(bool hasHalves) const {
  return preludeFileFor(withHalves(frontEnd_, hasHalves), toolkit_);
}

Status PrecompiledPrelude::write() const {
  for (const bool hasHalves : {true, false}) {
    Command command = withHalves(frontEnd_, hasHalves);
    command.emplace_back("-fpch-instantiate-templates");
    TRY(writePrelude(command, toolkit_, fileFor(hasHalves)));
  }
  return {};
}

bool PrecompiledPrelude::exists() const {
  std::error_code absent;
  return std::filesystem::exists(fileFor(false), absent);
}

bool PrecompiledPrelude::run(const Command& command) const {
  for (const bool hasHalves : {true, false}) {
    const std::filesystem::path file = fileFor(hasHalves);
    if (std::error_code absent; !std::filesystem::exists(file, absent)) continue;
    Command withPrelude = withHalves(command, hasHalves);
    addPrelude(withPrelude, file);
    const Result<MemoryFile> log = MemoryFile::create();
    if (!log.ok()) return false;
    const Result<int> status = attempt(withPrelude, toolkit_, *log);
    if (status.ok() && *status == kHalvesAreTooEarly) continue;
    return status.ok() && *status == 0 && printWarnings(*log);
  }
  return false;
}

}  // namespace vernier::compiler
