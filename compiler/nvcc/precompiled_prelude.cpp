#include "compiler/nvcc/precompiled_prelude.h"

#include <llvm/Support/YAMLParser.h>
#include <llvm/Support/xxhash.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>

#include "common/early_halves.h"
#include "common/system/process.h"
#include "compiler/lower/precision.h"

namespace vernier::compiler {
namespace {

/// A precompiled header holds the paths of its sources. This one stands for the toolkit's folder, wherever that is.
constexpr const char* kMovableHeaders = "/vernier-toolkit/include";

/// These steer only messages, or the code that follows from the syntax tree.
bool leavesPreludeAlone(std::string_view word) {
  constexpr auto kStarts = std::to_array<std::string_view>(
      {"-W", "-w", "-fplugin-arg-", "-fno-caret-diagnostics", "-fgpu-flush-denormals-to-zero", "-Xclang",
       "-default-function-attr", kLooseDivision, kFastDivision, kLooseRoot});
  return std::ranges::any_of(kStarts, [&](std::string_view start) { return word.starts_with(start); });
}

/// clang would accept a header that was precompiled without one of the command's macros.
std::string nameFor(const Command& frontEnd, const std::string& root) {
  std::string options;
  bool isFolder = false;
  for (std::string word : frontEnd) {
    // The program's folders have nothing that the prelude needs.
    const bool wasFolder = std::exchange(isFolder, word == "-I" || word == "-iquote");
    if (wasFolder || word.starts_with("-I") || word.starts_with("-iquote") || leavesPreludeAlone(word)) continue;
    if (const size_t place = word.find(root); place != std::string::npos) word.erase(place, root.size());
    options += word + '\n';
  }
  return formatted("{:016x}.pch", llvm::xxh3_64bits(options));
}

Command withHalves(Command command, bool hasHalves) {
  if (hasHalves) command.insert(command.end(), {"-include", kHalvesHeader});
  return command;
}

void (*linkedClang)(const Command&) = nullptr;

Result<Process> startClang(const Command& command, const MemoryFile& input, const MemoryFile* log) {
  if (linkedClang == nullptr || log == nullptr) return Process::start(command, {.input = &input, .errors = log});
  return Process::fork([&] {
    if (dup2(input.descriptor().get(), STDIN_FILENO) >= 0 && dup2(log->descriptor().get(), STDERR_FILENO) >= 0)
      linkedClang(command);
    return EXIT_FAILURE;
  });
}

/// Returns the exit status. With a log it is only an attempt, for which the linked clang will do.
Result<int> runWithMovableHeaders(Command command, const Toolkit& toolkit, const MemoryFile* log) {
  const MemoryFile overlay = TRY(MemoryFile::create(formatted(
      R"({{version: 0, use-external-names: false, roots: [{{type: directory-remap, name: "{}", external-contents: "{}"}}]}})",
      kMovableHeaders, llvm::yaml::escape(toolkit.headers().native(), false))));
  // Installing a file may give it another time.
  command.insert(command.end(), {"-ivfsoverlay", "/dev/stdin", "-fpch-validate-input-files-content"});
  return TRY(TRY(startClang(command, overlay, log)).wait()).status;
}

}  // namespace

PrecompiledPrelude::LinkedClang::LinkedClang(void (*runAndExit)(const Command&)) { linkedClang = runAndExit; }

PrecompiledPrelude::PrecompiledPrelude(Command frontEnd, const Toolkit& toolkit)
    : frontEnd_(std::move(frontEnd)), toolkit_(toolkit) {}

std::filesystem::path PrecompiledPrelude::fileFor(bool hasHalves) const {
  return toolkit_.libraries() / "vernier" / "preludes" / nameFor(withHalves(frontEnd_, hasHalves), toolkit_.root);
}

Status PrecompiledPrelude::write() const {
  for (const bool hasHalves : {true, false}) {
    const std::filesystem::path file = fileFor(hasHalves);
    std::error_code reportedByClang;
    std::filesystem::create_directories(file.parent_path(), reportedByClang);
    Command command = withHalves(frontEnd_, hasHalves);
    std::ranges::replace(command, toolkit_.headers().native(), kMovableHeaders);
    command.insert(command.end(), {"-fpch-instantiate-templates", "-S", "-Xclang", "-emit-pch", "-o", file});
    if (TRY(runWithMovableHeaders(command, toolkit_, nullptr)) != 0) return failure("'{}' failed", command.front());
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
    Command attempt = withHalves(command, hasHalves);
    attempt.insert(attempt.end(), {"-include-pch", file, "-Xclang", "-fmodules-validate-system-headers"});
    const Result<MemoryFile> log = MemoryFile::create();
    if (!log.ok()) return false;
    const Result<int> status = runWithMovableHeaders(attempt, toolkit_, &*log);
    if (status.ok() && *status == kHalvesAreTooEarly) continue;
    if (!status.ok() || *status != 0) return false;
    const Result<std::string> warnings = log->read();
    if (warnings.ok()) std::fputs(warnings->c_str(), stderr);
    return warnings.ok();
  }
  return false;
}

}  // namespace vernier::compiler
