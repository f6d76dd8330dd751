#include "compiler/support/machine_code.h"

#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/TargetSelect.h>

#include <mutex>

#include "common/files.h"
#include "compiler/support/bitcode.h"
#include "compiler/support/passes.h"
#include "compiler/support/process.h"
#include "compiler/support/tools.h"

namespace vernier::compiler {
namespace {

void registerTargets() {
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTarget();
  LLVMInitializeAMDGPUTargetMC();
  LLVMInitializeAMDGPUAsmPrinter();
  LLVMInitializeX86TargetInfo();
  LLVMInitializeX86Target();
  LLVMInitializeX86TargetMC();
  LLVMInitializeX86AsmPrinter();
}

void collectError(const DiagnosticInfo* diagnostic, void* errors) {
  if (diagnostic->getSeverity() != DS_Error) return;
  raw_string_ostream stream(*static_cast<std::string*>(errors));
  DiagnosticPrinterRawOStream printer(stream);
  stream << "\n  ";
  diagnostic->print(printer);
}

template <typename Value>
void setForX86(const TargetMachine& machine, StringRef name, Value value) {
  auto* option = static_cast<cl::opt<Value>*>(cl::getRegisteredOptions().lookup(name));
  if (option != nullptr) option->setValue(machine.getTargetTriple().isX86() ? value : option->getDefault().getValue());
}

void tuneForGangs(const TargetMachine& machine) {
  // The scheduler's time grows with the square of a block's accesses, and an unrolled kernel on many lanes has
  // thousands. The CPU reorders them anyway.
  setForX86(machine, "dag-maps-huge-region", 64U);
  // A sum would sink below the branches around all its loads, whose results then have to be spilled.
  setForX86(machine, "disable-machine-sink", true);
}

Result<std::string> emitObject(Module& module, TargetMachine& machine) {
  tuneForGangs(machine);
  SmallString<0> object;
  raw_svector_ostream stream(object);
  legacy::PassManager passes;
  const std::string processor = machine.getTargetCPU().str();
  if (machine.addPassesToEmitFile(passes, stream, nullptr, CodeGenFileType::ObjectFile)) {
    return failure("LLVM cannot write object files for ", processor);
  }
  std::string errors;
  module.getContext().setDiagnosticHandlerCallBack(collectError, &errors);
  passes.run(module);
  module.getContext().setDiagnosticHandlerCallBack(nullptr);
  if (!errors.empty()) return failure("cannot generate code for ", processor, ":", errors);
  return std::string(object);
}

}  // namespace

Result<std::unique_ptr<TargetMachine>> createMachine(const char* triple, const std::string& processor) {
  static std::once_flag registered;
  std::call_once(registered, registerTargets);
  std::string problem;
  const Target* target = TargetRegistry::lookupTarget(Triple(triple), problem);
  if (target == nullptr) return failure(problem);
  return std::unique_ptr<TargetMachine>(
      target->createTargetMachine(Triple(triple), processor, "", TargetOptions(), Reloc::PIC_));
}

Result<std::string> emitSharedObject(Module& module, TargetMachine& machine, const std::filesystem::path& stem,
                                     bool keepIr, std::span<const char* const> libraries) {
  if (keepIr) TRY(writeAsText(module, stem.native() + ".ll"));
  TRY(verify(module, "optimisation"));
  const std::string object = stem.native() + ".o";
  const std::string shared = stem.native() + ".so";
  TRY(writeFile(object, TRY(emitObject(module, machine))));
  Command link{tools::kLinker, "-shared", "--no-undefined", "-Bsymbolic", "--as-needed", "-o", shared, object};
  link.insert(link.end(), libraries.begin(), libraries.end());
  TRY(run(link));
  return readFile(shared);
}

}  // namespace vernier::compiler
