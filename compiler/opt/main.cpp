// Runs the compiler's passes by name, for those who work on them. It is not installed.

#include <ctime>

#include "compiler/lower/control_flow.h"
#include "compiler/opt/analyses.h"
#include "compiler/opt/options.h"
#include "compiler/pipeline/pipelines.h"
#include "compiler/pipeline/steps.h"
#include "compiler/support/bitcode.h"
#include "compiler/support/passes.h"

namespace vernier::compiler {
namespace {

void printList() {
  for (const std::span<const Pass> passes : {commonPasses(), amdPasses(), hostPasses()}) {
    for (const Pass& pass : passes) outs() << "pass " << pass.name << (pass.takesArgument ? " =ARGUMENT\n" : "\n");
  }
  for (const Analysis& analysis : analyses()) outs() << "analysis " << analysis.name << "\n";
  for (const Pipeline& pipeline : pipelines())
    outs() << "pipeline " << pipeline.name << "\n  " << join(pipeline.steps, "\n  ") << "\n";
}

/// The host's passes hand each other a record of each kernel. So that one can run alone, its input may stand in for
/// the record: "thread" marks a thread's entry, and "gang" the code of a warp on AVX2 for the thread before it.
Status readHostKernels(Compilation& compilation) {
  std::vector<HostKernelCode>& kernels = compilation.hostKernels;
  for (Function& function : compilation.module) {
    const bool isThread = function.hasFnAttribute("thread");
    if (!isThread && !function.hasFnAttribute("gang")) continue;
    if (function.isDeclaration() || function.arg_size() != (isThread ? kParameters : kGangZ) + 1U)
      return failure("'{}' needs a body, and the parameters in kernel_code.h", function.getName().str());
    if (isThread) {
      HostKernelCode& kernel = kernels.emplace_back();
      kernel.name = function.getName();
      kernel.thread = &function;
      kernel.traffic = findLaneTraffic(function, function.getArg(kParameters));
    } else {
      if (kernels.empty()) return failure("no thread comes before the gang '{}'", function.getName().str());
      VectorVariant& variant = kernels.back().variants.emplace_back();
      variant.gang = {abi::kWarpSize, abi::GangLayout::WholeRows};
      variant.isa = abi::HostIsa::Avx2;
      variant.function = &function;
    }
  }
  return {};
}

Status runSteps(const std::string& name, Compilation& compilation, const OptOptions& options) {
  const bool isForAmd = options.target != kHostTarget;
  for (const Step& step : TRY(stepsOf(name))) {
    if (is_contained(make_pointer_range(isForAmd ? hostPasses() : amdPasses()), step.pass))
      return failure("the pass '{}' is not for --target={}", step.pass->name, options.target);
    const std::clock_t start = std::clock();
    if (step.pass->name != options.skip) TRY(step.pass->run(compilation, step.argument));
    if (options.times) {
      errs() << formatted("{:9.1f} ms  {} {:.60}\n", 1000 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC,
                          step.pass->name, step.argument);
    }
  }
  return options.unchecked ? Status() : verify(compilation.module, name);
}

void printAnalysis(const Analysis& analysis, Module& module) {
  for (Function* kernel : kernelsOf(module)) {
    canonicalizeControlFlow(*kernel);
    outs() << kernel->getName() << ":\n";
    analysis.print(*kernel);
  }
}

Status runOnFile(const OptOptions& options) {
  LLVMContext context;
  const std::unique_ptr<Module> module = TRY(loadModule(options.input, context));
  if (!options.unchecked) TRY(verify(*module, "reading"));
  const std::unique_ptr<TargetMachine> machine = TRY(createMachine(options.target));
  Compilation compilation{*module, TRY(Toolkit::ofThisProgram()), machine.get(), "linked"};
  TRY(readHostKernels(compilation));

  bool endsWithAnalysis = false;
  for (const std::string& name : options.names) {
    if (name == options.skip) continue;
    const auto analysis = std::ranges::find(analyses(), name, &Analysis::name);
    endsWithAnalysis = analysis != analyses().end();
    if (endsWithAnalysis) {
      printAnalysis(*analysis, *module);
    } else {
      TRY(runSteps(name, compilation, options));
    }
  }
  if (endsWithAnalysis) return {};
  outs() << *module;
  for (const auto& [kernel, report] : compilation.reports) outs() << "; " << kernel << ": " << report << "\n";
  return {};
}

Status run(const std::vector<std::string>& words) {
  const OptOptions options = TRY(parseOptOptions(words));
  if (options.help) outs() << optUsage();
  if (options.list) printList();
  return options.help || options.list ? Status() : runOnFile(options);
}

}  // namespace
}  // namespace vernier::compiler

int main(int argc, char** argv) {
  const vernier::Status status = vernier::compiler::run({argv + 1, argv + argc});
  if (!status.ok()) llvm::errs() << "vernier-opt: " << status.error().message << "\n";
  return status.ok() ? 0 : 1;
}
