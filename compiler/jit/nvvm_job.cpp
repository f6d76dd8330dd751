#include "compiler/jit/nvvm_job.h"

#include <llvm/IR/Operator.h>
#include <llvm/Support/ErrorHandling.h>

#include "common/abi/ptx_container.h"
#include "compiler/lower/denormals.h"
#include "compiler/lower/precision.h"
#include "compiler/nvvm/linking.h"
#include "compiler/nvvm/options.h"
#include "compiler/pipeline/steps.h"
#include "compiler/support/passes.h"

namespace vernier::compiler {
namespace {

/// libdevice comes later, so its products stay apart from the program's sums.
void allowFusing(Module& module, bool fuses) {
  for (BinaryOperator* operation : allOf<BinaryOperator>(module)) {
    if (isa<FPMathOperator>(operation)) operation->setHasAllowContract(fuses);
  }
}

void markFloatModes(Module& module, const nvvm::Options& options) {
  module.setModuleFlag(Module::Override, "nvvm-reflect-ftz", options.flushes ? 1U : 0U);
  for (Function& function : module) {
    if (function.isDeclaration()) continue;
    // The options choose the processor.
    function.removeFnAttr("target-cpu");
    function.removeFnAttr("target-features");
    if (options.flushes) markFlushing(function);
    if (!options.dividesExactly) function.addFnAttr(kLooseDivision);
    if (!options.takesExactRoots) function.addFnAttr(kLooseRoot);
  }
}

std::string warnOfKernelHints(Module& module) {
  std::string warnings;
  for (const Function* kernel : kernelsOf(module)) {
    if (kernel->hasFnAttribute(Attribute::NoInline) && !kernel->hasOptNone()) {
      warnings += formatted("{}: warning: overriding noinline attribute of the kernel '{}', which nothing can call\n",
                            module.getName().str(), kernel->getName().str());
    }
  }
  return warnings;
}

/// Before each stage, the reply gets the outcome that a failure there would mean.
Status translate(const NvvmRequest& request, const Toolkit& toolkit, NvvmReply& reply) {
  reply.outcome = NvvmOutcome::BadOption;
  const nvvm::Options options = TRY(nvvm::readOptions(request.options));
  const std::unique_ptr<TargetMachine> machine = TRY(createPtxMachine(options.processor, options.optimises ? 2 : 0));

  reply.outcome = NvvmOutcome::InvalidIr;
  LLVMContext context;
  const std::unique_ptr<Module> module = TRY(nvvm::linkModules(request.modules, machine->createDataLayout(), context));
  module->setTargetTriple(machine->getTargetTriple());
  reply.log = warnOfKernelHints(*module);
  Compilation compilation{*module, toolkit, machine.get()};
  if (const Status read = runPipeline("read-nvvm", compilation); !read.ok())
    return failure("{}: error: {}", module->getName().str(), read.error().message);
  allowFusing(*module, options.fuses && options.optimises);
  TRY(nvvm::linkLibdevice(*module, toolkit));
  markFloatModes(*module, options);
  runPasses(*module, "nvvm-reflect", machine.get());

  reply.outcome = NvvmOutcome::NotCompiled;
  TRY(runPipeline(options.optimises ? "nvvm-optimised" : "nvvm", compilation));
  reply.output = TRY(writePtx(*module, *machine));
  if (options.givesLtoIr) reply.output = writeContainer(containerOfPtx(module->getName().str(), reply.output));
  reply.outcome = NvvmOutcome::Compiled;
  return {};
}

/// Such as for an instruction that the architecture lacks. What is written here becomes the log.
void stopWithReason(void* /*unused*/, const char* reason, bool /*isCrash*/) {
  errs() << "libnvvm: error: " << reason << '\n';
  std::_Exit(1);
}

}  // namespace

Result<std::string> compileNvvm(const Container& request, const DeviceCodeJob& job) {
  const ScopedFatalErrorHandler handler(stopWithReason);
  NvvmReply reply;
  if (const Status status = translate(TRY(readNvvmRecord<NvvmRequest>(request)), job.toolkit, reply); !status.ok()) {
    if (status.error().code == nvvm::kOtherVersion) reply.outcome = NvvmOutcome::OtherVersion;
    reply.log += status.error().message + '\n';
  }
  return writeContainer(containerOfNvvmRecord(writeNvvmRecord(reply)));
}

}  // namespace vernier::compiler
