#include "compiler/lower/simplify.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/support/passes.h"

namespace vernier::compiler {

void tidy(Module& module) { runPasses(module, "function(lower-expect,sroa,early-cse,simplifycfg),globaldce"); }

void simplify(Module& module) {
  const std::string combine = "instcombine<no-verify-fixpoint>";
  runPasses(module, concat("function(sroa,early-cse<memssa>,simplifycfg,", combine, ",infer-address-spaces,",
                           "correlated-propagation,loop-mssa(loop-rotate,licm),simplifycfg,", combine, ",",
                           "loop(loop-deletion,loop-unroll-full),sroa,gvn,memcpyopt,sccp,", combine, ",",
                           "sroa,infer-address-spaces,dse,loop-mssa(licm),adce,simplifycfg,", combine, "),globaldce"));
}

void canonicalizeControlFlow(Function& function) {
  removeUnreachableBlocks(function);
  runPasses(function, "lower-switch,fix-irreducible,loop-simplify");
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    BasicBlock* latch = loop->getLoopLatch();
    if (latch->getTerminator()->getNumSuccessors() > 1)
      SplitBlockPredecessors(loop->getHeader(), {latch}, ".again", &dominators, &loops);
  }
  runPasses(function, "lcssa");
}

}  // namespace vernier::compiler
