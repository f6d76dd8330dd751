#include "compiler/lower/lower.h"

#include "common/kernel_abi.h"
#include "common/multiprocessors.h"
#include "compiler/lower/arithmetic.h"
#include "compiler/lower/assumptions.h"
#include "compiler/lower/calls.h"
#include "compiler/lower/denormals.h"
#include "compiler/lower/joins.h"
#include "compiler/lower/managed.h"
#include "compiler/lower/math_functions.h"
#include "compiler/lower/nvvm.h"
#include "compiler/lower/ordering.h"
#include "compiler/lower/pointers.h"
#include "compiler/lower/primitives.h"
#include "compiler/lower/simplify.h"
#include "compiler/lower/spaces.h"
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

/// The device library's own symbols are private, and the runtime has to set these.
void exposeRuntimeVariables(Module& module) {
  for (const char* name : {abi::kDeviceHeapSymbol, abi::kMultiprocessorCountSymbol}) {
    GlobalVariable* variable = module.getNamedGlobal(name);
    if (variable == nullptr) continue;
    variable->setInitializer(Constant::getNullValue(variable->getValueType()));
    variable->setExternallyInitialized(true);
  }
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
  flushDenormals(module);
  ptx::translateInlineAssembly(module);

  std::unique_ptr<Module> library = TRY(loadLibrary(toolkit.deviceLibrary("portable"), module.getContext()));
  redirectIntrinsics(module, *library);
  TRY(linkLibrary(module, std::move(library)));
  exposeRuntimeVariables(module);
  lowerFences(module);
  canonicalizeMathCalls(module);
  dropAssumptions(module);
  defineArithmetic(module);
  orderAccessesAtPrimitives(module);
  describePrimitives(module);
  describeMathFunctions(module);

  if (purpose == Purpose::Speed) {
    mergeDynamicSharedVariables(module);
    recoverPointers(module);
    holdJoins(module);
    tidy(module);
    inlineCalls(module);
    ptx::joinInlineAssembly(module);
    recoverPointers(module);
    holdJoins(module);
    promoteVariables(module);
    answerSpaceQueries(module);
    keepPollsInLoops(module);
    simplifyUserCode(module);
    releaseJoins(module);
    TRY(rejectUnsupported(module));
  } else {
    inlineSpaceQueries(module);
    inlineToolkitCalls(module);
    ptx::joinInlineAssembly(module);
    answerSpaceQueries(module);
    trapAtUnsupported(module);
  }
  return verify(module, "lowering");
}

}  // namespace vernier::compiler
