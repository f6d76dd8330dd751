#include "compiler/nvcc/commands.h"

#include <algorithm>
#include <iomanip>

#include "compiler/lower/precision.h"
#include "compiler/nvcc/host_flags.h"
#include "compiler/nvcc/own_libraries.h"
#include "compiler/support/tools.h"

namespace vernier::compiler {
namespace {

void append(Command& command, const Command& more) { command.insert(command.end(), more.begin(), more.end()); }

/// A C string literal for any bytes.
std::string stringLiteral(std::string_view text) {
  std::string literal = "\"";
  for (const unsigned char byte : text) {
    literal +=
        std::isalnum(byte) != 0 || byte == '/' ? std::string(1, static_cast<char>(byte)) : formatted("\\{:03o}", +byte);
  }
  return literal + "\"";
}

/// Without --cuda-path, clang reads an installed NVIDIA toolkit even where it has no use for one.
Command clang() {
  return {tools::kClang, "--cuda-path=/nonexistent", "--rocm-path=/nonexistent", "-Qunused-arguments"};
}

/// The plugin decides on warnings. The first two are for the preprocessor alone, which runs without it.
Command lenientDialect(const Options& options) {
  Command flags{"-Wno-unknown-warning-option", "-Wno-reserved-user-defined-literal", "-Xclang",
                "-fcuda-allow-variadic-functions"};
  Command arguments = options.warningArguments;
  if (options.action >= Action::Ptx) arguments.emplace_back("no-host-side");
  if (std::ranges::count(options.hostFlags, "-fpermissive") != 0) arguments.emplace_back("permissive");
  for (const std::string& argument : arguments) flags.push_back("-fplugin-arg-vernier_tolerance-" + argument);
  return flags;
}

Command floatFlags(const FloatOptions& floats) {
  Command flags;
  const auto markFunctions = [&](const char* mark) {
    append(flags, {"-Xclang", "-default-function-attr", "-Xclang", mark});
  };
  if (floats.isFast) flags.emplace_back("-D__CLANG_GPU_APPROX_TRANSCENDENTALS__");
  if (!floats.fuses) append(flags, {"-ffp-contract=off", "-D__VERNIER_NO_FMAD__"});
  if (floats.flushes.value_or(floats.isFast)) flags.emplace_back("-fgpu-flush-denormals-to-zero");
  if (!floats.dividesExactly.value_or(!floats.isFast)) {
    markFunctions(kLooseDivision);
    if (floats.isFast) markFunctions(kFastDivision);
  }
  if (!floats.takesExactRoots.value_or(!floats.isFast)) markFunctions(kLooseRoot);
  return flags;
}

}  // namespace

Commands::Commands(const Options& options, const Toolkit& toolkit) : options_(options), toolkit_(toolkit) {
  if (std::ranges::count(options.inputs, Language::Cuda, &Input::language) != 0)
    clangFlags_ = hostFlagsForClang(options);
  // The host's compiler may be told to put it into a shared library, and would number the debug files its own way.
  if (options.action == Action::HostSource) append(clangFlags_, {"-fPIC", "-g0"});
}

Command Commands::dependencyFlags(const std::string& file) const {
  if (!options_.dependencies.areWanted) return {};
  const std::string flag = options_.dependencies.omitSystemHeaders ? "-MM" : "-M";
  return {options_.action == Action::Dependencies ? flag : flag + "D", "-MF", file, "-MT", "target"};
}

bool Commands::usesOpenMp() const {
  return std::ranges::any_of(options_.hostFlags, [](const std::string& flag) { return flag == "-fopenmp"; });
}

std::string Commands::toolkitDefinition() const {
  return "-D__VERNIER_TOOLKIT_LIBRARIES__=" + stringLiteral(toolkit_.libraries().native());
}

/// The toolkit's headers come before the user's system folders, which may hold another CUDA.
Command Commands::preprocessorFlags() const {
  Command flags{"-D__NVCC__",
                "-D__CUDACC_VER_MAJOR__=12",
                "-D__CUDACC_VER_MINOR__=8",
                "-D__CUDACC_VER_BUILD__=0",
                "-D__CUDA_API_VER_MAJOR__=12",
                "-D__CUDA_API_VER_MINOR__=8",
                "-D__NVCC_DIAG_PRAGMA_SUPPORT__=1",
                "-D__VERNIER__",
                "-isystem",
                toolkit_.headers()};
  if (options_.perThreadStream) flags.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
  append(flags, options_.preprocessorFlags);
  return flags;
}

Command Commands::frontEnd(const char* side, const Unit& unit) const {
  Command command = clang();
  append(command, {"-x", "cuda", side, "-nocudainc", "-nocudalib", "--cuda-gpu-arch=sm_86", "--no-offload-new-driver"});
  // Without this version, clang emits the launch calls of CUDA 9.
  append(command, {"-Xclang", "-target-sdk-version=12.8"});
  append(command, lenientDialect(options_));
  // A function that ends without its `return` still returns.
  command.emplace_back("-fno-strict-return");
  command.push_back("-fplugin=" + toolkit_.dialectPlugin().native());
  append(command, {"-D__CUDACC__", "-D__CUDA_ARCH_LIST__=860", "-D__CUDACC_EXTENDED_LAMBDA__",
                   "-D__CUDACC_RELAXED_CONSTEXPR__", "-include", "vernier/prelude.h"});
  // NVIDIA's nvcc does this, and programs forget that they need it.
  if (options_.extendedLambdas) append(command, {"-include", "functional"});
  if (options_.relocatable) append(command, {"-fgpu-rdc", "-cuid=" + unit.id, "-D__CUDACC_RDC__"});
  if (options_.deviceDebug) command.emplace_back("-D__CUDACC_DEBUG__");
  // The prelude reaches clang's own headers as <include/NAME>, so <stddef.h> and the like are not found.
  if (options_.forNvrtc)
    append(command, {"-D__CUDACC_RTC__", "-nostdinc", "-nobuiltininc", "-idirafter", tools::kClangResources});
  command.push_back("-std=" + (options_.standard.empty() ? "gnu++17" : options_.standard));
  append(command, preprocessorFlags());
  return command;
}

Command Commands::deviceSide(const Unit& unit) const {
  Command command = frontEnd("--cuda-device-only", unit);
  // With this, device code may name the host's functions and variables. The plugin refuses what nvcc does.
  append(command, {"-Xclang", "--hipstdpar"});
  append(command, {"--cuda-feature=+ptx87", "-O3", "-fno-strict-float-cast-overflow", "-DCUDA_DOUBLE_MATH_FUNCTIONS"});
  if (std::ranges::count(options_.hostFlags, "-w") != 0) command.emplace_back("-w");
  // CUB, like much CUDA code, reads memory as another type than it was written as.
  command.emplace_back("-fno-strict-aliasing");
  append(command, sharedHostFlags(clangFlags_));
  // With a later version, <omp.h> needs the pragmas that this side ignores.
  if (usesOpenMp()) command.emplace_back("-D_OPENMP=201511");
  append(command, floatFlags(options_.floats));
  append(command, dependencyFlags(unit.deviceRule()));
  command.push_back(unit.input.path);
  return command;
}

Command Commands::deviceIr(const Unit& unit, const std::string& output) const {
  Command command = deviceSide(unit);
  // Line tables are for the messages of the stages that follow.
  append(command, {"-Xclang", "-disable-llvm-passes", "-Xclang", "-dwarf-version=5", "-Xclang",
                   options_.deviceDebug ? "-debug-info-kind=standalone" : "-debug-info-kind=line-tables-only"});
  if (!options_.deviceDebug) command.emplace_back("-fdebug-compilation-dir=.");
  append(command, {"-emit-llvm", "-c", "-o", output});
  return command;
}

Command Commands::forEmptyFile(Side side) const {
  const Unit empty{{"/dev/null", Language::Cuda}, "", ""};
  if (side == Side::Host) return hostSide(empty);
  Command command = deviceSide(empty);
  const bool writesPtx = options_.embedsPtx || options_.action == Action::Ptx;
  command.push_back(writesPtx ? options_.ptxOptimization : "-O3");
  return command;
}

Command Commands::irForPtx(const Unit& unit, const std::string& output) const {
  Command command = deviceSide(unit);
  append(command, {options_.ptxOptimization, "-Xclang", "-disable-llvm-passes"});
  if (options_.lineInfo) append(command, {"-Xclang", "-debug-info-kind=line-directives-only"});
  append(command, {"-emit-llvm", "-c", "-o", output});
  return command;
}

Command Commands::hostSide(const Unit& unit) const {
  const Language language = unit.input.language;
  Command command{options_.hostCompiler, "-x", language == Language::C ? "c" : "c++"};
  if (language == Language::Assembly) command.back() = "assembler-with-cpp";
  if (language == Language::Cuda) {
    command = frontEnd("--cuda-host-only", unit);
  } else {
    if (language == Language::Cxx && !options_.standard.empty()) command.push_back("-std=" + options_.standard);
    append(command, preprocessorFlags());
  }
  append(command, language == Language::Cuda ? clangFlags_ : options_.hostFlags);
  append(command, dependencyFlags(unit.hostRule()));
  command.push_back(unit.input.path);
  return command;
}

Command Commands::forClangd(const Unit& unit) const {
  Command command = hostSide(unit);
  if (unit.input.language != Language::Cuda) return command;
  // An older clangd knows neither this option nor CUDA 12.
  std::erase(command, "--no-offload-new-driver");
  append(command, {"-Xclang", "-target-sdk-version=11.5"});
  // No clangd loads the plugin, without which these are errors.
  append(command, {"-Wno-c++11-narrowing", "-Wno-register", "-Wno-invalid-constexpr", "-Wno-dynamic-exception-spec",
                   "-Wno-missing-template-arg-list-after-template-kw", "-Wno-non-pod-varargs"});
  return command;
}

Command Commands::preprocess(const Unit& unit, Side side, const std::string& output) const {
  Command command = side == Side::Device ? deviceSide(unit) : hostSide(unit);
  command.emplace_back("-E");
  if (!output.empty()) append(command, {"-o", output});
  return command;
}

Command Commands::hostIr(const Unit& unit, const std::string& container, const std::string& output) const {
  Command command = hostSide(unit);
  append(command, {toolkitDefinition(), "-include", "vernier/toolkit_record.h"});
  append(command, {"-Xclang", "-fcuda-include-gpubinary", "-Xclang", container});
  append(command, {"-emit-llvm", "-Xclang", "-disable-llvm-passes", "-c", "-o", output});
  return command;
}

Command Commands::hostObject(const Unit& unit, const std::string& object) const {
  Command command = hostSide(unit);
  append(command, {"-c", "-o", object});
  return command;
}

Command Commands::objectFromIr(const std::string& ir, const std::string& object) const {
  Command command = clang();
  append(command, clangFlags_);
  append(command, {"-w", "-x", "ir", "-c", ir, "-o", object});
  return command;
}

Command Commands::assemblyFromIr(const std::string& ir, const std::string& output) const {
  Command command = objectFromIr(ir, output);
  append(command, {"-S", "-fno-integrated-as", "-fno-verbose-asm"});
  return command;
}

Command Commands::link(const Command& linkables, const std::string& output) const {
  const std::string libraries = toolkit_.libraries();
  Command command{options_.hostCompiler, "-o", output};
  // These two come first, so that libcudart is ours even where a Makefile adds a folder with another.
  command.push_back("-L" + libraries);
  const auto runPathPlace = std::ssize(command);
  append(command, options_.hostFlags);
  // A program made only of C++ files has no record of the toolkit yet.
  append(command,
         {toolkitDefinition(), "-w", "-x", "c++", toolkit_.headers() / "vernier" / "toolkit_record.h", "-x", "none"});
  // As with NVIDIA's nvcc, a library may come before the objects that use it.
  command.emplace_back("-Wl,--start-group");
  append(command, linkables);
  append(command, options_.linkerFlags);
  append(command, {"-Wl,--end-group", "-lcudadevrt"});
  if (options_.runtime != RuntimeLinkage::None)
    command.emplace_back(options_.runtime == RuntimeLinkage::Static ? "-lcudart_static" : "-lcudart");
  const auto needsRunPath = [](const std::string& word) {
    return word.starts_with("-l") && needsSharedLibrary(word.substr(2));
  };
  if (std::ranges::any_of(command, needsRunPath))
    command.insert(command.begin() + runPathPlace, {"-Xlinker", "-rpath", "-Xlinker", libraries});
  // For the libraries that other libraries need, the linker would ask the loader's cache.
  append(command, {"-Xlinker", "-rpath-link", "-Xlinker", libraries});
  append(command, {"-lstdc++", "-lm", "-ldl", "-pthread"});
  return command;
}

}  // namespace vernier::compiler
