#include "compiler/nvcc/options.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <optional>
#include <regex>

namespace vernier::compiler {
namespace {

using Value = const std::string&;

struct Parser {
  Options options;
  std::optional<Language> language;
};

enum class Takes : uint8_t {
  Nothing,
  /// After `=`, or as the next argument.
  OneValue,
  /// The same, or stuck to the short name, as in -O2.
  JoinedValue,
  /// Like JoinedValue, split at commas.
  List,
};

struct Option {
  std::string_view shortName;
  std::string_view longName;
  Takes takes;
  Status (*apply)(Parser&, Value);
  /// Empty for an option that is accepted and means nothing here.
  std::string_view help{};
};

Status add(Options::Words& words, std::initializer_list<std::string> more) {
  words.insert(words.end(), more);
  return {};
}

Status set(auto& field, const auto& value) {
  field = value;
  return {};
}

Status ignore(Parser& /*parser*/, Value /*value*/) { return {}; }
Status notYet(Parser& /*parser*/, Value /*value*/) { return failure("not supported yet"); }

template <size_t kCount>
Result<size_t> oneOf(Value value, const std::array<std::string_view, kCount>& valid) {
  const auto found = std::ranges::find(valid, value);
  if (found == valid.end()) return failure("'", value, "' is not one of: ", join(valid, ", "));
  return found - valid.begin();
}

/// A comma stays in its piece after a backslash, or between double quotes.
Options::Words splitAtCommas(std::string_view text) {
  Options::Words pieces(1);
  bool inQuotes = false;
  for (size_t index = 0; index < text.size(); ++index) {
    if (text.substr(index).starts_with("\\,")) {
      pieces.back() += text[++index];
    } else if (text[index] == ',' && !inQuotes) {
      pieces.emplace_back();
    } else {
      inQuotes = inQuotes != (text[index] == '"');
      pieces.back() += text[index];
    }
  }
  std::erase(pieces, "");
  return pieces;
}

/// Several flags may come as one value, with blanks between them and quotes around them.
Options::Words forwardedFlags(Value value) {
  const bool quoted = value.size() >= 2 && value.front() == '"' && value.back() == '"';
  return splitList(quoted ? value.substr(1, value.size() - 2) : value, " \t");
}

Status addArchitecture(Parser& parser, Value name) {
  static const std::regex kNvidia("(sm|compute|lto)_[0-9]{2,3}[af]?|native|all|all-major");
  if (std::regex_match(name, kNvidia)) return {};
  if (!name.starts_with("gfx") && name != "host")
    return failure("'", name, "' is not an architecture such as sm_86, gfx1100 or host");
  return add(parser.options.targets, {name});
}

Status addGeneratedCode(Parser& parser, Value specification) {
  if (specification.find("arch=") == std::string::npos || specification.find("code=") == std::string::npos) {
    return failure("'", specification, "' is not of the form arch=compute_86,code=sm_86");
  }
  for (const std::string& word : splitList(specification, ",=[]\"\\")) {
    if (word != "arch" && word != "code") TRY(addArchitecture(parser, word));
  }
  return {};
}

Status setHostCompiler(Parser& parser, Value path) {
  std::error_code ignored;
  return set(parser.options.hostCompiler, std::filesystem::is_directory(path, ignored) ? path + "/g++" : path);
}

Status setStandard(Parser& parser, Value name) {
  TRY(oneOf<4>(name, {"c++11", "c++14", "c++17", "c++20"}));
  return set(parser.options.standard, name);
}

Status setLanguage(Parser& parser, Value name) {
  return set(parser.language, static_cast<Language>(TRY(oneOf<3>(name, {"cu", "c++", "c"}))));
}

Status setRuntime(Parser& parser, Value name) {
  return set(parser.options.runtime, static_cast<RuntimeLinkage>(TRY(oneOf<3>(name, {"static", "shared", "none"}))));
}

Status setOptimization(Parser& parser, Value level) {
  if (level.size() != 1 || level[0] < '0' || level[0] > '9') return failure("'", level, "' is not a level such as 2");
  return add(parser.options.hostFlags, {"-O" + level});
}

Status setContraction(Parser& parser, Value value) {
  const bool fuses = TRY(oneOf<2>(value, {"true", "false"})) == 0;
  return add(parser.options.deviceFlags, {fuses ? "-ffp-contract=fast" : "-ffp-contract=off"});
}

Status checkMachine(Parser& /*parser*/, Value bits) {
  return bits == "64" ? Status() : failure("only 64-bit programs are supported");
}

Status addHostFlags(Parser& parser, Value flags) {
  for (Value flag : forwardedFlags(flags)) parser.options.hostFlags.push_back(flag);
  return {};
}

Status addLinkerFlags(Parser& parser, Value flags) {
  for (Value flag : forwardedFlags(flags)) TRY(add(parser.options.linkerFlags, {"-Xlinker", flag}));
  return {};
}

// clang-format off
constexpr std::array kOptions = std::to_array<Option>({
    {"o", "output-file", Takes::OneValue, [](Parser& p, Value v) { return set(p.options.output, v); }, "Name the output file."},
    {"c", "compile", Takes::Nothing, [](Parser& p, Value) { return set(p.options.action, Action::Compile); }, "Compile each source file to an object file."},
    {"cubin", "cubin", Takes::Nothing, [](Parser& p, Value) { return set(p.options.action, Action::CodeObject); }, "Write the AMDGPU ELF file of one target."},
    {"fatbin", "fatbin", Takes::Nothing, [](Parser& p, Value) { return set(p.options.action, Action::Container); }, "Write the container of the device code alone."},
    {"shared", "shared", Takes::Nothing, [](Parser& p, Value) { return add(p.options.linkerFlags, {"-shared"}); }, "Link a shared library."},
    {"x", "x", Takes::OneValue, setLanguage, "Treat source files as cu, c++ or c."},
    {"I", "include-path", Takes::List, [](Parser& p, Value v) { return add(p.options.preprocessorFlags, {"-I", v}); }, "Search a folder for headers."},
    {"isystem", "system-include", Takes::List, [](Parser& p, Value v) { return add(p.options.preprocessorFlags, {"-isystem", v}); }, "Search a folder for system headers."},
    {"include", "pre-include", Takes::List, [](Parser& p, Value v) { return add(p.options.preprocessorFlags, {"-include", v}); }, "Include a header first."},
    {"D", "define-macro", Takes::List, [](Parser& p, Value v) { return add(p.options.preprocessorFlags, {"-D" + v}); }, "Define a macro."},
    {"U", "undefine-macro", Takes::List, [](Parser& p, Value v) { return add(p.options.preprocessorFlags, {"-U" + v}); }, "Undefine a macro."},
    {"L", "library-path", Takes::List, [](Parser& p, Value v) { return add(p.options.linkerFlags, {"-L" + v}); }, "Search a folder for libraries."},
    {"l", "library", Takes::List, [](Parser& p, Value v) { return add(p.options.linkerFlags, {"-l" + v}); }, "Link a library."},
    {"O", "optimize", Takes::JoinedValue, setOptimization, "Optimise host code. Device code is always optimised."},
    {"g", "debug", Takes::Nothing, [](Parser& p, Value) { return add(p.options.hostFlags, {"-g"}); }, "Add debug information to host code."},
    {"G", "device-debug", Takes::Nothing, [](Parser& p, Value) { return set(p.options.deviceDebug, true); }, "Compile kernels for gdb, on the CPU."},
    {"w", "disable-warnings", Takes::Nothing, [](Parser& p, Value) { return add(p.options.hostFlags, {"-w"}); }, "Print no warnings."},
    {"std", "std", Takes::OneValue, setStandard, "Choose c++11, c++14, c++17 (the default) or c++20."},
    {"arch", "gpu-architecture", Takes::List, addArchitecture, "Compile for a target such as gfx1100. sm_86 and the like keep the default targets."},
    {"code", "gpu-code", Takes::List, addArchitecture, "The same as -arch."},
    {"gencode", "generate-code", Takes::OneValue, addGeneratedCode, "The same, in the form arch=...,code=..."},
    {"fmad", "fmad", Takes::OneValue, setContraction, "Whether device code may fuse a multiply and an add."},
    {"ccbin", "compiler-bindir", Takes::OneValue, setHostCompiler, "Compile C and C++ files, and link, with this compiler."},
    {"Xcompiler", "compiler-options", Takes::List, addHostFlags, "Pass options to the compiler of host code."},
    {"Xlinker", "linker-options", Takes::List, addLinkerFlags, "Pass options to the linker."},
    {"cudart", "cudart", Takes::OneValue, setRuntime, "Link the static (the default) or shared runtime, or none."},
    {"MD", "generate-dependencies-with-compile", Takes::Nothing, [](Parser& p, Value) { return add(p.options.dependencyFlags, {"-MD"}); }, "Also write a dependency file."},
    {"MMD", "generate-nonsystem-dependencies-with-compile", Takes::Nothing, [](Parser& p, Value) { return add(p.options.dependencyFlags, {"-MMD"}); }, "The same, without system headers."},
    {"MF", "dependency-output", Takes::OneValue, [](Parser& p, Value v) { return add(p.options.dependencyFlags, {"-MF", v}); }, "Name the dependency file."},
    {"MT", "dependency-target-name", Takes::OneValue, [](Parser& p, Value v) { return add(p.options.dependencyFlags, {"-MT", v}); }, "Name its target."},
    {"res-usage", "resource-usage", Takes::Nothing, [](Parser& p, Value) { return set(p.options.resourceUsage, true); }, "Report each kernel's path and resources on each target."},
    {"v", "verbose", Takes::Nothing, [](Parser& p, Value) { return set(p.options.verbose, true); }, "Print the commands that are run."},
    {"keep", "keep", Takes::Nothing, [](Parser& p, Value) { return set(p.options.keep, true); }, "Keep intermediate files, with the IR of each stage."},
    {"keep-dir", "keep-dir", Takes::OneValue, [](Parser& p, Value v) { return set(p.options.keepFolder, v); }, "Keep them in this folder."},
    {"h", "help", Takes::Nothing, [](Parser& p, Value) { return set(p.options.action, Action::ShowHelp); }, "Print this text."},
    {"V", "version", Takes::Nothing, [](Parser& p, Value) { return set(p.options.action, Action::ShowVersion); }, "Print the version."},

    {"m", "machine", Takes::JoinedValue, checkMachine},
    {"t", "threads", Takes::OneValue, ignore},
    {"lineinfo", "generate-line-info", Takes::Nothing, ignore},
    {"maxrregcount", "maxrregcount", Takes::OneValue, ignore},
    {"Xptxas", "ptxas-options", Takes::OneValue, ignore},
    {"use_fast_math", "use_fast_math", Takes::Nothing, ignore},
    {"extended-lambda", "extended-lambda", Takes::Nothing, ignore},
    {"expt-extended-lambda", "expt-extended-lambda", Takes::Nothing, ignore},
    {"expt-relaxed-constexpr", "expt-relaxed-constexpr", Takes::Nothing, ignore},
    {"Wno-deprecated-gpu-targets", "Wno-deprecated-gpu-targets", Takes::Nothing, ignore},

    {"rdc", "relocatable-device-code", Takes::OneValue, [](Parser& p, Value v) { return v == "false" ? Status() : notYet(p, v); }},
    {"default-stream", "default-stream", Takes::OneValue, [](Parser& p, Value v) { return v == "legacy" ? Status() : notYet(p, v); }},
    {"dc", "device-c", Takes::Nothing, notYet},
    {"dlink", "device-link", Takes::Nothing, notYet},
    {"lib", "lib", Takes::Nothing, notYet},
    {"ptx", "ptx", Takes::Nothing, notYet},
});
// clang-format on

struct Match {
  const Option* option = nullptr;
  std::optional<std::string> value;
};

Match findOption(std::string_view argument) {
  const bool isLong = argument.starts_with("--");
  const std::string_view text = argument.substr(isLong ? 2 : 1);
  const size_t equals = text.find('=');
  for (const Option& option : kOptions) {
    if (text.substr(0, equals) != (isLong ? option.longName : option.shortName)) continue;
    if (equals == std::string_view::npos) return {&option, std::nullopt};
    return {&option, std::string(text.substr(equals + 1))};
  }
  for (const Option& option : kOptions) {
    const bool joins = !isLong && option.takes >= Takes::JoinedValue && option.shortName.size() == 1;
    if (joins && text.starts_with(option.shortName)) return {&option, std::string(text.substr(1))};
  }
  return {};
}

Status applyOption(Parser& parser, const Option& option, Value value) {
  if (option.takes != Takes::List) return option.apply(parser, value);
  for (Value piece : splitAtCommas(value)) TRY(option.apply(parser, piece));
  return {};
}

Result<Language> languageOf(Value path, std::optional<Language> forced) {
  const std::string ending = std::filesystem::path(path).extension();
  if (ending == ".o" || ending == ".a" || ending == ".so" || path.find(".so.") != std::string::npos)
    return Language::Linkable;
  if (forced) return *forced;
  if (ending == ".cu") return Language::Cuda;
  if (ending == ".cpp" || ending == ".cc" || ending == ".cxx") return Language::Cxx;
  if (ending == ".c") return Language::C;
  return failure("cannot tell what '", path, "' is; name a .cu, .cpp, .c, .o, .a or .so file, or use -x");
}

Status checkInputs(const Options& options) {
  if (options.action == Action::ShowHelp || options.action == Action::ShowVersion) return {};
  if (options.inputs.empty()) return failure("no input files; see nvcc --help");
  if (options.action == Action::Link) return {};
  if (options.inputs.size() > 1 && !options.output.empty())
    return failure("-o cannot name the outputs of several files");
  for (const Input& input : options.inputs) {
    if (input.language == Language::Linkable)
      return failure("'", input.path, "' is not a source file, and nothing is linked");
    if ((options.action == Action::CodeObject || options.action == Action::Container) &&
        input.language != Language::Cuda)
      return failure(options.action == Action::CodeObject ? "-cubin" : "-fatbin", ": '", input.path,
                     "' is not CUDA source");
  }
  return {};
}

}  // namespace

Result<Options> parseOptions(std::span<const std::string> arguments) {
  Parser parser;
  for (size_t index = 0; index < arguments.size(); ++index) {
    Value argument = arguments[index];
    if (!argument.starts_with('-')) {
      parser.options.inputs.push_back({argument});
      continue;
    }
    Match match = findOption(argument);
    if (match.option == nullptr) return failure("unknown option '", argument, "'");
    if (match.option->takes == Takes::Nothing && match.value) return failure("option '", argument, "' takes no value");
    if (match.option->takes != Takes::Nothing && !match.value) {
      if (++index == arguments.size()) return failure("option '", argument, "' needs a value");
      match.value = arguments[index];
    }
    const Status applied = applyOption(parser, *match.option, match.value.value_or(""));
    if (!applied.ok()) return failure("option '", argument, "': ", applied.error().message);
  }
  for (Input& input : parser.options.inputs) input.language = TRY(languageOf(input.path, parser.language));
  TRY(checkInputs(parser.options));
  return std::move(parser.options);
}

std::string helpText() {
  std::string text = "Usage: nvcc [OPTIONS] FILE...\n\nBuilds CUDA programs for AMD GPUs and the CPU.\n\n";
  for (const Option& option : kOptions) {
    if (option.help.empty()) continue;
    text += concat("  -", option.shortName, ", --", option.longName, option.takes != Takes::Nothing ? " VALUE" : "",
                   "\n      ", option.help, "\n");
  }
  return text +
         "\nWithout a target, SCALE_TARGETS names them, or else the AMD GPUs of this machine. The CPU is always one.\n";
}

}  // namespace vernier::compiler
