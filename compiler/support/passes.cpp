#include "compiler/support/passes.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/TargetTransformInfoImpl.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Target/TargetMachine.h>

namespace vernier::compiler {
namespace {

class PortableTarget final : public TargetTransformInfoImplCRTPBase<PortableTarget> {
 public:
  explicit PortableTarget(const DataLayout& layout) : TargetTransformInfoImplCRTPBase(layout) {}

  bool hasBranchDivergence(const Function* /*function*/) const override { return true; }
  unsigned getFlatAddressSpace() const override { return kGenericSpace; }
  bool hasVolatileVariant(Instruction* /*access*/, unsigned /*space*/) const override { return true; }
};

/// Such as that a loop was not unrolled as its pragma asked, which is no more than a hint.
struct IgnoreWarnings final : DiagnosticHandler {
  bool handleDiagnostics(const DiagnosticInfo& diagnostic) override { return diagnostic.getSeverity() != DS_Error; }
};

bool mayOptimise(StringRef /*pass*/, Any unit) {
  if (const auto* function = any_cast<const Function*>(&unit)) return !(*function)->hasOptNone();
  const auto* loop = any_cast<const Loop*>(&unit);
  return loop == nullptr || !(*loop)->getHeader()->getParent()->hasOptNone();
}

template <typename Unit>
void runOn(Unit& unit, std::string_view pipeline, TargetMachine* machine) {
  std::unique_ptr<DiagnosticHandler> usual = unit.getContext().getDiagnosticHandler();
  unit.getContext().setDiagnosticHandler(std::make_unique<IgnoreWarnings>());
  PassInstrumentationCallbacks callbacks;
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
  if (machine == nullptr) {
    functions.registerPass([] {
      return TargetIRAnalysis([](const Function& function) {
        return TargetTransformInfo(std::make_unique<PortableTarget>(function.getDataLayout()));
      });
    });
  }
  PipelineTuningOptions tuning;
  tuning.SLPVectorization = true;
  const bool isForHost = machine != nullptr && machine->getTargetTriple().isX86();
  callbacks.registerShouldRunOptionalPassCallback(mayOptimise);
  PassBuilder builder(machine, tuning, std::nullopt, isForHost ? &callbacks : nullptr);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);

  PassManager<Unit> passes;
  if (llvm::Error error = builder.parsePassPipeline(passes, pipeline)) reportFatalUsageError(std::move(error));
  if constexpr (std::is_same_v<Unit, Module>) {
    passes.run(unit, modules);
  } else {
    passes.run(unit, functions);
  }
  unit.getContext().setDiagnosticHandler(std::move(usual));
}

}  // namespace

void runPasses(Module& module, std::string_view pipeline, TargetMachine* machine) { runOn(module, pipeline, machine); }

void runPasses(Function& function, std::string_view pipeline, TargetMachine* machine) {
  runOn(function, pipeline, machine);
}

Status verify(const Module& module, std::string_view stage) {
  std::string problems;
  raw_string_ostream stream(problems);
  if (verifyModule(module, &stream)) return failure("internal error: invalid IR after {}:\n{}", stage, problems);
  return {};
}

}  // namespace vernier::compiler
