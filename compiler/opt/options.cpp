#include "compiler/opt/options.h"

#include "common/abi/container.h"
#include "common/command_line.h"
#include "compiler/amdgpu/processors.h"

namespace vernier::compiler {
namespace {

struct Entry {
  std::string_view shortName;
  std::string_view longName;
  Takes takes;
  std::string_view help;
  void (*apply)(OptOptions& options, const std::string& value);
};

constexpr Entry kEntries[] = {
    {"", "target", Takes::OneValue, "host, which is the default, or an AMD GPU such as gfx1030",
     [](OptOptions& options, const std::string& value) { options.target = value; }},
    {"", "skip", Takes::OneValue, "leaves out this pass, even within a pipeline",
     [](OptOptions& options, const std::string& value) { options.skip = value; }},
    {"", "unchecked", Takes::Nothing, "does not verify the input and each result",
     [](OptOptions& options, const std::string&) { options.unchecked = true; }},
    {"", "time", Takes::Nothing, "prints the processor time of each pass, to standard error",
     [](OptOptions& options, const std::string&) { options.times = true; }},
    {"", "list", Takes::Nothing, "lists the passes, analyses and pipelines",
     [](OptOptions& options, const std::string&) { options.list = true; }},
    {"h", "help", Takes::Nothing, "prints this", [](OptOptions& options, const std::string&) { options.help = true; }},
};

}  // namespace

Result<OptOptions> parseOptOptions(std::span<const std::string> words) {
  OptOptions options;
  options.target = kHostTarget;
  for (const auto& argument : readArguments<Entry>(kEntries, words)) {
    if (argument.option != nullptr) {
      if (argument.lacksValue()) return failure("'{}' needs a value", argument.word);
      if (argument.hasUnwantedValue()) return failure("'--{}' takes no value", argument.option->longName);
      argument.option->apply(options, argument.value.value_or(""));
    } else if (argument.word.starts_with('-') && argument.word != "-") {
      return failure("unknown option '{}'", argument.word);
    } else if (options.input.empty()) {
      options.input = argument.word;
    } else {
      options.names.push_back(argument.word);
    }
  }
  if (options.input.empty() && !options.list && !options.help) return failure("name a file, or - for standard input");
  if (options.target != kHostTarget && !isAmdTarget(options.target))
    return failure("unknown target '{}'", options.target);
  return options;
}

std::string optUsage() {
  std::string text =
      "Usage: vernier-opt [OPTION...] FILE NAME[=ARGUMENT]...\n\n"
      "Reads LLVM IR, and runs passes, pipelines and analyses on it in the order given. Then it prints the IR, unless\n"
      "the last was an analysis.\n\n";
  for (const Entry& entry : kEntries) {
    const std::string form = formatted("--{}{}", entry.longName, entry.takes == Takes::Nothing ? "" : "=NAME");
    text += formatted("  {:15} {}\n", form, entry.help);
  }
  return text;
}

}  // namespace vernier::compiler
