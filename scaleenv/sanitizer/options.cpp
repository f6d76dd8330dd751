#include "scaleenv/sanitizer/options.h"

#include <unistd.h>

#include <charconv>
#include <cstdlib>

#include "common/command_line.h"
#include "common/sanitizer/kernel_filter.h"

namespace vernier::sanitizer {
namespace {

struct Option {
  std::string_view shortName;
  std::string_view longName;
  Takes takes;
  /// A name in capitals, or the choices with a bar between each two.
  std::string_view value;
  /// Null for an option that changes nothing here.
  Status (*apply)(CommandLine& line, const std::string& value);
  std::string_view help;
};

std::string usage();

Result<uint64_t> numberIn(const std::string& text, uint64_t most = UINT64_MAX) {
  uint64_t number = 0;
  const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (problem == std::errc() && end == text.data() + text.size() && number <= most) return number;
  return most == UINT64_MAX ? failure("'{}' is not a count", text)
                            : failure("'{}' is not a number from 0 to {}", text, most);
}

/// %p is the id of this process, %q{NAME} a variable, and %% the sign itself.
Result<std::string> expandFileName(std::string_view name) {
  std::string expanded;
  for (size_t sign = 0; (sign = name.find('%')) != std::string_view::npos;) {
    expanded += name.substr(0, sign);
    name.remove_prefix(sign);
    size_t length = 2;
    if (name.starts_with("%q{") && name.find('}') != std::string_view::npos) {
      length = name.find('}') + 1;
      const std::string variable(name.substr(3, length - 4));
      const char* value = std::getenv(variable.c_str());
      if (value == nullptr) return failure("the variable {} is not set", variable);
      expanded += value;
    } else if (name.starts_with("%p") || name.starts_with("%%")) {
      expanded += name[1] == 'p' ? std::to_string(getpid()) : "%";
    } else {
      return failure("'{}' is none of %p, %q{{NAME}} and %%", name.substr(0, 2));
    }
    name.remove_prefix(length);
  }
  return expanded.append(name);
}

Status addFilters(std::vector<std::string>& filters, const std::string& text) {
  for (std::string& filter : TRY(parseKernelFilters(text))) filters.push_back(std::move(filter));
  return {};
}

#define SETS(...)                                                              \
  [](CommandLine& line, [[maybe_unused]] const std::string& value) -> Status { \
    __VA_ARGS__;                                                               \
    return {};                                                                 \
  }

// clang-format off
const Option kOptions[] = {
    {"", "tool", Takes::OneValue, "memcheck|racecheck|initcheck|synccheck",
     SETS(line.checks.tool = static_cast<abi::CheckTool>(std::ranges::find(abi::kCheckToolNames, value) - abi::kCheckToolNames.begin())),
     "What to look for. The default is memcheck."},
    {"", "leak-check", Takes::OneValue, "full|no", SETS(line.checks.checksLeaks = value == "full"),
     "With memcheck, also report memory that is never freed."},
    {"", "report-api-errors", Takes::OneValue, "all|explicit|no", SETS(line.checks.reportsApiErrors = value != "no"),
     "Whether memcheck reports calls that fail. It does by default."},
    {"", "error-exitcode", Takes::OneValue, "NUMBER", SETS(line.errorStatus = static_cast<int>(TRY(numberIn(value, 255)))),
     "End with this status if there are errors and the program itself succeeds."},
    {"", "check-exit-code", Takes::OneValue, "yes|no", SETS(line.passesStatus = value == "yes"),
     "Whether to end with the status of a program that fails. That is the default."},
    {"", "kernel-name", Takes::OneValue, "KEY=VALUE", SETS(TRY(addFilters(line.checks.includedKernels, value))),
     "Check only these kernels. KEY is kernel_name or kne, kernel_substring or kns, or regex."},
    {"", "kernel-name-exclude", Takes::OneValue, "KEY=VALUE", SETS(TRY(addFilters(line.checks.excludedKernels, value))),
     "Do not check these kernels."},
    {"s", "launch-skip", Takes::OneValue, "NUMBER", SETS(line.checks.skippedLaunches = TRY(numberIn(value))),
     "Do not check this many launches of those kernels at first."},
    {"c", "launch-count", Takes::OneValue, "NUMBER", SETS(line.checks.checkedLaunches = TRY(numberIn(value))),
     "Then check only this many. The default, 0, is all."},
    {"", "log-file", Takes::OneValue, "FILE", SETS(line.logFile = TRY(expandFileName(value))),
     "Write there, and not to standard output. %p is the process's id, and %q{NAME} a variable."},
    {"", "print-limit", Takes::OneValue, "NUMBER", SETS(line.printLimit = TRY(numberIn(value))),
     "Print at most this many reports, or all for 0. The default is 100."},
    {"", "prefix", Takes::OneValue, "TEXT", SETS(line.prefix = value), "Start each line with this."},
    {"q", "quiet", Takes::Nothing, "", SETS(line.isQuiet = true), "Print nothing unless there are errors."},
    {"h", "help", Takes::Nothing, "", SETS(line.answer = usage()), "Print this."},
    {"v", "version", Takes::Nothing, "", SETS(line.answer = "compute-sanitizer (Vernier) " VERNIER_VERSION "\n"),
     "Print the version."},
    {"", "target-processes", Takes::OneValue, "all|application-only", nullptr, ""},
    {"", "racecheck-report", Takes::OneValue, "hazard|analysis|all", nullptr, ""},
    {"", "show-backtrace", Takes::OneValue, "yes|host|device|no", nullptr, ""},
    {"", "print-level", Takes::OneValue, "info|warn|error|fatal", nullptr, ""},
    {"", "launch-timeout", Takes::OneValue, "NUMBER", nullptr, ""},
    {"", "padding", Takes::OneValue, "NUMBER", nullptr, ""},
};
// clang-format on

std::string usage() {
  std::string text =
      "Usage: compute-sanitizer [OPTIONS] PROGRAM [ARGUMENTS]\n\n"
      "Runs a CUDA program's kernels on the CPU, with checks. Build it with -lineinfo to get files and lines.\n\n";
  std::vector<std::string> ignored;
  for (const Option& option : kOptions) {
    if (option.apply == nullptr) {
      ignored.push_back(formatted("--{}", option.longName));
      continue;
    }
    text += formatted("  {}--{} {}\n      {}\n", option.shortName.empty() ? "" : formatted("-{}, ", option.shortName),
                      option.longName, option.value, option.help);
  }
  return text + formatted("\nThese are accepted, and change nothing:\n  {}\n", join(ignored, " "));
}

Status apply(const Option& option, const std::string& value, CommandLine& line) {
  const std::vector<std::string> choices = splitList(option.value, "|");
  if (choices.size() > 1 && std::ranges::count(choices, value) == 0)
    return failure("'{}' is not one of: {}", value, join(choices, ", "));
  return option.apply != nullptr ? option.apply(line, value) : Status();
}

}  // namespace

Result<CommandLine> parseCommandLine(const std::vector<std::string>& words) {
  CommandLine line;
  auto word = words.begin();
  for (; word != words.end() && word->starts_with('-'); ++word) {
    if (*word == "--") {
      ++word;
      break;
    }
    Argument<Option> argument = matchOption<Option>(kOptions, *word, "=");
    if (argument.option == nullptr) return failure("unknown option '{}'; see compute-sanitizer --help", *word);
    const Option& option = *argument.option;
    if (argument.lacksValue() && std::next(word) != words.end()) argument.value = *++word;
    if (argument.lacksValue()) return failure("--{} needs a value: {}", option.longName, option.value);
    if (argument.hasUnwantedValue()) return failure("--{} takes no value", option.longName);
    if (const Status applied = apply(option, argument.value.value_or(""), line); !applied.ok())
      return failure("--{}: {}", option.longName, applied.error().message);
  }
  line.program.assign(word, words.end());
  if (line.program.empty() && line.answer.empty()) return failure("no program to run; see compute-sanitizer --help");
  line.checks.checksLeaks = line.checks.checksLeaks && line.checks.tool == abi::CheckTool::Memcheck;
  return line;
}

}  // namespace vernier::sanitizer
