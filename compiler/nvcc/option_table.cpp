#include "compiler/nvcc/option_table.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Threading.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <regex>

#include "compiler/nvcc/words.h"

namespace vernier::compiler {
namespace {

using Value = const std::string&;

Status add(Options::Words& words, std::initializer_list<std::string> more) {
  words.insert(words.end(), more);
  return {};
}

Status set(auto& field, const auto& value) {
  field = value;
  return {};
}

Status ignore(Parser& /*parser*/, Value /*value*/) { return {}; }

template <auto kField, auto kValue = true>
Status turn(Parser& parser, Value /*value*/) {
  return set(parser.options.*kField, kValue);
}

template <auto kField>
Status storePath(Parser& parser, Value path) {
  return set(parser.options.*kField, unquoted(path));
}

template <Action kAction>
Status choose(Parser& parser, Value /*value*/) {
  parser.actions.insert(kAction);
  return {};
}

template <size_t kCount>
Result<size_t> oneOf(Value value, const std::array<std::string_view, kCount>& valid) {
  const auto found = std::ranges::find(valid, value);
  if (found == valid.end()) return failure("'{}' is not one of: {}", value, join(valid, ", "));
  return found - valid.begin();
}

/// The words that a shell would make of it. Several flags may also share one pair of double quotes.
Result<Options::Words> forwardedFlags(Value value, std::string_view quotes = "\"'") {
  const bool hasSeveral = value.starts_with("\"-") && value.find(" -") != std::string::npos;
  return splitLikeShell(hasSeveral ? unquoted(value) : value, quotes);
}

template <auto kField>
Status addForwarded(Parser& parser, Value flags) {
  for (Value flag : TRY(forwardedFlags(flags))) TRY(add(parser.options.*kField, {flag}));
  return {};
}

Status setThreads(Parser& parser, Value text) {
  unsigned count = 0;
  if (llvm::StringRef(text).getAsInteger(10, count)) return failure("'{}' is not a number of threads", text);
  return set(parser.options.gpuProcesses, count != 0 ? count : llvm::hardware_concurrency().compute_thread_count());
}

Status addArchitectures(Parser& parser, Value names) {
  static const std::regex kNvidia("(sm|compute|lto)_[0-9]{2,3}[af]?|native|all|all-major");
  for (Value name : splitList(names, ",[]\"\\")) {
    if (std::regex_match(name, kNvidia)) continue;
    if (!name.starts_with("gfx") && name != "host")
      return failure("'{}' is not an architecture such as sm_86, gfx1100 or host", name);
    parser.options.targets.push_back(name);
  }
  return {};
}

Status addGeneratedCode(Parser& parser, Value specification) {
  if (specification.find("arch=") == std::string::npos || specification.find("code=") == std::string::npos) {
    return failure("'{}' is not of the form arch=compute_86,code=sm_86", specification);
  }
  for (const std::string& word : splitList(specification, ",=[]\"\\")) {
    if (word != "arch" && word != "code") TRY(addArchitectures(parser, word));
  }
  return {};
}

Status setHostCompiler(Parser& parser, Value value) {
  const std::string path = unquoted(value);
  std::error_code ignored;
  return set(parser.options.hostCompiler, std::filesystem::is_directory(path, ignored) ? path + "/g++" : path);
}

Status setStandard(Parser& parser, Value name) {
  // The headers need C++11.
  if (name == "c++03") return set(parser.options.standard, "c++11");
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
  if (level.size() != 1 || level[0] < '0' || level[0] > '9') return failure("'{}' is not a level such as 2", level);
  return add(parser.options.hostFlags, {"-O" + level});
}

Result<bool> truthOf(Value value) { return TRY(oneOf<2>(value, {"true", "false"})) == 0; }

Status checkTruth(Parser& /*parser*/, Value value) {
  TRY(truthOf(value));
  return {};
}

Status setExtendedLambdas(Parser& parser, Value /*unused*/) { return set(parser.options.extendedLambdas, true); }

Status setRelocatable(Parser& parser, Value value) { return set(parser.options.relocatable, TRY(truthOf(value))); }

Status setDefaultStream(Parser& parser, Value name) {
  return set(parser.options.perThreadStream, TRY(oneOf<3>(name, {"legacy", "null", "per-thread"})) == 2);
}

Status define(Parser& parser, Value macro) {
  if (macro.starts_with("CUDA_API_PER_THREAD_DEFAULT_STREAM")) return set(parser.options.perThreadStream, true);
  return add(parser.options.preprocessorFlags, {"-D" + macro});
}

Status treatWarning(Parser& parser, std::string_view action, Value numbers) {
  for (Value number : splitList(numbers, ","))
    parser.options.warningArguments.push_back(formatted("{}={}", action, number));
  return {};
}

/// Of the options of NVIDIA's front end, only those about warnings have a meaning here.
Status addFrontEndFlags(Parser& parser, Value flags) {
  for (Value word : splitList(flags, ", \t\"'=")) {
    if (word.starts_with("-")) {
      parser.frontEndAction = word.starts_with("--diag_") ? word.substr(word.find('_') + 1) : "";
    } else if (!parser.frontEndAction.empty()) {
      TRY(treatWarning(parser, parser.frontEndAction, word));
    }
  }
  return {};
}

Status allowDeprecated(Parser& parser, Value /*value*/) {
  TRY(treatWarning(parser, "suppress", "deprecated_entity"));
  return add(parser.options.hostFlags, {"-Wno-deprecated-declarations"});
}

Status makeWarningsErrors(Parser& parser, Value kind) {
  if (kind == "all-warnings") {
    parser.options.warningArguments.push_back(kind);
    return add(parser.options.hostFlags, {"-Werror"});
  }
  if (kind == "reorder" || kind == "deprecated-declarations") {
    TRY(treatWarning(parser, "error", kind == "reorder" ? "1719" : "deprecated_entity"));
    return add(parser.options.hostFlags, {"-Werror=" + kind});
  }
  if (kind == "cross-execution-space-call") return treatWarning(parser, "error", "20011");
  TRY(oneOf<3>(kind, {"default-stream-launch", "missing-launch-bounds", "ext-lambda-captures-this"}));
  return {};
}

template <bool kOmitsSystemHeaders>
Status addDependencies(Parser& parser, Value /*value*/) {
  parser.options.dependencies.areWanted = true;
  return set(parser.options.dependencies.omitSystemHeaders, kOmitsSystemHeaders);
}

template <bool kOmitsSystemHeaders>
Status listDependencies(Parser& parser, Value value) {
  parser.actions.insert(Action::Dependencies);
  return addDependencies<kOmitsSystemHeaders>(parser, value);
}

Status refuseOptixIr(Parser& /*parser*/, Value /*value*/) {
  return failure("only NVIDIA's OptiX reads that format; for other uses of the device code, write it with -ptx");
}

Status refuseLtoIr(Parser& /*parser*/, Value /*value*/) {
  return failure(
      "only NVIDIA's tools read that format; -rdc=true -fatbin writes code that is optimised when it is linked");
}

Status checkLinkerScript(Parser& /*parser*/, Value mode) {
  if (TRY(oneOf<2>(mode, {"use-lcs", "gen-lcs"})) == 0) return {};
  return failure("Vernier's object files need no linker script; link without one");
}

template <auto kMember>
Status setForFloats(Parser& parser, Value value) {
  parser.options.floats.*kMember = TRY(truthOf(value));
  return {};
}

Status checkMachine(Parser& /*parser*/, Value bits) {
  return bits == "64" ? Status() : failure("only 64-bit programs are supported");
}

/// The other options of NVIDIA's device compiler have no meaning here.
Status setPtxOptimization(Parser& parser, Value flags) {
  for (Value flag : splitList(flags, ", \t\"")) {
    if (flag.size() == 3 && flag >= "-O0" && flag <= "-O3") parser.options.ptxOptimization = flag;
  }
  return {};
}

/// Its values are often paths, in which an apostrophe is no quote.
Status addLinkerFlags(Parser& parser, Value flags) {
  for (Value flag : TRY(forwardedFlags(flags, "\""))) TRY(add(parser.options.linkerFlags, {"-Xlinker", flag}));
  return {};
}

// clang-format off
constexpr std::array kOptions = std::to_array<Option>({
    {"o", "output-file", Takes::JoinedValue, storePath<&Options::output>, "Name the output file."},
    {"c", "compile", Takes::Nothing, choose<Action::Compile>, "Compile each source file to an object file."},
    {"odir", "output-directory", Takes::OneValue, storePath<&Options::outputFolder>, "Put outputs that have no name of their own in this folder."},
    {"dc", "device-c", Takes::Nothing, [](Parser& p, Value v) { p.options.relocatable = true; return choose<Action::Compile>(p, v); }, "The same as -rdc=true -c."},
    {"dw", "device-w", Takes::Nothing, [](Parser& p, Value v) { p.options.relocatable = false; return choose<Action::Compile>(p, v); }, "The same as -rdc=false -c."},
    {"rdc", "relocatable-device-code", Takes::OneValue, setRelocatable, "Whether device code may use that of other files. It is then compiled when it is linked."},
    {"dlink", "device-link", Takes::Nothing, choose<Action::DeviceLink>, "Link relocatable device code into an object file, or with -cubin or -fatbin into a container."},
    {"nodlink", "no-device-link", Takes::Nothing, turn<&Options::linksDeviceCode, false>, "Do not link device code when linking a program."},
    {"link", "link", Takes::Nothing, choose<Action::Link>, "Compile and link, which is the default."},
    {"lib", "lib", Takes::Nothing, choose<Action::Archive>, "Compile, and put the object files in a static library."},
    {"arbin", "archiver-binary", Takes::OneValue, storePath<&Options::archiver>, "Make that library with this program."},
    {"Xarchive", "archive-options", Takes::List, addForwarded<&Options::archiverFlags>, "Pass options to it."},
    {"run", "run", Takes::Nothing, turn<&Options::runs>, "Link the program, unless the one input is a program already, and run it."},
    {"run-args", "run-args", Takes::List, addForwarded<&Options::runArguments>, "Give it these arguments."},
    {"E", "preprocess", Takes::Nothing, choose<Action::Preprocess>, "Only preprocess, CUDA source as for the device."},
    {"cuda", "cuda", Takes::Nothing, choose<Action::HostSource>, "Write a .cu.cpp.ii file, from which the host's compiler makes the object file."},
    {"ptx", "ptx", Takes::Nothing, choose<Action::Ptx>, "Write the device code as PTX."},
    {"embed-ptx", "embed-ptx", Takes::Nothing, turn<&Options::embedsPtx>, "Embed the device code as PTX alone, to be compiled when the program runs."},
    {"Xcicc", "cicc-options", Takes::OneValue, setPtxOptimization, "With -O0 to -O3 (the default), choose how far that PTX is optimised."},
    {"lineinfo", "generate-line-info", Takes::Nothing, turn<&Options::lineInfo>, "Keep the source's line numbers for compute-sanitizer, and in that PTX."},
    {"cubin", "cubin", Takes::Nothing, choose<Action::CodeObject>, "Write the AMDGPU ELF file of the one target that -arch names, or else as -fatbin."},
    {"fatbin", "fatbin", Takes::Nothing, choose<Action::Container>, "Write the container of the device code alone."},
    {"shared", "shared", Takes::Nothing, [](Parser& p, Value) { return add(p.options.linkerFlags, {"-shared"}); }, "Link a shared library."},
    {"x", "x", Takes::OneValue, setLanguage, "Treat source files as cu, c++ or c."},
    {"I", "include-path", Takes::List, [](Parser& p, Value v) { return add(p.options.preprocessorFlags, {"-I", unquoted(v)}); }, "Search a folder for headers."},
    {"isystem", "system-include", Takes::List, [](Parser& p, Value v) { return add(p.options.preprocessorFlags, {"-isystem", unquoted(v)}); }, "Search a folder for system headers."},
    {"include", "pre-include", Takes::List, [](Parser& p, Value v) { return add(p.options.preprocessorFlags, {"-include", unquoted(v)}); }, "Include a header first."},
    {"D", "define-macro", Takes::List, define, "Define a macro."},
    {"U", "undefine-macro", Takes::List, [](Parser& p, Value v) { return add(p.options.preprocessorFlags, {"-U" + v}); }, "Undefine a macro."},
    {"L", "library-path", Takes::List, [](Parser& p, Value v) { return add(p.options.linkerFlags, {"-L" + unquoted(v)}); }, "Search a folder for libraries."},
    {"l", "library", Takes::List, [](Parser& p, Value v) { return add(p.options.linkerFlags, {"-l" + unquoted(v)}); }, "Link a library."},
    {"O", "optimize", Takes::JoinedValue, setOptimization, "Optimise host code. Device code is always optimised."},
    {"g", "debug", Takes::Nothing, [](Parser& p, Value) { return add(p.options.hostFlags, {"-g"}); }, "Add debug information to host code."},
    {"G", "device-debug", Takes::Nothing, turn<&Options::deviceDebug>, "Compile kernels for gdb, on the CPU."},
    {"w", "disable-warnings", Takes::Nothing, [](Parser& p, Value) { return add(p.options.hostFlags, {"-w"}); }, "Print no warnings."},
    {"std", "std", Takes::OneValue, setStandard, "Choose c++11, c++14, c++17 (the default) or c++20."},
    {"arch", "gpu-architecture", Takes::List, addArchitectures, "Compile for a target such as gfx1100. sm_86 and the like keep the default targets."},
    {"code", "gpu-code", Takes::List, addArchitectures, "The same as -arch."},
    {"compile-on-use", "compile-on-use", Takes::Nothing, turn<&Options::compilesOnUse>, "Compile for no target now, and each kernel when a program first uses it."},
    {"gencode", "generate-code", Takes::OneValue, addGeneratedCode, "The same, in the form arch=...,code=..."},
    {"fmad", "fmad", Takes::OneValue, setForFloats<&FloatOptions::fuses>, "Whether device code may fuse a multiply and an add."},
    {"ftz", "ftz", Takes::OneValue, setForFloats<&FloatOptions::flushes>, "Whether device code flushes denormal floats to zero."},
    {"prec-div", "prec-div", Takes::OneValue, setForFloats<&FloatOptions::dividesExactly>, "Whether device code rounds divisions of floats correctly."},
    {"prec-sqrt", "prec-sqrt", Takes::OneValue, setForFloats<&FloatOptions::takesExactRoots>, "Whether it rounds their square roots correctly."},
    {"ccbin", "compiler-bindir", Takes::OneValue, setHostCompiler, "Compile C and C++ files, and link, with this compiler."},
    {"Xcompiler", "compiler-options", Takes::List, addForwarded<&Options::hostFlags>, "Pass options to the compiler of host code."},
    {"Xlinker", "linker-options", Takes::List, addLinkerFlags, "Pass options to the linker."},
    {"cudart", "cudart", Takes::OneValue, setRuntime, "Link the static (the default) or shared runtime, or none."},
    {"default-stream", "default-stream", Takes::OneValue, setDefaultStream, "Make stream 0 the legacy stream (the default), or one per-thread."},
    {"use_fast_math", "use_fast_math", Takes::Nothing, [](Parser& p, Value) { return set(p.options.floats.isFast, true); }, "Fast sinf, expf and the like, with -ftz=true, -prec-div=false and -prec-sqrt=false."},
    {"Werror", "Werror", Takes::List, makeWarningsErrors, "Make a kind of warning, or all-warnings, an error."},
    {"diag-suppress", "diag-suppress", Takes::OneValue, [](Parser& p, Value v) { return treatWarning(p, "suppress", v); }, "Leave out the warnings to which NVIDIA's nvcc gives these numbers."},
    {"diag-warn", "diag-warn", Takes::OneValue, [](Parser& p, Value v) { return treatWarning(p, "warning", v); }, "Print them."},
    {"diag-error", "diag-error", Takes::OneValue, [](Parser& p, Value v) { return treatWarning(p, "error", v); }, "Make them errors."},
    {"Xcudafe", "cudafe-options", Takes::OneValue, addFrontEndFlags, "The same, with --diag_suppress, --diag_warning and --diag_error."},
    {"Wreorder", "Wreorder", Takes::Nothing, [](Parser& p, Value) { return treatWarning(p, "warning", "1719"); }, "Warn of members that are initialised out of order."},
    {"Wno-deprecated-declarations", "Wno-deprecated-declarations", Takes::Nothing, allowDeprecated, "Do not warn of deprecated names."},
    {"pg", "profile", Takes::Nothing, [](Parser& p, Value) { return add(p.options.hostFlags, {"-pg"}); }, "Instrument host code for gprof."},
    {"noeh", "no-exceptions", Takes::Nothing, [](Parser& p, Value) { return add(p.options.hostFlags, {"-fno-exceptions"}); }, "Turn exceptions off in host code."},
    {"ftemplate-depth", "ftemplate-depth", Takes::OneValue, [](Parser& p, Value v) { return add(p.options.hostFlags, {"-ftemplate-depth=" + v}); }, "Limit the nesting of templates."},
    {"forward-unknown-to-host-compiler", "forward-unknown-to-host-compiler", Takes::Nothing, ignore, "Pass unknown options to the compiler of host code."},
    {"optf", "options-file", Takes::List, ignore, "Read more options from a file."},
    {"M", "generate-dependencies", Takes::Nothing, listDependencies<false>, "Only write the dependencies, for make."},
    {"MM", "generate-nonsystem-dependencies", Takes::Nothing, listDependencies<true>, "The same, without system headers."},
    {"MD", "generate-dependencies-with-compile", Takes::Nothing, addDependencies<false>, "Also write a dependency file."},
    {"MMD", "generate-nonsystem-dependencies-with-compile", Takes::Nothing, addDependencies<true>, "The same, without system headers."},
    {"MF", "dependency-output", Takes::OneValue, [](Parser& p, Value v) { return set(p.options.dependencies.file, unquoted(v)); }, "Name the dependency file."},
    {"MT", "dependency-target-name", Takes::OneValue, [](Parser& p, Value v) { return set(p.options.dependencies.target, v); }, "Name its target."},
    {"MP", "generate-dependency-targets", Takes::Nothing, [](Parser& p, Value) { return set(p.options.dependencies.haveEmptyRules, true); }, "Add an empty rule for each header."},
    {"res-usage", "resource-usage", Takes::Nothing, turn<&Options::resourceUsage>, "Report each kernel's path and resources on each target."},
    {"v", "verbose", Takes::Nothing, turn<&Options::verbose>, "Print the commands that are run."},
    {"dryrun", "dryrun", Takes::Nothing, turn<&Options::dryRun>, "Print them, and run none."},
    {"save-temps", "save-temps", Takes::Nothing, turn<&Options::keep>, "The same as --keep."},
    {"keep", "keep", Takes::Nothing, turn<&Options::keep>, "Keep intermediate files, with the IR of each stage."},
    {"keep-dir", "keep-dir", Takes::OneValue, storePath<&Options::keepFolder>, "Keep them in this folder."},
    {"clean", "clean-targets", Takes::Nothing, turn<&Options::cleans>, "Compile nothing, and remove the files that this command would write."},
    {"optix-ir", "optix-ir", Takes::Nothing, refuseOptixIr, "Refused, since there is no OptiX."},
    {"ltoir", "ltoir", Takes::Nothing, refuseLtoIr, "Refused. Use -rdc=true -fatbin."},
    {"arch-ls", "list-gpu-arch", Takes::Nothing, choose<Action::ShowVirtualArchitectures>, "List the virtual architectures of CUDA 12.8, all of which are accepted."},
    {"code-ls", "list-gpu-code", Takes::Nothing, choose<Action::ShowRealArchitectures>, "List its real ones."},
    {"h", "help", Takes::Nothing, choose<Action::ShowHelp>, "Print this text."},
    {"V", "version", Takes::Nothing, choose<Action::ShowVersion>, "Print the version."},

    {"nvrtc", "nvrtc", Takes::Nothing, turn<&Options::forNvrtc>},
    {"precompile-prelude", "precompile-prelude", Takes::Nothing, turn<&Options::precompilesPrelude>},
    {"clang-option", "clang-option", Takes::OneValue, [](Parser& p, Value v) { return add(p.options.preprocessorFlags, {v}); }},
    {"m", "machine", Takes::JoinedValue, checkMachine},
    {"static-global-template-stub", "static-global-template-stub", Takes::OneValue, checkTruth},
    {"device-entity-has-hidden-visibility", "device-entity-has-hidden-visibility", Takes::OneValue, checkTruth},
    {"device-stack-protector", "device-stack-protector", Takes::OneValue, checkTruth},
    {"brief-diag", "brief-diagnostics", Takes::OneValue, checkTruth},
    {"hls", "host-linker-script", Takes::OneValue, checkLinkerScript},
    {"t", "threads", Takes::JoinedValue, setThreads},
    {"maxrregcount", "maxrregcount", Takes::OneValue, ignore},
    {"Xptxas", "ptxas-options", Takes::OneValue, ignore},
    {"Xnvlink", "nvlink-options", Takes::OneValue, ignore},
    {"Xfatbin", "fatbin-options", Takes::OneValue, ignore},
    {"dopt", "dopt", Takes::OneValue, ignore},
    {"split-compile", "split-compile", Takes::OneValue, ignore},
    {"Ofc", "Ofast-compile", Takes::OneValue, ignore},
    {"compress-mode", "compress-mode", Takes::OneValue, ignore},
    {"cudadevrt", "cudadevrt", Takes::OneValue, ignore},
    {"ldir", "libdevice-directory", Takes::OneValue, ignore},
    {"target-dir", "target-directory", Takes::OneValue, ignore},
    {"ftemplate-backtrace-limit", "ftemplate-backtrace-limit", Takes::OneValue, ignore},
    {"frandom-seed", "frandom-seed", Takes::OneValue, ignore},
    {"opt-info", "optimization-info", Takes::OneValue, ignore},
    {"time", "time", Takes::OneValue, ignore},
    {"extended-lambda", "extended-lambda", Takes::Nothing, setExtendedLambdas},
    {"expt-extended-lambda", "expt-extended-lambda", Takes::Nothing, setExtendedLambdas},
    {"split-compile-extended", "split-compile-extended", Takes::OneValue, ignore},
    {"fdevice-time-trace", "fdevice-time-trace", Takes::OneValue, ignore},
    {"e", "entries", Takes::OneValue, ignore},
    {"jtd", "jump-table-density", Takes::OneValue, ignore},
    {"qpp-config", "qpp-config", Takes::OneValue, ignore},
    {"idp", "input-drive-prefix", Takes::OneValue, ignore},
    {"ddp", "dependency-drive-prefix", Takes::OneValue, ignore},
    {"dp", "drive-prefix", Takes::OneValue, ignore},
    {"m64", "m64", Takes::Nothing, ignore},
    {"gen-opt-lto", "gen-opt-lto", Takes::Nothing, ignore},
    {"reloc-ptx", "relocatable-ptx", Takes::Nothing, ignore},
    {"fdevice-syntax-only", "fdevice-syntax-only", Takes::Nothing, ignore},
    {"nohdinitlist", "no-host-device-initializer-list", Takes::Nothing, ignore},
    {"nohdmoveforward", "no-host-device-move-forward", Takes::Nothing, ignore},
    {"no-align-double", "no-align-double", Takes::Nothing, ignore},
    {"astoolspatch", "compile-as-tools-patch", Takes::Nothing, ignore},
    {"aug-hls", "augment-host-linker-script", Takes::Nothing, ignore},
    {"r", "host-relocatable-link", Takes::Nothing, ignore},
    {"force-cl-env-setup", "force-cl-env-setup", Takes::Nothing, ignore},
    {"expt-relaxed-constexpr", "expt-relaxed-constexpr", Takes::Nothing, ignore},
    {"Wno-deprecated-gpu-targets", "Wno-deprecated-gpu-targets", Takes::Nothing, ignore},
    {"Wdefault-stream-launch", "Wdefault-stream-launch", Takes::Nothing, ignore},
    {"Wmissing-launch-bounds", "Wmissing-launch-bounds", Takes::Nothing, ignore},
    {"Wext-lambda-captures-this", "Wext-lambda-captures-this", Takes::Nothing, ignore},
    {"ewp", "extensible-whole-program", Takes::Nothing, ignore},
    {"dlto", "dlink-time-opt", Takes::Nothing, ignore},
    {"lto", "lto", Takes::Nothing, ignore},
    {"no-compress", "no-compress", Takes::Nothing, ignore},
    {"restrict", "restrict", Takes::Nothing, ignore},
    {"src-in-ptx", "source-in-ptx", Takes::Nothing, ignore},
    {"extra-device-vectorization", "extra-device-vectorization", Takes::Nothing, ignore},
    {"allow-unsupported-compiler", "allow-unsupported-compiler", Takes::Nothing, ignore},
    {"err-no", "display-error-number", Takes::Nothing, ignore},
    {"no-err-no", "no-display-error-number", Takes::Nothing, ignore},
    {"use-local-env", "use-local-env", Takes::Nothing, ignore},
    {"keep-device-functions", "keep-device-functions", Takes::Nothing, ignore},
    {"objtemp", "objdir-as-tempdir", Takes::Nothing, ignore},
    {"noprof", "dont-use-profile", Takes::Nothing, ignore},
    {"forward-unknown-to-host-linker", "forward-unknown-to-host-linker", Takes::Nothing, ignore},
    {"forward-unknown-opts", "forward-unknown-opts", Takes::Nothing, ignore},
});
// clang-format on

}  // namespace

std::span<const Option> allOptions() { return kOptions; }

}  // namespace vernier::compiler
