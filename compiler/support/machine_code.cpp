#include "compiler/support/machine_code.h"

#include <llvm/Analysis/CycleAnalysis.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/TargetSelect.h>

#include <deque>
#include <mutex>

#include "common/abi/container.h"
#include "common/system/files.h"
#include "compiler/support/bitcode.h"
#include "compiler/support/passes.h"
#include "compiler/support/process.h"
#include "compiler/support/shares.h"
#include "compiler/support/side_job.h"
#include "compiler/support/tools.h"

namespace vernier::compiler {
namespace {

void registerTarget(Triple::ArchType architecture) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  if (architecture == Triple::amdgcn) {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTarget();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUAsmPrinter();
  } else if (architecture == Triple::nvptx64) {
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
  } else {
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmPrinter();
  }
}

Result<std::unique_ptr<TargetMachine>> machineFor(const Triple& triple, StringRef processor, StringRef features = "",
                                                  const TargetOptions& options = {}) {
  registerTarget(triple.getArch());
  std::string problem;
  const Target* target = TargetRegistry::lookupTarget(triple, problem);
  if (target == nullptr) return failure("{}", problem);
  return std::unique_ptr<TargetMachine>(target->createTargetMachine(triple, processor, features, options, Reloc::PIC_));
}

void collectError(const DiagnosticInfo* diagnostic, void* errors) {
  if (diagnostic->getSeverity() != DS_Error) return;
  raw_string_ostream stream(*static_cast<std::string*>(errors));
  DiagnosticPrinterRawOStream printer(stream);
  stream << "\n  ";
  diagnostic->print(printer);
}

template <typename Value>
void setOption(bool applies, StringRef name, Value value) {
  auto* option = static_cast<cl::opt<Value>*>(cl::getRegisteredOptions().lookup(name));
  if (option != nullptr) option->setValue(applies ? value : option->getDefault().getValue());
}

template <typename Value>
void setForX86(const TargetMachine& machine, StringRef name, Value value) {
  setOption(machine.getTargetTriple().isX86(), name, value);
}

void tuneForGangs(const TargetMachine& machine) {
  // The scheduler's time grows with the square of a block's accesses, and an unrolled kernel on many lanes has
  // thousands. The CPU reorders them anyway.
  setForX86(machine, "dag-maps-huge-region", 64U);
  // A sum would sink below the branches around all its loads, whose results then have to be spilled.
  setForX86(machine, "disable-machine-sink", true);
  // The register allocator would search thousands of blocks for where to split each of thousands of values.
  setForX86(machine, "grow-region-complexity-budget", 600UL);
}

/// One of our passes, in the form that the code generator runs. Its pass manager owns it.
class InsertedPass final : public FunctionPass {
 public:
  InsertedPass(const GeneratorPass& pass, const TargetMachine& machine)
      : FunctionPass(identity), pass_(pass), machine_(machine) {}

  StringRef getPassName() const override { return "A pass of Vernier's"; }
  void getAnalysisUsage(AnalysisUsage& usage) const override { usage.addRequired<UniformityInfoWrapperPass>(); }
  bool runOnFunction(Function& function) override {
    pass_.run(function, getAnalysis<UniformityInfoWrapperPass>().getUniformityInfo(), machine_);
    return true;
  }

 private:
  static inline char identity = 0;

  GeneratorPass pass_;
  const TargetMachine& machine_;
};

/// Puts each of our passes in its place as the target adds its own. One thread uses it, for one module.
class GeneratorPassManager final : public legacy::PassManager {
 public:
  GeneratorPassManager(std::span<const GeneratorPass> inserted, const TargetMachine& machine)
      : unplaced_(inserted), machine_(machine) {}

  void add(Pass* pass) override {
    for (; !unplaced_.empty() && pass->getPassName().contains(unplaced_.front().before);
         unplaced_ = unplaced_.subspan(1)) {
      PassManager::add(new InsertedPass(unplaced_.front(), machine_));
    }
    PassManager::add(pass);
  }

  Status checkComplete() const {
    if (unplaced_.empty()) return {};
    return failure("internal error: LLVM's code generator has no pass '{}'", unplaced_.front().before);
  }

 private:
  std::span<const GeneratorPass> unplaced_;
  const TargetMachine& machine_;
};

Result<std::string> emit(Module& module, TargetMachine& machine, CodeGenFileType kind,
                         std::span<const GeneratorPass> inserted = {}) {
  tuneForGangs(machine);
  // Local arrays would fill LDS, which leaves room for one block, and the kernel's shared memory would not be its own.
  setOption(true, "disable-promote-alloca-to-lds", true);
  // Between floats and wider integers, LLVM would call a library that PTX lacks.
  setOption(machine.getTargetTriple().isNVPTX(), "expand-fp-convert-bits", 64U);
  SmallString<0> object;
  raw_svector_ostream stream(object);
  GeneratorPassManager passes(inserted, machine);
  const std::string processor = machine.getTargetCPU().str();
  if (machine.addPassesToEmitFile(passes, stream, nullptr, kind))
    return failure("LLVM cannot write code for {}", processor);
  TRY(passes.checkComplete());
  std::string errors;
  module.getContext().setDiagnosticHandlerCallBack(collectError, &errors);
  passes.run(module);
  module.getContext().setDiagnosticHandlerCallBack(nullptr);
  if (!errors.empty()) return failure("cannot generate code for {}:{}", processor, errors);
  return std::string(object);
}

/// One object file for each share. Uses up the module.
Result<std::vector<std::string>> emitSideBySide(Module& module, TargetMachine& machine,
                                                std::span<const GeneratorPass> inserted) {
  // A GPU's code generator has to see all that a kernel calls, to count its registers.
  const Shares shares = machine.getTargetTriple().isX86() ? divideIntoShares(module) : Shares(1);
  const auto emitRest = [&] { return emit(module, machine, CodeGenFileType::ObjectFile, inserted); };
  const auto emitShare = [&](size_t index) {
    keepShare(module, shares, index);
    return emitRest();
  };
  std::deque<SideJob> others;
  for (size_t index = 1; index < shares.size(); ++index) {
    others.emplace_back([&, index] { return emitShare(index); });
    // The job would use up the module if it ran in this process.
    if (!others.back().runsAside()) return std::vector{TRY(emitRest())};
  }
  std::vector objects{TRY(emitShare(0))};
  for (SideJob& other : others) objects.push_back(TRY(other.finish()));
  return objects;
}

/// Reading the libraries takes most of a link's time, and many kernels call none.
bool needsLibraries(StringRef bytes) {
  const auto file = cantFail(object::ObjectFile::createObjectFile({bytes, "kernels"}));
  return any_of(file->symbols(), [](const object::SymbolRef& symbol) {
    return (cantFail(symbol.getFlags()) & object::SymbolRef::SF_Undefined) != 0;
  });
}

}  // namespace

Result<std::unique_ptr<TargetMachine>> createMachine(std::string_view name) {
  if (name == kHostTarget) return machineFor(Triple("x86_64-unknown-linux-gnu"), "x86-64");
  return machineFor(Triple("amdgcn-amd-amdhsa"), name);
}

Result<std::unique_ptr<TargetMachine>> createPtxMachine(std::string_view processor, unsigned level) {
  TargetOptions options;
  options.MCOptions.AsmVerbose = true;
  std::unique_ptr<TargetMachine> machine = TRY(machineFor(Triple("nvptx64-nvidia-cuda"), processor, "+ptx87", options));
  machine->setOptLevel(static_cast<CodeGenOptLevel>(level));
  return machine;
}

Result<std::string> writePtx(Module& module, TargetMachine& machine) {
  return emit(module, machine, CodeGenFileType::AssemblyFile);
}

Result<std::string> emitPtx(Module& module, unsigned level) {
  const std::unique_ptr<TargetMachine> machine = TRY(createPtxMachine("sm_86", level));
  module.setTargetTriple(machine->getTargetTriple());
  module.setDataLayout(machine->createDataLayout());
  runPasses(module, formatted("default<O{}>", level), machine.get());
  return writePtx(module, *machine);
}

void runAlone(const GeneratorPass& pass, Module& module, const TargetMachine& machine) {
  FunctionAnalysisManager analyses;
  analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  analyses.registerPass([] { return DominatorTreeAnalysis(); });
  analyses.registerPass([] { return CycleAnalysis(); });
  analyses.registerPass([] { return UniformityInfoAnalysis(); });
  analyses.registerPass([&] { return machine.getTargetIRAnalysis(); });
  for (Function& function : module) {
    if (!function.isDeclaration()) pass.run(function, analyses.getResult<UniformityInfoAnalysis>(function), machine);
  }
}

Result<std::string> emitSharedObject(Module& module, TargetMachine& machine, const std::filesystem::path& stem,
                                     bool keepIr, std::span<const char* const> libraries,
                                     std::span<const GeneratorPass> inserted) {
  if (keepIr) TRY(writeAsText(module, stem.native() + ".ll"));
  TRY(verify(module, "optimisation"));
  const std::string shared = stem.native() + ".so";
  const std::vector<std::string> objects = TRY(emitSideBySide(module, machine, inserted));
  // GNU's linker is done with a small object before LLVM's has started.
  const char* linker = machine.getTargetTriple().isX86() ? tools::kGnuLinker : tools::kLinker;
  Command link{linker, "-shared", "--no-undefined", "-Bsymbolic", "--as-needed", "-o", shared};
  for (const auto [index, bytes] : enumerate(objects))
    TRY(writeFile(link.emplace_back(stem.native() + (index == 0 ? ".o" : formatted(".{}.o", index))), bytes));
  if (any_of(objects, needsLibraries)) link.insert(link.end(), libraries.begin(), libraries.end());
  TRY(run(link));
  return readFile(shared);
}

}  // namespace vernier::compiler
