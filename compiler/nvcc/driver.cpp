#include "compiler/nvcc/driver.h"

#include <algorithm>
#include <cstdio>
#include <iomanip>

#include "common/container.h"
#include "common/files.h"
#include "compiler/nvcc/device_code.h"
#include "compiler/nvcc/host_side.h"
#include "compiler/nvcc/targets.h"
#include "compiler/support/process.h"
#include "compiler/support/tools.h"

namespace vernier::compiler {
namespace {

namespace fs = std::filesystem;

void append(Command& command, const Command& more) { command.insert(command.end(), more.begin(), more.end()); }

/// A C string literal for any bytes.
std::string stringLiteral(std::string_view text) {
  std::string literal = "\"";
  for (const unsigned char byte : text) {
    literal += std::isalnum(byte) != 0 || byte == '/' ? std::string(1, static_cast<char>(byte))
                                                      : concat("\\", std::oct, std::setw(3), std::setfill('0'), +byte);
  }
  return literal + "\"";
}

/// The options for host code that change what source means, and so must hold for device code too.
Command sharedHostFlags(const Command& flags) {
  constexpr std::array kPrefixes{"-D",
                                 "-U",
                                 "-I",
                                 "-isystem",
                                 "-include",
                                 "-std=",
                                 "-fno-strict-aliasing",
                                 "-funsigned-char",
                                 "-fsigned-char",
                                 "-fwrapv",
                                 "-fno-exceptions",
                                 "-fno-rtti",
                                 "-Wno-"};
  Command shared;
  bool valueFollows = false;
  for (const std::string& flag : flags) {
    if (valueFollows || std::ranges::any_of(kPrefixes, [&](const char* prefix) { return flag.starts_with(prefix); }))
      shared.push_back(flag);
    valueFollows = flag == "-D" || flag == "-U" || flag == "-I" || flag == "-isystem" || flag == "-include";
  }
  return shared;
}

/// The compiler would name the dependency file and its target after its own output, which is not the object file.
Command defaultDependencyFlags(const Command& given, const std::string& object) {
  Command flags;
  if (std::ranges::find(given, "-MF") == given.end()) append(flags, {"-MF", fs::path(object).replace_extension(".d")});
  if (std::ranges::find(given, "-MT") == given.end()) append(flags, {"-MQ", object});
  return flags;
}

/// Without --cuda-path, clang reads an installed NVIDIA toolkit even where it has no use for one.
Command clang() {
  return {tools::kClang, "--cuda-path=/nonexistent", "--rocm-path=/nonexistent", "-Qunused-arguments"};
}

class Driver {
 public:
  Driver(const Options& options, const Toolkit& toolkit, fs::path workFolder, std::vector<std::string> amdTargets)
      : options_(options), toolkit_(toolkit), workFolder_(std::move(workFolder)), amdTargets_(std::move(amdTargets)) {}

  Status build() {
    Command linkables;
    for (const Input& input : options_.inputs) {
      if (input.language == Language::Linkable) {
        linkables.push_back(input.path);
        continue;
      }
      const fs::path stem = intermediateStem(input);
      if (options_.action == Action::CodeObject || options_.action == Action::Container) {
        TRY(options_.action == Action::CodeObject ? writeCodeObject(input, stem)
                                                  : writeContainerFile(input, stem, outputFor(input, ".fatbin")));
        continue;
      }
      const std::string object = options_.action == Action::Link ? stem.native() + ".o" : outputFor(input, ".o");
      TRY(input.language == Language::Cuda ? compileCuda(input, stem, object) : compileHostOnly(input, object));
      linkables.push_back(object);
    }
    return options_.action == Action::Link ? link(linkables) : Status();
  }

 private:
  Status execute(const Command& command) const {
    if (options_.verbose) std::fprintf(stderr, "#$ %s\n", quoted(command).c_str());
    return run(command);
  }

  /// Numbered, since two inputs may have one name.
  fs::path intermediateStem(const Input& input) const {
    return workFolder_ / concat(fs::path(input.path).stem().native(), ".", &input - options_.inputs.data());
  }

  std::string outputFor(const Input& input, const char* ending) const {
    return options_.output.empty() ? fs::path(input.path).stem().native() + ending : options_.output;
  }

  std::string toolkitDefinition() const {
    return "-D__VERNIER_TOOLKIT_LIBRARIES__=" + stringLiteral(toolkit_.libraries().native());
  }

  /// The toolkit's headers come before the user's system folders, which may hold another CUDA.
  Command preprocessorFlags() const {
    Command flags{"-D__NVCC__",
                  "-D__CUDACC_VER_MAJOR__=12",
                  "-D__CUDACC_VER_MINOR__=8",
                  "-D__CUDACC_VER_BUILD__=0",
                  "-D__VERNIER__",
                  "-isystem",
                  toolkit_.headers()};
    append(flags, options_.preprocessorFlags);
    return flags;
  }

  Command frontEnd(const char* side) const {
    Command command = clang();
    append(command,
           {"-x", "cuda", side, "-nocudainc", "-nocudalib", "--cuda-gpu-arch=sm_86", "--no-offload-new-driver"});
    // Without this version, clang emits the launch calls of CUDA 9.
    append(command, {"-Xclang", "-target-sdk-version=12.8"});
    append(command,
           {"-Wno-unknown-warning-option", "-Wno-c++11-narrowing", "-D__CUDACC__", "-include", "vernier/prelude.h"});
    command.push_back("-std=" + (options_.standard.empty() ? "gnu++17" : options_.standard));
    append(command, preprocessorFlags());
    return command;
  }

  Result<std::string> compileDeviceSide(const Input& input, const fs::path& stem,
                                        std::vector<std::string> targets) const {
    const std::string ir = stem.native() + ".nvvm.bc";
    Command command = frontEnd("--cuda-device-only");
    // Warnings come once, from the host side. Line tables are for the messages of the stages that follow.
    append(command,
           {"--cuda-feature=+ptx87", "-O3", "-Xclang", "-disable-llvm-passes", "-fno-strict-float-cast-overflow", "-w",
            "-Xclang", options_.deviceDebug ? "-debug-info-kind=standalone" : "-debug-info-kind=line-tables-only",
            "-Xclang", "-dwarf-version=5"});
    if (!options_.deviceDebug) command.emplace_back("-fdebug-compilation-dir=.");
    append(command, sharedHostFlags(options_.hostFlags));
    append(command, options_.deviceFlags);
    append(command, {"-emit-llvm", "-c", input.path, "-o", ir});
    TRY(execute(command));

    DeviceCode code =
        TRY(compileDeviceCode({toolkit_, ir, std::move(targets), stem, options_.keep, options_.deviceDebug}));
    if (options_.resourceUsage) std::fputs(code.report.c_str(), stderr);
    return std::move(code.container);
  }

  Status writeCodeObject(const Input& input, const fs::path& stem) const {
    if (amdTargets_.size() != 1) {
      return failure("-cubin needs exactly one AMD target, and there are ", amdTargets_.size(),
                     "; name one, as in -arch=gfx1100");
    }
    const std::string bytes = TRY(compileDeviceSide(input, stem, amdTargets_));
    const Container container = TRY(readContainer(bytes));
    return writeFile(outputFor(input, ".cubin"), container.findImage(ImageKind::AmdCode, amdTargets_.front())->bytes);
  }

  Status writeContainerFile(const Input& input, const fs::path& stem, const std::string& path) const {
    std::vector<std::string> targets = amdTargets_;
    targets.emplace(targets.begin(), kHostTarget);
    return writeFile(path, TRY(compileDeviceSide(input, stem, targets)));
  }

  Status compileCuda(const Input& input, const fs::path& stem, const std::string& object) const {
    const std::string container = stem.native() + ".container";
    TRY(writeContainerFile(input, stem, container));

    Command command = frontEnd("--cuda-host-only");
    append(command, {toolkitDefinition(), "-Xclang", "-fcuda-include-gpubinary", "-Xclang", container});
    append(command, {"-emit-llvm", "-Xclang", "-disable-llvm-passes"});
    if (!options_.dependencyFlags.empty()) append(command, defaultDependencyFlags(options_.dependencyFlags, object));
    const std::string ir = stem.native() + ".application.bc";
    TRY(compileHostSide(command, input, ir));
    TRY(registerKernelsFirst(ir));

    command = clang();
    append(command, options_.hostFlags);
    append(command, {"-w", "-x", "ir", "-c", ir, "-o", object});
    return execute(command);
  }

  Status compileHostOnly(const Input& input, const std::string& object) const {
    Command command{options_.hostCompiler, "-x", input.language == Language::C ? "c" : "c++"};
    if (input.language == Language::Cxx && !options_.standard.empty()) command.push_back("-std=" + options_.standard);
    append(command, preprocessorFlags());
    return compileHostSide(command, input, object);
  }

  Status compileHostSide(Command command, const Input& input, const std::string& object) const {
    append(command, options_.hostFlags);
    append(command, options_.dependencyFlags);
    append(command, {"-c", input.path, "-o", object});
    return execute(command);
  }

  Status link(const Command& linkables) const {
    const std::string libraries = toolkit_.libraries();
    Command command{options_.hostCompiler, "-o", options_.output.empty() ? "a.out" : options_.output};
    append(command, options_.hostFlags);
    // A program made only of C++ files has no record of the toolkit yet.
    append(command,
           {toolkitDefinition(), "-x", "c++", toolkit_.headers() / "vernier" / "toolkit_record.h", "-x", "none"});
    append(command, linkables);
    // First, so that -lcudart is ours even where a Makefile adds another toolkit's folder.
    command.push_back("-L" + libraries);
    append(command, options_.linkerFlags);
    if (options_.runtime != RuntimeLinkage::None)
      command.emplace_back(options_.runtime == RuntimeLinkage::Static ? "-lcudart_static" : "-lcudart");
    if (std::ranges::find(command, "-lcudart") != command.end())
      append(command, {"-Xlinker", "-rpath", "-Xlinker", libraries});
    append(command, {"-lstdc++", "-lm", "-ldl", "-pthread"});
    return execute(command);
  }

  const Options& options_;
  const Toolkit& toolkit_;
  fs::path workFolder_;
  std::vector<std::string> amdTargets_;
};

}  // namespace

Status build(const Options& options, const Toolkit& toolkit) {
  for (const Input& input : options.inputs) {
    std::error_code problem;
    if (!fs::exists(fs::status(input.path, problem)))
      return failure("cannot read '", input.path, "': ", problem.message());
  }
  std::vector<std::string> targets = TRY(chooseAmdTargets(options.targets));
  if (options.keep) return Driver(options, toolkit, options.keepFolder, std::move(targets)).build();
  const TemporaryFolder folder = TRY(TemporaryFolder::create());
  return Driver(options, toolkit, folder.path(), std::move(targets)).build();
}

}  // namespace vernier::compiler
