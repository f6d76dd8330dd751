#include "compiler/support/bitcode.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/SourceMgr.h>

#include "common/system/files.h"

namespace vernier::compiler {
namespace {

Result<std::unique_ptr<Module>> checked(std::unique_ptr<Module> module, const SMDiagnostic& problem) {
  if (!module) return failure("cannot read '{}': {}", problem.getFilename().str(), problem.getMessage().str());
  return module;
}

void internalize(Module& module, const StringSet<>& linked) {
  for (const auto& entry : linked) {
    auto* object = dyn_cast_or_null<GlobalObject>(module.getNamedValue(entry.getKey()));
    if (object == nullptr || object->isDeclaration()) continue;
    object->setLinkage(GlobalValue::InternalLinkage);
    object->setComdat(nullptr);
  }
}

/// Bitcode has its symbols' names as plain text, and searching is much quicker than reading it.
bool mayDefineAnyFor(const Module& module, const std::filesystem::path& library) {
  const auto file = MemoryBuffer::getFile(library.native(), false, false);
  return !file || any_of(module.global_values(), [&](const GlobalValue& symbol) {
    return symbol.isDeclarationForLinker() && !symbol.getName().starts_with("llvm.") &&
           (*file)->getBuffer().contains(symbol.getName());
  });
}

}  // namespace

Result<std::unique_ptr<Module>> loadLibrary(const std::filesystem::path& path, LLVMContext& context) {
  SMDiagnostic problem;
  return checked(getLazyIRFileModule(path.native(), problem, context), problem);
}

Result<std::unique_ptr<Module>> loadModule(const std::filesystem::path& path, LLVMContext& context) {
  SMDiagnostic problem;
  return checked(parseIRFile(path.native(), problem, context), problem);
}

std::string writeBitcode(const Module& module) {
  std::string bytes;
  raw_string_ostream stream(bytes);
  WriteBitcodeToFile(module, stream);
  return bytes;
}

Status writeAsText(const Module& module, const std::filesystem::path& path) {
  std::string text;
  raw_string_ostream(text) << module;
  return writeFile(path, text);
}

Status linkLibrary(Module& module, std::unique_ptr<Module> library) {
  const std::string name = library->getModuleIdentifier();
  if (llvm::Error error = library->materializeMetadata()) return failure("{}: {}", name, toString(std::move(error)));
  dropModuleFlags(*library);
  library->setTargetTriple(module.getTargetTriple());
  library->setDataLayout(module.getDataLayout());
  if (Linker::linkModules(module, std::move(library), Linker::LinkOnlyNeeded, internalize)) {
    return failure("cannot link '{}'", name);
  }
  forgetTargets(module);
  return {};
}

Status linkLibrary(Module& module, const std::filesystem::path& path) {
  if (!mayDefineAnyFor(module, path)) return forgetTargets(module), Status();
  return linkLibrary(module, TRY(loadLibrary(path, module.getContext())));
}

void forgetTargets(Module& module) {
  for (Function& function : module) {
    for (const char* attribute :
         {"target-cpu", "target-features", "tune-cpu", "frame-pointer", "min-legal-vector-width", "no-builtins"}) {
      function.removeFnAttr(attribute);
    }
  }
}

void dropModuleFlags(Module& module) {
  if (NamedMDNode* flags = module.getModuleFlagsMetadata()) module.eraseNamedMetadata(flags);
}

}  // namespace vernier::compiler
