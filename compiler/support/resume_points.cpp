#include "compiler/support/resume_points.h"

#include <llvm/IR/Dominators.h>

namespace vernier::compiler {

BasicBlock* splitAfterVariables(Function& function) {
  BasicBlock& entry = function.getEntryBlock();
  for (AllocaInst* variable : allOf<AllocaInst>(function)) {
    if (variable->isStaticAlloca() && variable != &entry.front()) variable->moveBefore(entry.begin());
  }
  return entry.splitBasicBlock(entry.getFirstNonPHIOrDbgOrAlloca(), "start");
}

std::vector<AllocaInst*> keepValuesInVariables(Function& function) {
  const DominatorTree dominators(function);
  std::vector<AllocaInst*> variables;
  for (Instruction* value : allOf(function)) {
    SmallVector<Use*> cutOff;
    for (Use& use : value->uses()) {
      if (!dominators.dominates(value, use)) cutOff.push_back(&use);
    }
    if (cutOff.empty()) continue;

    AllocaInst* variable = variables.emplace_back(createVariable(function, value->getType(), "kept"));
    IRBuilder<> builder(function.getContext());
    builder.SetInsertPoint(isa<PHINode>(value) ? value->getParent()->getFirstInsertionPt()
                                               : std::next(value->getIterator()));
    builder.CreateStore(value, variable);
    for (Use* use : cutOff) {
      if (use->get() != value) continue;
      auto* user = cast<Instruction>(use->getUser());
      if (auto* phi = dyn_cast<PHINode>(user)) {
        BasicBlock* from = phi->getIncomingBlock(*use);
        builder.SetInsertPoint(from->getTerminator());
        phi->setIncomingValueForBlock(from, builder.CreateLoad(value->getType(), variable));
      } else {
        builder.SetInsertPoint(user);
        use->set(builder.CreateLoad(value->getType(), variable));
      }
    }
  }
  return variables;
}

}  // namespace vernier::compiler
