#include "compiler/nvcc/driver.h"

#include <cstdio>
#include <deque>

#include "common/abi/ptx_container.h"
#include "common/system/files.h"
#include "compiler/nvcc/bitcode_edits.h"
#include "compiler/nvcc/build_prelude.h"
#include "compiler/nvcc/commands.h"
#include "compiler/nvcc/dependencies.h"
#include "compiler/nvcc/device_code.h"
#include "compiler/nvcc/device_link.h"
#include "compiler/nvcc/host_source.h"
#include "compiler/nvcc/inputs.h"
#include "compiler/nvcc/outputs.h"
#include "compiler/nvcc/precompiled_prelude.h"
#include "compiler/nvcc/ptx_input.h"
#include "compiler/nvcc/targets.h"
#include "compiler/support/elf_sections.h"

namespace vernier::compiler {
namespace {

namespace fs = std::filesystem;

class Driver {
 public:
  Driver(const Options& options, const Toolkit& toolkit, fs::path workFolder, std::vector<std::string> amdTargets)
      : options_(options), toolkit_(toolkit), workFolder_(std::move(workFolder)), amdTargets_(std::move(amdTargets)) {}

  Status build() {
    if (options_.precompilesPrelude) return writePreludes();
    Command linkables;
    for (const Input& input : options_.inputs) {
      if (input.language >= Language::Ptx && options_.action < Action::Compile) {
        linkables.push_back(input.path);
        continue;
      }
      const Unit unit = TRY(unitOf(input));
      TRY(options_.action >= Action::Compile ? translate(unit, outputOf(options_, input))
                                             : compile(unit, linkables.emplace_back(unit.stem + ".o")));
      TRY(writeDependencies(unit));
    }
    const std::string output = outputOf(options_, options_.inputs.front());
    switch (options_.action) {
      case Action::Link: return link(linkables, output);
      case Action::Archive: return archive(linkables, output);
      case Action::DeviceLink: return linkDeviceCode(TRY(relocatableCodeIn(linkables)), output);
      case Action::LinkedContainer: return linkContainer(TRY(relocatableCodeIn(linkables)), output);
      default: return {};
    }
  }

 private:
  Status execute(const Command& command) const {
    if (options_.verbose || options_.dryRun) std::fprintf(stderr, "#$ %s\n", quoted(command).c_str());
    return options_.dryRun ? Status() : run(command);
  }

  Result<Unit> unitOf(const Input& input) const {
    Unit unit{input, workFolder_ / intermediateNameOf(options_, input), ""};
    if (input.path == kStandardInput) {
      // Both sides read it.
      unit.input.path = unit.stem + ".stdin";
      if (!options_.dryRun) TRY(writeFile(unit.input.path, TRY(readFile("/dev/stdin"))));
    }
    if (input.language != Language::Cuda) return unit;
    const std::string identity =
        formatted("{}{}{}", fs::absolute(input.path).string(), options_.output, join(options_.preprocessorFlags, " "));
    unit.id = formatted("{:x}", std::hash<std::string>()(identity));
    return unit;
  }

  Status translate(const Unit& unit, const std::string& output) const {
    const bool isCuda = unit.input.language == Language::Cuda;
    switch (options_.action) {
      case Action::Compile: return compile(unit, output);
      case Action::HostSource: return writeHostSource(unit, output);
      case Action::Ptx: return writePtx(unit, output);
      case Action::CodeObject: return writeCodeObject(unit, output);
      case Action::Container: return writeContainerFile(unit, output);
      case Action::Preprocess: return execute(commands_.preprocess(unit, isCuda ? Side::Device : Side::Host, output));
      default:
        if (isCuda) TRY(execute(commands_.preprocess(unit, Side::Device, "")));
        return execute(commands_.preprocess(unit, Side::Host, ""));
    }
  }

  Status writeDependencies(const Unit& unit) const {
    if (!options_.dependencies.areWanted || options_.dryRun) return {};
    std::vector<std::string> rules;
    for (const std::string& path : {unit.hostRule(), unit.deviceRule()}) {
      if (std::error_code absent; fs::exists(path, absent)) rules.push_back(TRY(readFile(path)));
    }
    const std::string text =
        joinRules(dependencyTargetOf(options_, unit.input), rules, options_.dependencies.haveEmptyRules);
    const std::string file = dependencyFileOf(options_, unit.input);
    if (!file.empty() && file != "-") return writeFile(file, text);
    std::fputs(text.c_str(), stdout);
    return {};
  }

  PrecompiledPrelude prelude() const { return {commands_.forEmptyFile(Side::Device), toolkit_}; }
  BuildPrelude preludeFor(Side side) const { return {commands_.forEmptyFile(side), toolkit_}; }

  Status writePreludes() const {
    if (options_.forNvrtc) return prelude().write();
    return preludeFor(options_.action == Action::Ptx ? Side::Device : Side::Host).write();
  }

  /// A command that is printed is run as it stands.
  Status executeWithPrelude(const Command& command, const Unit& unit, Side side) const {
    if (options_.dryRun) return execute(command);
    const bool isDone = options_.forNvrtc ? prelude().run(command)
                                          : !options_.verbose && preludeFor(side).run(command, unit.input.path);
    return isDone ? Status() : execute(command);
  }

  Status runFrontEnd(const Command& command, const Unit& unit, const fs::path& ir) const {
    TRY(executeWithPrelude(command, unit, Side::Device));
    if (options_.dryRun) return {};
    if (options_.relocatable) return editBitcode(ir, "join-static-variables");
    if (options_.forNvrtc) return editBitcode(ir, "whole-program-for-nvrtc");
    const bool hasNoHostSide = options_.action >= Action::Ptx;
    return hasNoHostSide ? editBitcode(ir, "expose-static-variables") : Status();
  }

  /// Programs that cache NVRTC's results compile an empty text at each start, to tell one compiler from another.
  /// Options that have a prelude add nothing to it.
  bool needsFrontEnd(const Unit& unit) const {
    std::error_code reportedByClang;
    return !options_.forNvrtc || options_.dryRun || fs::file_size(unit.input.path, reportedByClang) != 0 ||
           !prelude().exists();
  }

  Status writePtx(const Unit& unit, const std::string& path) const {
    const std::string ir = unit.stem + ".nvvm.bc";
    TRY(needsFrontEnd(unit) ? runFrontEnd(commands_.irForPtx(unit, ir), unit, ir) : writeEmptyBitcode(ir));
    if (options_.dryRun) return {};
    const std::string text = TRY(ptxOfBitcode(ir, options_.ptxOptimization.back() - '0'));
    if (path != "-") return writeFile(path, text);
    std::fputs(text.c_str(), stdout);
    return {};
  }

  /// The runtime finds the end of the text by its NUL.
  Status writeEmbeddedPtx(const Unit& unit, const std::string& path) const {
    TRY(writePtx(unit, path));
    return options_.dryRun ? Status() : writeFile(path, TRY(readFile(path)) + '\0');
  }

  DeviceCodeJob jobFor(const std::string& stem) const {
    std::vector<std::string> targets = amdTargets_;
    if (!options_.compilesOnUse) targets.emplace(targets.begin(), kHostTarget);
    DeviceCodeJob job{toolkit_, stem + ".nvvm.bc", targets, stem, options_.keep, options_.deviceDebug};
    job.gpuProcesses = options_.gpuProcesses;
    job.keepsLines = options_.lineInfo || options_.deviceDebug;
    return job;
  }

  std::string containerOf(DeviceCode code) const {
    if (options_.resourceUsage) std::fputs(code.report.c_str(), stderr);
    return std::move(code.container);
  }

  /// Empty in a dry run.
  Result<std::string> compileDeviceSide(const Unit& unit) const {
    DeviceCodeJob job = jobFor(unit.stem);
    if (unit.input.language != Language::Ptx)
      TRY(runFrontEnd(commands_.deviceIr(unit, job.frontEndIr), unit, job.frontEndIr));
    if (options_.dryRun) return std::string();
    if (unit.input.language != Language::Ptx) return containerOf(TRY(compileDeviceCode(job)));
    // PTX has no variables to show a debugger.
    job.debug = false;
    const std::string text = TRY(readFile(unit.input.path));
    std::string container = containerOf(TRY(linkAndCompile(containerOfPtx(unit.input.path, text), job)));
    for (const KernelInfo& kernel : TRY(readContainer(container)).kernels) {
      if (!kernel.refusal.empty())
        std::fprintf(stderr, "nvcc: warning: each launch of '%s' will fail:\n%s\n", kernel.name.c_str(),
                     kernel.refusal.c_str());
    }
    return container;
  }

  /// Whichever it writes, the driver API can load.
  Status writeCodeObject(const Unit& unit, const std::string& path) const {
    if (amdTargets_.size() > 1 && options_.targets.size() > 1) {
      return failure("-cubin needs exactly one AMD target, and there are {}; name one, as in -arch=gfx1100",
                     amdTargets_.size());
    }
    if (amdTargets_.size() != 1 || options_.relocatable) return writeContainerFile(unit, path);
    const std::string bytes = TRY(compileDeviceSide(unit));
    if (options_.dryRun) return {};
    const std::string_view code = TRY(readContainer(bytes)).findImage(ImageKind::AmdCode, amdTargets_.front())->bytes;
    return writeFile(path, TRY(withSection(code, kContainerSection, bytes)));
  }

  Status writeContainerFile(const Unit& unit, const std::string& path) const {
    if (!options_.relocatable || unit.input.language == Language::Ptx) {
      const std::string bytes = TRY(compileDeviceSide(unit));
      return options_.dryRun ? Status() : writeFile(path, bytes);
    }
    const std::string ir = unit.stem + ".nvvm.bc";
    TRY(runFrontEnd(commands_.deviceIr(unit, ir), unit, ir));
    return options_.dryRun ? Status() : writeFile(path, packRelocatable({unit.id, TRY(readFile(ir)), false}));
  }

  /// Returns the file of the host's IR, which holds the device code.
  Result<std::string> compileBothSides(const Unit& unit) const {
    const std::string container = unit.stem + ".container";
    std::string ir = unit.stem + ".application.bc";
    TRY(options_.embedsPtx ? writeEmbeddedPtx(unit, container) : writeContainerFile(unit, container));
    TRY(executeWithPrelude(commands_.hostIr(unit, container, ir), unit, Side::Host));
    if (!options_.dryRun)
      TRY(editBitcode(ir, options_.perThreadStream ? "application-per-thread" : "application",
                      linkedSymbolOf(unit.id)));
    return ir;
  }

  Status compile(const Unit& unit, const std::string& object) const {
    if (unit.input.language != Language::Cuda) return execute(commands_.hostObject(unit, object));
    const std::string ir = TRY(compileBothSides(unit));
    if (options_.deviceDebug && !options_.embedsPtx && !options_.dryRun)
      TRY(addOutlineForDebugger(ir, unit.stem + ".nvvm.bc"));
    return execute(commands_.objectFromIr(ir, object));
  }

  Status writeHostSource(const Unit& unit, const std::string& path) const {
    const std::string assembly = unit.stem + ".s";
    TRY(execute(commands_.assemblyFromIr(TRY(compileBothSides(unit)), assembly)));
    return options_.dryRun ? Status() : writeFile(path, hostSourceOf(TRY(readFile(assembly))));
  }

  Result<RelocatableCode> relocatableCodeIn(const Command& linkables) const {
    return options_.dryRun ? RelocatableCode() : findRelocatableCode(linkables, options_.linkerFlags);
  }

  Status linkDeviceCode(const RelocatableCode& code, const std::string& object) const {
    const std::string stem = workFolder_ / "device_link";
    std::string container;
    if (!code.units.empty()) {
      TRY(linkUnits(code.units, stem + ".nvvm.bc"));
      container = containerOf(TRY(compileDeviceCode(jobFor(stem))));
    }
    TRY(writeLinkedContainer(code.units, container, stem + ".bc"));
    return execute(commands_.objectFromIr(stem + ".bc", object));
  }

  Status linkContainer(const RelocatableCode& code, const std::string& path) const {
    if (options_.dryRun) return {};
    Container inputs;
    inputs.source = path;
    for (const RelocatableUnit& unit : code.units)
      inputs.images.push_back({ImageKind::RelocatableIr, kRelocatableIrVersion, unit.id, unit.bitcode});
    std::deque<std::string> texts;
    for (const Input& input : options_.inputs) {
      if (input.language != Language::Ptx) continue;
      inputs.images.push_back(
          {ImageKind::Ptx, kPtxImageVersion, input.path, texts.emplace_back(TRY(readFile(input.path)))});
    }
    if (inputs.images.empty()) return failure("no input has relocatable device code; compile them with -rdc=true");
    DeviceCodeJob job = jobFor(workFolder_ / "device_link");
    job.debug = false;
    return writeFile(path, containerOf(TRY(linkAndCompile(inputs, job))));
  }

  Status link(Command linkables, const std::string& program) const {
    const RelocatableCode code = options_.linksDeviceCode ? TRY(relocatableCodeIn(linkables)) : RelocatableCode();
    if (code.needsLinking) {
      linkables.insert(linkables.begin(), workFolder_ / "device_link.o");
      TRY(linkDeviceCode(code, linkables.front()));
    }
    return execute(commands_.link(linkables, program));
  }

  Status archive(const Command& objects, const std::string& library) const {
    std::error_code absent;
    if (!options_.dryRun) fs::remove(library, absent);
    Command command{options_.archiver, "-qcs"};
    command.insert(command.end(), options_.archiverFlags.begin(), options_.archiverFlags.end());
    command.push_back(library);
    command.insert(command.end(), objects.begin(), objects.end());
    return execute(command);
  }

  const Options& options_;
  const Toolkit& toolkit_;
  Commands commands_{options_, toolkit_};
  fs::path workFolder_;
  std::vector<std::string> amdTargets_;
};

}  // namespace

Status build(const Options& options, const Toolkit& toolkit) {
  for (const Input& input : options.inputs) {
    std::error_code problem;
    if (!options.dryRun && input.path != kStandardInput && !fs::exists(fs::status(input.path, problem)))
      return failure("cannot read '{}': {}", input.path, problem.message());
  }
  std::vector<std::string> targets = TRY(chooseAmdTargets(options.targets));
  if (options.compilesOnUse) targets.clear();
  if (options.keep) return Driver(options, toolkit, options.keepFolder, std::move(targets)).build();
  const TemporaryFolder folder = TRY(TemporaryFolder::create());
  return Driver(options, toolkit, folder.path(), std::move(targets)).build();
}

}  // namespace vernier::compiler
