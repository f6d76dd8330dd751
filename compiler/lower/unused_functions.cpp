#include "compiler/lower/unused_functions.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/ValueHandle.h>

#include "compiler/support/passes.h"

namespace vernier::compiler {

SmallVector<GlobalValue*> functionsNamedInAssembly(Module& module) {
  SmallVector<GlobalValue*> named;
  for (const CallBase* call : allOf<CallBase>(module)) {
    const auto* assembly = dyn_cast<InlineAsm>(call->getCalledOperand());
    if (assembly == nullptr || !assembly->getAsmString().contains("call")) continue;
    SmallVector<StringRef> words;
    SplitString(assembly->getAsmString(), words, " \t\r\n,;()");
    for (const StringRef word : words) {
      if (Function* function = module.getFunction(word)) named.push_back(function);
    }
  }
  return named;
}

void dropUnusedFunctions(Module& module) {
  const SmallVector<GlobalValue*> named = functionsNamedInAssembly(module);
  SmallVector<WeakVH> hidden;
  for (Function& function : module) {
    if (function.isDeclaration() || !function.hasExternalLinkage() || isKernel(function) ||
        is_contained(named, &function))
      continue;
    function.setLinkage(GlobalValue::InternalLinkage);
    hidden.emplace_back(&function);
  }
  runPasses(module, "globaldce");
  for (Value* function : hidden) {
    if (function != nullptr) cast<Function>(function)->setLinkage(GlobalValue::ExternalLinkage);
  }
}

}  // namespace vernier::compiler
