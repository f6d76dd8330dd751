#include "compiler/nvcc/device_code.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <deque>

#include "common/abi/container.h"
#include "common/abi/kernel_abi.h"
#include "compiler/checks/source_lines.h"
#include "compiler/lower/interface.h"
#include "compiler/pipeline/compile.h"
#include "compiler/support/bitcode.h"
#include "compiler/support/side_job.h"

namespace vernier::compiler {
namespace {

BackendJob backendJobFor(const DeviceCodeJob& job, const std::string& target) {
  return {job.toolkit, target, formatted("{}.{}", job.stem.native(), target), job.keepIr, job.hostPath};
}

/// For the way between two processes, a container has each target's code, and after it the report on each kernel.
Result<std::string> compileForGpus(const Module& portable, const DeviceCodeJob& job, ArrayRef<std::string> targets) {
  std::deque<TargetCode> codes;
  Container packed;
  for (const std::string& target : targets) {
    const TargetCode& code = codes.emplace_back(TRY(compileForAmd(*CloneModule(portable), backendJobFor(job, target))));
    packed.images.push_back({ImageKind::AmdCode, 0, target, code.bytes});
    for (const auto& [kernel, report] : code.reports) packed.images.push_back({ImageKind::Ptx, 0, kernel, report});
  }
  return writeContainer(packed);
}

/// One list for each process.
std::vector<std::vector<std::string>> dealGpuTargets(const DeviceCodeJob& job) {
  std::vector<std::string> gpus = job.targets;
  std::erase(gpus, kHostTarget);
  std::vector<std::vector<std::string>> lists(std::min<size_t>(gpus.size(), job.gpuProcesses));
  for (const auto [index, target] : enumerate(gpus)) lists[index % lists.size()].push_back(target);
  return lists;
}

Status unpackInto(std::map<std::string, TargetCode>& codes, const std::string& packed) {
  TargetCode* code = nullptr;
  const Container container = TRY(readContainer(packed));
  for (const Image& image : container.images) {
    if (image.kind == ImageKind::AmdCode) {
      code = &codes[image.target];
      code->bytes = image.bytes;
    } else if (code != nullptr) {
      code->reports[image.target] = image.bytes;
    }
  }
  return {};
}

Result<TargetCode> compileForCpu(const Module& portable, const DeviceCodeJob& job, FaultSites& sites) {
  const BackendJob backendJob = backendJobFor(job, std::string(kHostTarget));
  if (!job.debug) return compileForHost(*CloneModule(portable), backendJob);
  const std::unique_ptr<Module> module = TRY(loadModule(job.frontEndIr, portable.getContext()));
  TRY(lowerToPortable(*module, job.toolkit, sites, Purpose::Debugging));
  return compileForDebugger(*module, *CloneModule(portable), backendJob);
}

}  // namespace

Result<DeviceCode> compileDeviceCode(const DeviceCodeJob& job) {
  LLVMContext context;
  context.setDiscardValueNames(!job.keepIr);
  return compileDeviceCode(*TRY(loadModule(job.frontEndIr, context)), job);
}

Result<DeviceCode> compileDeviceCode(Module& module, const DeviceCodeJob& job) {
  FaultSites sites;
  TRY(lowerToPortable(module, job.toolkit, sites));
  if (job.keepIr) TRY(writeAsText(module, job.stem.native() + ".portable.ll"));
  Container container = TRY(describeInterface(module));

  std::map<std::string, TargetCode> codes;
  const bool hasHost = is_contained(job.targets, kHostTarget);
  std::deque<SideJob> sideJobs;
  const std::vector<std::vector<std::string>> lists = dealGpuTargets(job);
  for (const std::vector<std::string>& list : drop_begin(lists, hasHost || lists.empty() ? 0 : 1))
    sideJobs.emplace_back([&] { return compileForGpus(module, job, list); });
  if (hasHost) {
    codes[std::string(kHostTarget)] = TRY(compileForCpu(module, job, sites));
  } else if (!lists.empty()) {
    TRY(unpackInto(codes, TRY(compileForGpus(module, job, lists.front()))));
  }
  for (SideJob& each : sideJobs) TRY(unpackInto(codes, TRY(each.finish())));

  if (job.keepsLines) keepSourceLines(module);
  StripDebugInfo(module);
  module.setSourceFileName(container.source);
  const std::string bitcode = writeBitcode(module);
  container.images.push_back({ImageKind::PortableIr, kPortableIrVersion, "", bitcode});
  const std::string siteTable = writeFaultSites(sites);
  if (!sites.empty()) container.images.push_back({ImageKind::FaultSites, abi::kKernelAbiVersion, "", siteTable});
  for (const std::string& target : job.targets) {
    container.images.push_back({codeKindFor(target), abi::kKernelAbiVersion, target, codes.at(target).bytes});
  }

  std::string report;
  for (const KernelInfo& kernel : container.kernels) {
    report += formatted("{}: {} bytes of parameters, {} bytes of static shared memory\n", demangle(kernel.name),
                        kernel.parameterBytes(), kernel.staticSharedBytes);
    for (const std::string& target : job.targets)
      report += formatted("  {}: {}\n", target, codes.at(target).reports.at(kernel.name));
  }
  return DeviceCode{writeContainer(container), report};
}

}  // namespace vernier::compiler
