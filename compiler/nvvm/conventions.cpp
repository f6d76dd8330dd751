#include "compiler/nvvm/conventions.h"

#include <llvm/IR/InlineAsm.h>

#include "compiler/lower/nvvm.h"

namespace vernier::compiler::nvvm {

void stateConventions(Module& module) {
  for (Function& function : module) {
    if (!function.isIntrinsic()) function.setConvergent();
  }
  const SyncScope::ID device = module.getContext().getOrInsertSyncScopeID(kDeviceScope);
  for (Instruction* instruction : allOf(module)) {
    if (auto* call = dyn_cast<CallInst>(instruction); call != nullptr && call->isInlineAsm()) {
      // One that only computes can be merged and moved like any other instruction.
      if (cast<InlineAsm>(call->getCalledOperand())->hasSideEffects()) call->setConvergent();
    } else if (auto* update = dyn_cast<AtomicRMWInst>(instruction)) {
      update->setOrdering(AtomicOrdering::Monotonic);
      update->setSyncScopeID(device);
    } else if (auto* swap = dyn_cast<AtomicCmpXchgInst>(instruction)) {
      swap->setSuccessOrdering(AtomicOrdering::Monotonic);
      swap->setFailureOrdering(AtomicOrdering::Monotonic);
      swap->setSyncScopeID(device);
    }
  }
}

}  // namespace vernier::compiler::nvvm
