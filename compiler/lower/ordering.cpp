#include "compiler/lower/ordering.h"

#include "compiler/lower/primitives.h"

namespace vernier::compiler {

void keepAccessesInPlace(IRBuilderBase& builder) {
  builder.CreateFence(AtomicOrdering::AcquireRelease, SyncScope::SingleThread);
}

void orderAccessesAtPrimitives(Module& module) {
  for (CallInst* call : allOf<CallInst>(module)) {
    if (!is_contained({Primitive::Shuffle, Primitive::Ballot, Primitive::ActiveMask, Primitive::Clock,
                       Primitive::Nanoseconds, Primitive::Sleep},
                      primitiveOf(*call)) ||
        isa_and_present<FenceInst>(call->getPrevNode()))
      continue;
    IRBuilder<> builder(call);
    keepAccessesInPlace(builder);
  }
}

}  // namespace vernier::compiler
