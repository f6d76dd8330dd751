#include "compiler/nvcc/prelude_files.h"

#include <llvm/Support/YAMLParser.h>
#include <llvm/Support/xxhash.h>

#include <algorithm>
#include <array>
#include <cstdio>

#include "compiler/lower/precision.h"

namespace vernier::compiler {
namespace {

/// These steer only messages, or the code that follows from the syntax tree.
bool leavesPreludeAlone(std::string_view word) {
  constexpr auto kStarts = std::to_array<std::string_view>(
      {"-W", "-w", "-fplugin-arg-", "-fno-caret-diagnostics", "-fgpu-flush-denormals-to-zero", "-Xclang",
       "-default-function-attr", kLooseDivision, kFastDivision, kLooseRoot});
  return !word.starts_with("-Wp,") &&
         std::ranges::any_of(kStarts, [&](std::string_view start) { return word.starts_with(start); });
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

}  // namespace

std::filesystem::path preludeFileFor(const Command& frontEnd, const Toolkit& toolkit) {
  return toolkit.libraries() / "vernier" / "preludes" / nameFor(frontEnd, toolkit.root);
}

bool printWarnings(const MemoryFile& log) {
  const Result<std::string> warnings = log.read();
  if (warnings.ok()) std::fputs(warnings->c_str(), stderr);
  return warnings.ok();
}

Result<MemoryFile> addMovableHeaders(Command& command, const Toolkit& toolkit, HeaderNames names) {
  // Installing a file may give it another time.
  command.insert(command.end(), {"-ivfsoverlay", "/dev/stdin", "-fpch-validate-input-files-content"});
  return MemoryFile::create(formatted(
      R"({{version: 0, use-external-names: {}, roots: [{{type: directory-remap, name: "{}", external-contents: "{}"}}]}})",
      names == HeaderNames::Real, kMovableHeaders, llvm::yaml::escape(toolkit.headers().native(), false)));
}

Status writePrelude(Command frontEnd, const Toolkit& toolkit, const std::filesystem::path& file) {
  std::error_code reportedByClang;
  std::filesystem::create_directories(file.parent_path(), reportedByClang);
  std::ranges::replace(frontEnd, toolkit.headers().native(), kMovableHeaders);
  frontEnd.insert(frontEnd.end(), {"-S", "-Xclang", "-emit-pch", "-o", file});
  const MemoryFile overlay = TRY(addMovableHeaders(frontEnd, toolkit, HeaderNames::Movable));
  const ProcessEnd end = TRY(TRY(Process::start(frontEnd, {.input = &overlay})).wait());
  return end.status == 0 ? Status() : failure("'{}' failed", frontEnd.front());
}

void addPrelude(Command& command, const std::filesystem::path& file) {
  command.insert(command.end(), {"-include-pch", file, "-Xclang", "-fmodules-validate-system-headers"});
}

}  // namespace vernier::compiler
