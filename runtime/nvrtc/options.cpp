#include "runtime/nvrtc/options.h"

#include <nvrtc.h>

#include <algorithm>
#include <array>
#include <regex>
#include <set>

#include "common/command_line.h"

namespace vernier::nvrtc {
namespace {

using Value = const std::string&;

struct Option {
  std::string_view shortName;
  std::string_view longName;
  Takes takes;
  /// A pattern for the value, or null for any.
  const char* values = nullptr;
  /// Null if the option only tunes NVIDIA's compiler.
  void (*apply)(const Option&, Value, Options&) = nullptr;
};

void pass(const Option& option, Value value, Options& options) {
  options.forNvcc.push_back(formatted("--{}", option.longName));
  if (option.takes != Takes::Nothing) options.forNvcc.push_back(value);
}

void predefine(Options& options, const char* name) { options.forNvcc.push_back(formatted("-D{}", name)); }

void defineMacro(const Option& /*option*/, Value macro, Options& options) {
  const std::string line = macro.substr(0, macro.find('\n'));
  const size_t equals = line.find('=');
  // The empty line ends one that the value may have continued.
  options.macroDirectives +=
      formatted("#undef {}\n#define {} {}\n\n", line.substr(0, line.find_first_of("(= ")), line.substr(0, equals),
                equals == std::string::npos ? "1" : line.substr(equals + 1));
}

void undefineMacro(const Option& /*option*/, Value name, Options& options) {
  options.macroDirectives += formatted("#undef {}\n", name);
}

void debug(const Option& /*option*/, Value /*value*/, Options& options) {
  predefine(options, "__CUDACC_DEBUG__");
  options.forNvcc.emplace_back("-lineinfo");
}

void makeLtoIr(const Option& /*option*/, Value /*value*/, Options& options) {
  options.makesLtoIr = true;
  options.forNvcc.emplace_back("-rdc=true");
}

void traceTime(const Option& /*option*/, Value file, Options& options) {
  // clang's driver would keep this from the device's side.
  options.forNvcc.push_back(forClang("-Xclang"));
  options.forNvcc.push_back(forClang(formatted("-ftime-trace={}{}", file, file.ends_with(".json") ? "" : ".json")));
}

constexpr const char* kTruth = "true|false";
constexpr const char* kNumbers = "[1-9][0-9]*(,[1-9][0-9]*)*";
/// Any that NVIDIA has made since Kepler, and our own targets. All give the same code.
constexpr const char* kArchitecture =
    "(sm|compute)_(3[0257]|5[023]|6[012]|7[025]|8[06789]|90a?|(10[013]|110|12[01])[af]?)|gfx[0-9a-f]+|host";

// clang-format off
constexpr std::array kOptions = std::to_array<Option>({
    {"arch", "gpu-architecture", Takes::OneValue, kArchitecture, [](const Option&, Value v, Options& o) { o.namesRealArchitecture = !v.starts_with("compute_"); }},
    {"D", "define-macro", Takes::JoinedValue, nullptr, defineMacro},
    {"U", "undefine-macro", Takes::JoinedValue, nullptr, undefineMacro},
    {"I", "include-path", Takes::JoinedValue, nullptr, [](const Option&, Value v, Options& o) { o.forNvcc.push_back(forClang("-I" + v)); }},
    {"include", "pre-include", Takes::OneValue, nullptr, [](const Option&, Value v, Options& o) { o.preIncludes.push_back(v); }},
    {"no-source-include", "no-source-include", Takes::Nothing, nullptr, [](const Option&, Value, Options& o) { o.searchesSourceFolder = false; }},
    {"std", "std", Takes::OneValue, R"(c\+\+(03|11|14|17|20))", pass},
    {"default-device", "device-as-default-execution-space", Takes::Nothing, nullptr, [](const Option&, Value, Options& o) { o.defaultsToDevice = true; }},
    {"builtin-move-forward", "builtin-move-forward", Takes::OneValue, kTruth, [](const Option&, Value v, Options& o) { if (v == "false") predefine(o, "__VERNIER_NO_MOVE_FORWARD__"); }},
    {"builtin-initializer-list", "builtin-initializer-list", Takes::OneValue, kTruth, [](const Option&, Value v, Options& o) { if (v == "false") predefine(o, "__VERNIER_NO_INITIALIZER_LIST__"); }},
    {"minimal", "minimal", Takes::Nothing, nullptr, [](const Option&, Value, Options& o) { predefine(o, "__CUDACC_RTC_MINIMAL__"); }},
    {"device-int128", "device-int128", Takes::Nothing, nullptr, [](const Option&, Value, Options& o) { o.macroDirectives += "#define __CUDACC_RTC_INT128__ 1\n"; }},
    {"ewp", "extensible-whole-program", Takes::Nothing, nullptr, [](const Option&, Value, Options& o) { o.macroDirectives += "#define __CUDACC_EWP__ 1\n"; }},
    {"rdc", "relocatable-device-code", Takes::OneValue, kTruth, pass},
    {"dc", "device-c", Takes::Nothing, nullptr, [](const Option&, Value, Options& o) { o.forNvcc.emplace_back("-rdc=true"); }},
    {"dw", "device-w", Takes::Nothing, nullptr, [](const Option&, Value, Options& o) { o.forNvcc.emplace_back("-rdc=false"); }},
    {"dlto", "dlink-time-opt", Takes::Nothing, nullptr, makeLtoIr},
    {"fmad", "fmad", Takes::OneValue, kTruth, pass},
    {"ftz", "ftz", Takes::OneValue, kTruth, pass},
    {"prec-div", "prec-div", Takes::OneValue, kTruth, pass},
    {"prec-sqrt", "prec-sqrt", Takes::OneValue, kTruth, pass},
    {"use_fast_math", "use_fast_math", Takes::Nothing, nullptr, pass},
    {"G", "device-debug", Takes::Nothing, nullptr, debug},
    {"lineinfo", "generate-line-info", Takes::Nothing, nullptr, pass},
    {"w", "disable-warnings", Takes::Nothing, nullptr, pass},
    {"diag-error", "diag-error", Takes::OneValue, kNumbers, pass},
    {"diag-suppress", "diag-suppress", Takes::OneValue, kNumbers, pass},
    {"diag-warn", "diag-warn", Takes::OneValue, kNumbers, pass},
    {"brief-diag", "brief-diagnostics", Takes::OneValue, kTruth, [](const Option&, Value v, Options& o) { if (v == "true") o.forNvcc.push_back(forClang("-fno-caret-diagnostics")); }},
    {"time", "time", Takes::OneValue, nullptr, [](const Option&, Value v, Options& o) { o.timeFile = v; }},
    {"fdevice-time-trace", "fdevice-time-trace", Takes::OneValue, nullptr, traceTime},

    {"dopt", "dopt", Takes::OneValue, "on"},
    {"Ofc", "Ofast-compile", Takes::OneValue, "0|min|mid|max"},
    {"maxrregcount", "maxrregcount", Takes::OneValue, "-?[0-9]+"},
    {"split-compile", "split-compile", Takes::OneValue, "[0-9]+"},
    {"jtd", "jump-table-density", Takes::OneValue, "[0-9]{1,2}|10[01]"},
    {"opt-info", "optimization-info", Takes::OneValue, "inline"},
    {"device-stack-protector", "device-stack-protector", Takes::OneValue, kTruth},
    {"modify-stack-limit", "modify-stack-limit", Takes::OneValue, kTruth},
    {"version-ident", "version-ident", Takes::OneValue, kTruth},
    {"nvvm-version", "nvvm-version", Takes::OneValue},
    {"frandom-seed", "frandom-seed", Takes::OneValue},
    {"Xptxas", "ptxas-options", Takes::OneValue},
    {"pch", "pch", Takes::Nothing},
    {"create-pch", "create-pch", Takes::OneValue},
    {"use-pch", "use-pch", Takes::OneValue},
    {"pch-dir", "pch-dir", Takes::OneValue},
    {"pch-messages", "pch-messages", Takes::OneValue, kTruth},
    {"pch-verbose", "pch-verbose", Takes::OneValue, kTruth},
    {"instantiate-templates-in-pch", "instantiate-templates-in-pch", Takes::OneValue, kTruth},
    {"err-no", "display-error-number", Takes::Nothing},
    {"no-err-no", "no-display-error-number", Takes::Nothing},
    {"extra-device-vectorization", "extra-device-vectorization", Takes::Nothing},
    {"fdevice-syntax-only", "fdevice-syntax-only", Takes::Nothing},
    {"gen-opt-lto", "gen-opt-lto", Takes::Nothing},
    {"no-cache", "no-cache", Takes::Nothing},
    {"restrict", "restrict", Takes::Nothing},
    {"Wno-deprecated-gpu-targets", "Wno-deprecated-gpu-targets", Takes::Nothing},
});
// clang-format on

/// By their short names, with the value where that matters.
constexpr std::array kConflicts = std::to_array<std::pair<const char*, const char*>>({{"dc", "dw"},
                                                                                      {"dc", "rdc=false"},
                                                                                      {"dw", "rdc=true"},
                                                                                      {"dlto", "rdc=false"},
                                                                                      {"dlto", "dw"},
                                                                                      {"ewp", "rdc=true"},
                                                                                      {"ewp", "dc"},
                                                                                      {"pch", "create-pch"},
                                                                                      {"err-no", "no-err-no"}});

/// An option and its value may be one word with a blank in it.
constexpr OptionSyntax kSyntax{.separators = "= ", .allowsEmptyValues = false};

template <typename... Values>
Error refuse(Format<Values...> format, const Values&... values) {
  return fail(NVRTC_ERROR_INVALID_OPTION, "nvrtc: error: {}\n", formatted(format, values...));
}

/// As a directive, such a macro would swallow the later ones, and the start of the program.
bool leavesCommentOpen(std::string_view macro) {
  macro = macro.substr(0, macro.find('\n'));
  for (size_t i = 0; i < macro.size() && !macro.substr(i).starts_with("//"); ++i) {
    if (macro.substr(i).starts_with("/*")) {
      i = macro.find("*/", i + 2);
      if (i == std::string_view::npos) return true;
      ++i;
    } else if (const char quote = macro[i]; quote == '"' || (quote == '\'' && macro.substr(i + 1).starts_with("\"'"))) {
      for (++i; i < macro.size() && macro[i] != quote; ++i) i += macro[i] == '\\' ? 1 : 0;
    }
  }
  return false;
}

Status check(const Argument<Option>& argument) {
  if (argument.word.ends_with("-optix-ir"))
    return refuse("{} is not supported, since there is no OptiX", argument.word);
  if (argument.word.ends_with("-device-float128"))
    return refuse("{} needs sm_100, and every device is sm_86", argument.word);
  if (argument.option == nullptr) return refuse("the option '{}' is unknown", argument.word);
  if (argument.hasUnwantedValue()) return refuse("the option '{}' takes no value", argument.word);
  if (argument.lacksValue()) return refuse("the option '{}' needs a value", argument.word);
  const char* values = argument.option->values;
  // std::regex recurses for each character.
  constexpr size_t kLongestMatched = 1000;
  const std::string value = argument.value.value_or("");
  const bool isMacro = argument.option->apply == defineMacro || argument.option->apply == undefineMacro;
  if (isMacro && leavesCommentOpen(value)) return refuse("the macro '{}' starts a comment that has no end", value);
  if (values != nullptr && (value.size() > kLongestMatched || !std::regex_match(value, std::regex(values))))
    return refuse("invalid value '{}' for --{}", value, argument.option->longName);
  return {};
}

std::string withoutOuterBlanks(std::string_view word) {
  word.remove_prefix(std::min(word.find_first_not_of(" \t"), word.size()));
  return std::string(word.substr(0, word.find_last_not_of(" \t") + 1));
}

}  // namespace

std::string forClang(std::string_view word) { return formatted("--clang-option={}", word); }

Result<Options> readOptions(std::span<const char* const> words) {
  if (std::ranges::count(words, nullptr) != 0) return fail(NVRTC_ERROR_INVALID_INPUT, "an option is null");
  std::vector<std::string> trimmed;
  std::ranges::transform(words, std::back_inserter(trimmed), withoutOuterBlanks);
  Options options;
  std::set<std::string> given;
  for (const auto& argument : readArguments<Option>(kOptions, trimmed, kSyntax)) {
    TRY(check(argument));
    const Option& option = *argument.option;
    const std::string value = withoutOuterBlanks(argument.value.value_or(""));
    given.insert({std::string(option.shortName), formatted("{}={}", option.shortName, value)});
    if (option.apply != nullptr) option.apply(option, value, options);
  }
  for (const auto& [one, other] : kConflicts) {
    if (given.contains(one) && given.contains(other)) return refuse("-{} does not go with -{}", one, other);
  }
  return options;
}

}  // namespace vernier::nvrtc
