#include "compiler/jit/jobs.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/DebugInfo.h>

#include "common/abi/kernel_abi.h"
#include "compiler/checks/checks.h"
#include "compiler/checks/source_lines.h"
#include "compiler/jit/split.h"
#include "compiler/lower/imports.h"
#include "compiler/lower/interface.h"
#include "compiler/lower/launches.h"
#include "compiler/lower/managed.h"
#include "compiler/lower/nvvm.h"
#include "compiler/nvcc/device_link.h"
#include "compiler/nvcc/ptx_input.h"
#include "compiler/pipeline/compile.h"
#include "compiler/ptx/link/linker.h"

namespace vernier::compiler {
namespace {

Result<std::unique_ptr<Module>> readIr(const Image& ir, LLVMContext& context) {
  const bool isPortable = ir.kind == ImageKind::PortableIr;
  const uint32_t newest = isPortable ? kPortableIrVersion : kRelocatableIrVersion;
  if (ir.version > newest) {
    return failure("the {} IR has version {}, and Vernier " VERNIER_VERSION " reads up to {}; upgrade Vernier",
                   isPortable ? "portable" : "relocatable", ir.version, newest);
  }
  auto module = parseBitcodeFile({ir.bytes, "device code"}, context);
  if (!module) return failure("cannot read the device code: {}", toString(module.takeError()));
  return std::move(*module);
}

/// Returns the contents of the image of its fault sites.
Result<std::string> lowerAndNumberSites(Module& module, const Toolkit& toolkit) {
  FaultSites sites;
  TRY(lowerToPortable(module, toolkit, sites));
  return writeFaultSites(sites);
}

/// Lowering is left to each part if the module is within CUDA's limits as it stands. Otherwise only lowering can tell
/// whether it is. Relocatable IR is lowered whole too, since its inline assembly may name any symbol.
Result<std::string> splitLinked(Module& module, bool isAllPtx, const DeviceCodeJob& job) {
  if (isAllPtx) {
    TRY(lowerManagedVariables(module));
    keepOnlyEntryPoints(module);
    numberChildKernels(module);
    if (Result<Container> described = describeInterface(module); described.ok())
      return writeParts(module, described.take(), ImageKind::RelocatableIr, kRelocatableIrVersion);
  }
  const std::string sites = TRY(lowerAndNumberSites(module, job.toolkit));
  Container container = TRY(describeInterface(module));
  container.images.push_back({ImageKind::FaultSites, abi::kKernelAbiVersion, "", sites});
  if (job.keepsLines) keepSourceLines(module);
  StripDebugInfo(module);
  return writeParts(module, std::move(container), ImageKind::PortableIr, kPortableIrVersion);
}

}  // namespace

Result<std::string> compileWhole(const Container& request, const DeviceCodeJob& job) {
  return TRY(linkAndCompile(request, job)).container;
}

Result<std::string> splitIntoParts(const Container& request, const DeviceCodeJob& job) {
  if (const Image* ir = request.findImage(ImageKind::PortableIr, "")) {
    LLVMContext context;
    return writeParts(*TRY(readIr(*ir, context)), {}, ir->kind, ir->version);
  }
  const bool isAllPtx = all_of(request.images, [](const Image& image) { return image.kind == ImageKind::Ptx; });
  const auto splitOrCompile = [&](Module& linked, const DeviceCodeJob&) -> Result<DeviceCode> {
    if (kernelsOf(linked).size() <= 1) return compileLinked(linked, job);
    return DeviceCode{TRY(splitLinked(linked, isAllPtx, job)), ""};
  };
  return TRY(linkAndCompile(request, job, splitOrCompile)).container;
}

Result<std::string> compilePart(const Container& request, const DeviceCodeJob& job) {
  if (request.images.size() != 1) return failure("a part has one image, and this has {}", request.images.size());
  LLVMContext context;
  const std::unique_ptr<Module> module = TRY(readIr(request.images.front(), context));
  const bool isLowered = request.images.front().kind == ImageKind::PortableIr;
  const std::string sites = isLowered ? "" : TRY(lowerAndNumberSites(*module, job.toolkit));

  Container container = TRY(describeInterface(*module));
  std::erase_if(container.variables,
                [&](const VariableInfo& variable) { return isImported(*module->getNamedGlobal(variable.name)); });
  container.imports = addImportPointers(*module);

  if (job.checks) askForChecks(*module, *job.checks);
  const std::string& target = job.targets.front();
  const auto backEnd = target == kHostTarget ? compileForHost : compileForAmd;
  const TargetCode code =
      TRY(backEnd(*module, {.toolkit = job.toolkit, .target = target, .stem = job.stem, .hostPath = job.hostPath}));
  container.images.push_back({codeKindFor(target), abi::kKernelAbiVersion, target, code.bytes});
  if (!isLowered) container.images.push_back({ImageKind::FaultSites, abi::kKernelAbiVersion, "", sites});
  return writeContainer(container);
}

Result<std::string> checkEach(const Container& request, const DeviceCodeJob& /*job*/) {
  LLVMContext context;
  ptx::InputLinker linker(context);
  for (const Image& input : request.images) TRY(linker.addPtx(input.target, input.bytes));
  return writeContainer({});
}

Result<std::string> checkLinked(const Container& request, const DeviceCodeJob& job) {
  const auto leave = [](Module&, const DeviceCodeJob&) -> Result<DeviceCode> {
    return DeviceCode{writeContainer({}), ""};
  };
  return TRY(linkAndCompile(request, job, leave)).container;
}

}  // namespace vernier::compiler
