#include "compiler/host/general_path.h"

#include "compiler/analysis/spin_loops.h"
#include "compiler/host/context_access.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/resume_points.h"

namespace vernier::compiler {
namespace {

bool isMarker(const Instruction* instruction, StringRef marker) {
  const auto* call = dyn_cast_or_null<CallInst>(instruction);
  return call != nullptr && call->getCalledOperand()->getName() == marker;
}

void insertMarker(Instruction& before, const char* marker) {
  IRBuilder<> builder(&before);
  builder.CreateCall(before.getModule()->getOrInsertFunction(marker, builder.getVoidTy()));
}

}  // namespace

bool prepareGeneralPath(Function& thread) {
  bool maySpin = false;
  for (Function* function : reachableFunctions(thread)) {
    // The device library's own functions neither recurse nor wait, and the vector path calls them too.
    if (function->hasFnAttribute(Attribute::NoInline)) continue;
    for (Instruction* latch : spinLatches(*function)) {
      maySpin = true;
      if (!isMarker(latch->getPrevNode(), kYieldMarker)) insertMarker(*latch, kYieldMarker);
    }
    const auto checksStack = [](const Instruction& instruction) { return isMarker(&instruction, kStackCheckMarker); };
    if (function != &thread && none_of(instructions(*function), checksStack)) {
      insertMarker(splitAfterVariables(*function)->front(), kStackCheckMarker);
    }
  }
  return maySpin;
}

}  // namespace vernier::compiler
