#include "compiler/pipeline/compile.h"

#include "common/abi/path_reason.h"
#include "common/assert.h"
#include "common/images/image_abi.h"
#include "compiler/amdgpu/resource_usage.h"
#include "compiler/pipeline/steps.h"
#include "compiler/support/tools.h"

namespace vernier::compiler {
namespace {

/// So that the runtime can tell why a kernel is slow.
void exportPathReasons(const Compilation& compilation) {
  Module& module = compilation.module;
  for (const auto& [kernel, report] : compilation.reports) {
    StringRef reason = report;
    if (!reason.consume_front("general path, because ")) continue;
    Constant* text = ConstantDataArray::getString(module.getContext(), reason);
    module.insertGlobalVariable(new GlobalVariable(text->getType(), true, GlobalValue::ExternalLinkage, text,
                                                   abi::kPathReasonPrefix + kernel, GlobalValue::NotThreadLocal,
                                                   module.getDataLayout().getDefaultGlobalsAddressSpace()));
  }
}

}  // namespace

Status lowerToPortable(Module& module, const Toolkit& toolkit, FaultSites& sites, Purpose purpose) {
  Compilation compilation{.module = module, .toolkit = toolkit, .faultSites = sites};
  TRY(runPipeline(purpose == Purpose::Speed ? "portable" : "portable-for-debugger", compilation));
  sites = std::move(compilation.faultSites);
  return {};
}

Result<TargetCode> compileForAmd(Module& module, const BackendJob& job) {
  const std::unique_ptr<TargetMachine> machine = TRY(createMachine(job.target));
  Compilation compilation{module, job.toolkit, machine.get()};
  TRY(runPipeline("amd", compilation));
  exportPathReasons(compilation);

  std::vector<GeneratorPass> inGenerator;
  for (const Step& step : TRY(stepsOf("amd-generator"))) {
    ASSERT(step.pass->inGenerator != nullptr);
    inGenerator.push_back(*step.pass->inGenerator);
  }
  TargetCode code{TRY(emitSharedObject(module, *machine, job.stem, job.keepIr, {}, inGenerator)),
                  std::move(compilation.reports)};
  const std::map<std::string, std::string> usage = TRY(readResourceUsage(code.bytes));
  for (auto& [kernel, report] : code.reports) {
    report += "; " + usage.at(kernel);
    if (const auto general = usage.find(kernel + abi::kGeneralKernelSuffix); general != usage.end())
      report += "; for images that need code, " + general->second;
  }
  return code;
}

Result<TargetCode> compileForHost(Module& module, const BackendJob& job) {
  const std::unique_ptr<TargetMachine> machine = TRY(createMachine(kHostTarget));
  Compilation compilation{.module = module, .toolkit = job.toolkit, .machine = machine.get(), .hostPath = job.hostPath};
  TRY(runPipeline("host", compilation));
  exportPathReasons(compilation);
  return TargetCode{TRY(emitSharedObject(module, *machine, job.stem, job.keepIr, tools::kHostKernelLibraries)),
                    std::move(compilation.reports)};
}

Result<TargetCode> compileForDebugger(Module& module, Module& optimised, const BackendJob& job) {
  const std::unique_ptr<TargetMachine> machine = TRY(createMachine(kHostTarget));
  Compilation model{.module = optimised};
  TRY(runPipeline("make-thread-entries", model));
  Compilation compilation{.module = module, .toolkit = job.toolkit, .machine = machine.get()};
  // The pipeline below then finds no kernel left for this pass.
  TRY(runPipeline("make-thread-entries", compilation));
  for (HostKernelCode& kernel : compilation.hostKernels) {
    compilation.reports[kernel.name] = "general path, because of -G";
    // With its variables in memory, any kernel seems to pass values between lanes, and would stop at each access.
    const auto twin = std::ranges::find(model.hostKernels, kernel.name, &HostKernelCode::name);
    if (twin != model.hostKernels.end()) kernel.traffic = twin->traffic;
  }
  TRY(runPipeline("host-for-debugger", compilation));
  exportPathReasons(compilation);
  return TargetCode{TRY(emitSharedObject(module, *machine, job.stem, job.keepIr, tools::kHostKernelLibraries)),
                    std::move(compilation.reports)};
}

}  // namespace vernier::compiler
