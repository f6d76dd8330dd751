#include "compiler/lower/lower.h"

#include "common/kernel_abi.h"
#include "compiler/lower/arithmetic.h"
#include "compiler/lower/calls.h"
#include "compiler/lower/joins.h"
#include "compiler/lower/managed.h"
#include "compiler/lower/math_functions.h"
#include "compiler/lower/nvvm.h"
#include "compiler/lower/pointers.h"
#include "compiler/lower/primitives.h"
#include "compiler/lower/simplify.h"
#include "compiler/lower/unsupported.h"
#include "compiler/ptx/inline_assembly.h"
#include "compiler/support/bitcode.h"
#include "compiler/support/passes.h"

namespace vernier::compiler {
namespace {

/// To CUDA, __noinline__ is a hint. Here a call would cost a kernel its fast path.
void ignoreInliningHints(Module& module) {
  for (Function& function : module) function.removeFnAttr(Attribute::NoInline);
  for (CallBase* call : allOf<CallBase>(module)) call->removeFnAttr(Attribute::NoInline);
}

/// The device library's own symbols are private, and the runtime has to set this one.
void exposeHeap(Module& module) {
  GlobalVariable* heap = module.getNamedGlobal(abi::kDeviceHeapSymbol);
  if (heap == nullptr) return;
  heap->setInitializer(Constant::getNullValue(heap->getValueType()));
  heap->setExternallyInitialized(true);
}

}  // namespace

Status lowerToPortable(Module& module, const Toolkit& toolkit, Purpose purpose) {
  // Shared addresses fit 32 bits on every device, which keeps their arithmetic narrow.
  module.setDataLayout(module.getDataLayoutStr() + "-p3:32:32");
  applyAtomicScopes(module);
  TRY(lowerManagedVariables(module));
  keepOnlyEntryPoints(module);
  ignoreInliningHints(module);
  copyByValueArguments(module);
  expandIndirectCalls(module);
  ptx::translateInlineAssembly(module);

  std::unique_ptr<Module> library = TRY(loadLibrary(toolkit.deviceLibrary("portable"), module.getContext()));
  redirectIntrinsics(module, *library);
  TRY(linkLibrary(module, std::move(library)));
  exposeHeap(module);
  lowerFences(module);
  canonicalizeMathCalls(module);
  defineArithmetic(module);
  describePrimitives(module);
  describeMathFunctions(module);

  if (purpose == Purpose::Speed) {
    recoverPointers(module);
    holdJoins(module);
    tidy(module);
    inlineCalls(module);
    ptx::joinInlineAssembly(module);
    recoverPointers(module);
    holdJoins(module);
    simplify(module);
    releaseJoins(module);
    TRY(rejectUnsupported(module));
  } else {
    inlineToolkitCalls(module);
    ptx::joinInlineAssembly(module);
    trapAtUnsupported(module);
  }
  return verify(module, "lowering");
}

}  // namespace vernier::compiler
