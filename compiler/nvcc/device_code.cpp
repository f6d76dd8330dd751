#include "compiler/nvcc/device_code.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "common/container.h"
#include "common/kernel_abi.h"
#include "compiler/amdgpu/backend.h"
#include "compiler/host/backend.h"
#include "compiler/lower/fault_sites.h"
#include "compiler/lower/interface.h"
#include "compiler/lower/lower.h"
#include "compiler/support/bitcode.h"

namespace vernier::compiler {

Result<DeviceCode> compileDeviceCode(const DeviceCodeJob& job) {
  LLVMContext context;
  const std::unique_ptr<Module> portable = TRY(loadModule(job.frontEndIr, context));
  TRY(lowerToPortable(*portable, job.toolkit));
  FaultSites sites;
  numberFaultSites(*portable, sites);
  if (job.keepIr) TRY(writeAsText(*portable, job.stem.native() + ".portable.ll"));
  Container container = TRY(describeInterface(*portable));

  std::vector<TargetCode> codes;
  for (const std::string& target : job.targets) {
    const BackendJob backendJob{job.toolkit, target, concat(job.stem.native(), ".", target), job.keepIr,
                                job.debug && target == kHostTarget};
    const std::unique_ptr<Module> module =
        backendJob.forDebugger ? TRY(loadModule(job.frontEndIr, context)) : CloneModule(*portable);
    if (backendJob.forDebugger) {
      TRY(lowerToPortable(*module, job.toolkit, Purpose::Debugging));
      numberFaultSites(*module, sites);
    }
    codes.push_back(TRY((target == kHostTarget ? compileForHost : compileForAmd)(*module, backendJob)));
  }

  StripDebugInfo(*portable);
  portable->setSourceFileName(container.source);
  const std::string bitcode = writeBitcode(*portable);
  container.images.push_back({ImageKind::PortableIr, kPortableIrVersion, "", bitcode});
  const std::string siteTable = writeFaultSites(sites);
  if (!sites.empty()) container.images.push_back({ImageKind::FaultSites, abi::kKernelAbiVersion, "", siteTable});
  for (const auto& [target, code] : zip(job.targets, codes)) {
    container.images.push_back(
        {target == kHostTarget ? ImageKind::HostCode : ImageKind::AmdCode, abi::kKernelAbiVersion, target, code.bytes});
  }

  std::string report;
  for (const KernelInfo& kernel : container.kernels) {
    report += concat(demangle(kernel.name), ": ", kernel.parameterBytes(), " bytes of parameters, ",
                     kernel.staticSharedBytes, " bytes of static shared memory\n");
    for (const auto& [target, code] : zip(job.targets, codes))
      report += concat("  ", target, ": ", code.reports.at(kernel.name), "\n");
  }
  return DeviceCode{writeContainer(container), report};
}

}  // namespace vernier::compiler
