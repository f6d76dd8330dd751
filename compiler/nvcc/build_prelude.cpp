#include "compiler/nvcc/build_prelude.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>

#include <array>

#include "compiler/nvcc/prelude_files.h"

namespace vernier::compiler {
namespace {

/// The options that are left when those are gone which the plugin checks, or which act after the prelude.
Command decidingOptions(const Command& frontEnd) {
  constexpr auto kWithValue =
      std::to_array<std::string_view>({"-D", "-U", "-I", "-isystem", "-iquote", "-include", "-MF", "-MT"});
  constexpr auto kWhole = std::to_array<std::string_view>({"-MD", "-MMD", "-g", "-m64", "-ffp-contract=off"});
  Command kept;
  for (size_t index = 0; index < frontEnd.size(); ++index) {
    const std::string& word = frontEnd[index];
    if (llvm::is_contained(kWithValue, word)) {
      ++index;
    } else if (!word.starts_with("-D") && !word.starts_with("-I") && !llvm::is_contained(kWhole, word)) {
      kept.push_back(word);
    }
  }
  return kept;
}

}  // namespace

BuildPrelude::BuildPrelude(Command frontEnd, const Toolkit& toolkit)
    : frontEnd_(std::move(frontEnd)), toolkit_(toolkit), file_(preludeFileFor(decidingOptions(frontEnd_), toolkit)) {}

void BuildPrelude::addRecord(Command& command) const {
  for (const std::string& argument : {file_.native() + ".record", toolkit_.headers().native()})
    command.insert(command.end(), {"-Xclang", "-plugin-arg-vernier_prelude", "-Xclang", argument});
}

Status BuildPrelude::write() const {
  Command command = frontEnd_;
  addRecord(command);
  return writePrelude(command, toolkit_, file_);
}

bool BuildPrelude::run(Command command, const std::string& source) const {
  if (std::error_code absent; !std::filesystem::exists(file_, absent)) return false;
  command.insert(std::ranges::find(command, "-include") + 2, {"-include", "vernier/assert_again.h"});
  // A rule for make starts with the source, and not with the prelude's headers.
  command.insert(command.end(),
                 {"-Xclang", "-fdepfile-entry=" + llvm::sys::path::remove_leading_dotslash(source).str()});
  if (llvm::sys::Process::StandardErrHasColors()) command.insert(command.begin() + 1, "-fcolor-diagnostics");
  addRecord(command);
  addPrelude(command, file_);
  const Result<MemoryFile> overlay = addMovableHeaders(command, toolkit_, HeaderNames::Real);
  const Result<MemoryFile> log = MemoryFile::create();
  if (!overlay.ok() || !log.ok()) return false;
  Result<Process> process = Process::start(command, {.input = &*overlay, .errors = &*log});
  if (!process.ok()) return false;
  const Result<ProcessEnd> end = process->wait();
  return end.ok() && end->status == 0 && printWarnings(*log);
}

}  // namespace vernier::compiler
