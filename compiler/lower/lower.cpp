#include "compiler/lower/lower.h"

#include "compiler/lower/arithmetic.h"
#include "compiler/lower/calls.h"
#include "compiler/lower/math_functions.h"
#include "compiler/lower/nvvm.h"
#include "compiler/lower/primitives.h"
#include "compiler/lower/simplify.h"
#include "compiler/lower/unsupported.h"
#include "compiler/support/bitcode.h"
#include "compiler/support/passes.h"

namespace vernier::compiler {
namespace {

/// To CUDA, __noinline__ is a hint. Here a call would cost a kernel its fast path.
void ignoreInliningHints(Module& module) {
  for (Function& function : module) function.removeFnAttr(Attribute::NoInline);
  for (CallBase* call : allOf<CallBase>(module)) call->removeFnAttr(Attribute::NoInline);
}

/// The only inline assembly that gets this far is empty, and is there to stop the compiler from moving accesses.
void lowerCompilerBarriers(Module& module) {
  for (CallBase* call : allOf<CallBase>(module)) {
    if (!call->isInlineAsm()) continue;
    IRBuilder<>(call).CreateFence(AtomicOrdering::SequentiallyConsistent, SyncScope::SingleThread);
    call->eraseFromParent();
  }
}

}  // namespace

Status lowerToPortable(Module& module, const Toolkit& toolkit, Purpose purpose) {
  // Shared addresses fit 32 bits on every device, which keeps their arithmetic narrow.
  module.setDataLayout(module.getDataLayoutStr() + "-p3:32:32");
  applyAtomicScopes(module);
  keepOnlyEntryPoints(module);
  ignoreInliningHints(module);
  copyByValueArguments(module);
  expandIndirectCalls(module);

  std::unique_ptr<Module> library = TRY(loadLibrary(toolkit.deviceLibrary("portable"), module.getContext()));
  redirectIntrinsics(module, *library);
  TRY(linkLibrary(module, std::move(library)));
  lowerFences(module);
  canonicalizeMathCalls(module);
  defineArithmetic(module);
  describePrimitives(module);
  describeMathFunctions(module);

  if (purpose == Purpose::Speed) {
    tidy(module);
    inlineCalls(module);
    simplify(module);
    TRY(rejectUnsupported(module));
  } else {
    inlineToolkitCalls(module);
    trapAtUnsupported(module);
  }
  lowerCompilerBarriers(module);
  return verify(module, "lowering");
}

}  // namespace vernier::compiler
