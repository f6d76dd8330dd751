#include "compiler/lower/calls.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/Transforms/Utils/CallPromotionUtils.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/support/passes.h"

namespace vernier::compiler {
namespace {

constexpr size_t kMostExpandedTargets = 16;
constexpr uint64_t kMostInlinedInstructions = 20000;

}  // namespace

void copyByValueArguments(Module& module) {
  const DataLayout& layout = module.getDataLayout();
  for (CallBase* call : allOf<CallBase>(module)) {
    for (unsigned index = 0; index < call->arg_size(); ++index) {
      if (!call->isByValArgument(index)) continue;
      Type* type = call->getParamByValType(index);
      AllocaInst* copy = createVariable(*call->getFunction(), type);
      copy->setAlignment(std::max(copy->getAlign(), call->getParamAlign(index).valueOrOne()));
      IRBuilder<>(call).CreateMemCpy(copy, copy->getAlign(), call->getArgOperand(index), call->getParamAlign(index),
                                     layout.getTypeAllocSize(type));
      call->setArgOperand(index, copy);
      call->removeParamAttr(index, Attribute::ByVal);
      if (auto* plain = dyn_cast<CallInst>(call)) plain->setTailCall(false);
    }
  }
  for (Function& function : module) {
    if (isKernel(function)) continue;
    for (Argument& argument : function.args()) argument.removeAttr(Attribute::ByVal);
  }
}

void expandIndirectCalls(Module& module) {
  DenseMap<FunctionType*, SmallVector<Function*>> targetsOfType;
  for (Function& function : module) {
    if (function.hasAddressTaken() && !isKernel(function))
      targetsOfType[function.getFunctionType()].push_back(&function);
  }
  for (CallBase* call : allOf<CallBase>(module)) {
    if (!call->isIndirectCall()) continue;
    const SmallVector<Function*>& targets = targetsOfType[call->getFunctionType()];
    if (targets.empty() || targets.size() > kMostExpandedTargets) continue;
    for (Function* target : targets) promoteCallWithIfThenElse(*call, target);
    IRBuilder<> builder(call);
    builder.CreateIntrinsic(Intrinsic::trap, {});
    changeToUnreachable(call);
  }
}

void inlineCalls(Module& module) {
  const CallGraph graph(module);
  DenseMap<const Function*, uint64_t> inlinedSize;
  for (auto component = scc_begin(&graph); !component.isAtEnd(); ++component) {
    for (const CallGraphNode* node : *component) {
      Function* function = node->getFunction();
      if (function == nullptr || function->isDeclaration()) continue;
      uint64_t size = function->getInstructionCount();
      for (const auto& edge : *node) size += inlinedSize.lookup(edge.second->getFunction());
      if (component.hasCycle() || function->hasFnAttribute(Attribute::NoInline) ||
          (size > kMostInlinedInstructions && !function->hasOneUse())) {
        function->removeFnAttr(Attribute::AlwaysInline);
      } else {
        function->addFnAttr(Attribute::AlwaysInline);
        inlinedSize[function] = size;
      }
    }
  }
  runPasses(module, "always-inline,globaldce");
}

}  // namespace vernier::compiler
