#include "compiler/lower/nvvm.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include <algorithm>

#include "common/abi/device_facts.h"
#include "common/abi/kernel_abi.h"
#include "compiler/lower/counted_barriers.h"
#include "compiler/lower/launches.h"
#include "compiler/lower/primitives.h"
#include "compiler/lower/unused_functions.h"
#include "compiler/support/bitcode.h"
#include "compiler/support/passes.h"

namespace vernier::compiler {
namespace {

void eraseVariable(Module& module, StringRef name) {
  if (GlobalVariable* variable = module.getNamedGlobal(name)) variable->eraseFromParent();
}

std::string replacementName(const IntrinsicInst& call) {
  if (call.getIntrinsicID() == Intrinsic::trap) return "__vernier_trap";
  StringRef intrinsic = call.getCalledFunction()->getName();
  intrinsic.consume_front("llvm.");
  std::string name = "__vernier_" + intrinsic.str();
  // It only promises that the lanes of a warp arrive together.
  constexpr std::string_view kAligned = ".aligned";
  if (isBarrierIntrinsic(*call.getCalledFunction()) && name.find(kAligned) != std::string::npos)
    name.erase(name.find(kAligned), kAligned.size());
  std::ranges::replace(name, '.', '_');
  return name;
}

void redirectIntrinsics(Module& module, const Module& library, Barriers barriers) {
  const bool keepsBarriers = barriers != Barriers::All && hasCountedBarriers(module);
  for (IntrinsicInst* call : allOf<IntrinsicInst>(module)) {
    if (keepsBarriers && isBarrierIntrinsic(*call->getCalledFunction())) continue;
    const Function* replacement = library.getFunction(replacementName(*call));
    if (replacement == nullptr || replacement->getFunctionType() != call->getFunctionType()) continue;
    const FunctionCallee callee = module.getOrInsertFunction(replacement->getName(), call->getFunctionType());
    replaceAndErase(*call, IRBuilder<>(call).CreateCall(callee, SmallVector<Value*>(call->args())));
  }
}

void useLibraryNames(Module& module, const Module& library) {
  for (Function& function : make_early_inc_range(module)) {
    const std::string name = libraryNameOf(function.getName());
    if (!function.isDeclaration() || name == function.getName() || library.getFunction(name) == nullptr) continue;
    function.replaceAllUsesWith(module.getOrInsertFunction(name, function.getFunctionType()).getCallee());
    function.eraseFromParent();
  }
}

/// Reading the library takes a tenth of the time to compile a small kernel.
bool mayNeedLibrary(const GlobalValue& symbol) {
  if (!symbol.isDeclarationForLinker()) return false;
  const auto* function = dyn_cast<Function>(&symbol);
  if (function == nullptr) return true;
  if (!function->isIntrinsic()) return primitiveOf(*function) == Primitive::None;
  return function->isTargetIntrinsic() || function->getIntrinsicID() == Intrinsic::trap;
}

}  // namespace

void keepOnlyEntryPoints(Module& module) {
  for (const char* list : {"llvm.used", "llvm.compiler.used", "llvm.global.annotations"}) eraseVariable(module, list);
  for (GlobalValue& symbol : module.global_values()) {
    if (symbol.isDeclaration()) continue;
    auto* function = dyn_cast<Function>(&symbol);
    auto* variable = dyn_cast<GlobalVariable>(&symbol);
    const bool entryPoint =
        (function != nullptr && isKernel(*function)) || (variable != nullptr && isHostVisible(*variable));
    symbol.setLinkage(entryPoint ? GlobalValue::ExternalLinkage : GlobalValue::InternalLinkage);
    if (auto* object = dyn_cast<GlobalObject>(&symbol)) object->setComdat(nullptr);
    // The host writes to __constant__ variables, so they must not land in a read-only section.
    if (variable != nullptr && entryPoint) variable->setConstant(false);
  }
  module.getComdatSymbolTable().clear();
  if (const auto called = functionsNamedInAssembly(module); !called.empty()) appendToCompilerUsed(module, called);
  runPasses(module, "globaldce");
}

void applyAtomicScopes(Module& module) {
  const GlobalVariable* annotations = module.getNamedGlobal("llvm.global.annotations");
  if (annotations == nullptr) return;
  for (const Use& entry : annotations->getInitializer()->operands()) {
    const auto* fields = cast<ConstantStruct>(entry);
    auto* function = dyn_cast<Function>(fields->getOperand(0));
    StringRef text;
    if (function == nullptr || !getConstantStringInfo(fields->getOperand(1), text) ||
        !text.consume_front("vernier.scope.")) {
      continue;
    }
    for (Instruction& instruction : instructions(*function)) {
      if (instruction.isAtomic()) setAtomicSyncScopeID(&instruction, module.getContext().getOrInsertSyncScopeID(text));
    }
  }
}

void lowerFences(Module& module) {
  for (IntrinsicInst* call : allOf<IntrinsicInst>(module)) {
    const auto fence = [&](AtomicOrdering ordering, const char* scope) {
      IRBuilder<>(call).CreateFence(ordering, module.getContext().getOrInsertSyncScopeID(scope));
      call->eraseFromParent();
    };
    switch (call->getIntrinsicID()) {
      case Intrinsic::nvvm_membar_cta: fence(AtomicOrdering::AcquireRelease, kBlockScope); break;
      case Intrinsic::nvvm_membar_gl: fence(AtomicOrdering::SequentiallyConsistent, kDeviceScope); break;
      case Intrinsic::nvvm_membar_sys: fence(AtomicOrdering::SequentiallyConsistent, ""); break;
      default: break;
    }
  }
}

Status linkPortableLibrary(Module& module, const Toolkit& toolkit, Barriers barriers) {
  if (none_of(module.global_values(), mayNeedLibrary)) return forgetTargets(module), Status();
  std::unique_ptr<Module> library = TRY(loadLibrary(toolkit.deviceLibrary("portable"), module.getContext()));
  redirectIntrinsics(module, *library, barriers);
  useLibraryNames(module, *library);
  return linkLibrary(module, std::move(library));
}

void exposeRuntimeVariables(Module& module) {
  for (const char* name : abi::kRuntimeVariables) {
    GlobalVariable* variable = module.getNamedGlobal(name);
    if (variable == nullptr) continue;
    variable->setInitializer(Constant::getNullValue(variable->getValueType()));
    variable->setExternallyInitialized(true);
  }
}

}  // namespace vernier::compiler
