#include "compiler/host/callees/dispatchers.h"

#include "compiler/host/calls/context_calls.h"

namespace vernier::compiler {
namespace {

using Targets = SmallVector<std::pair<Function*, uint32_t>>;

Targets targetsOf(Module& module, const FunctionType& type) {
  Targets targets;
  uint32_t number = 0;
  for (Function& function : module) {
    if (isKernel(function) || !function.hasAddressTaken()) continue;
    ++number;
    if (function.getFunctionType() == &type) targets.emplace_back(&function, number);
  }
  return targets;
}

/// A function keeps its first number. The padding keeps its code aligned.
ConstantInt* putNumberInFront(Function& function, uint32_t number) {
  if (!function.hasPrefixData())
    function.setPrefixData(ConstantDataArray::get(function.getContext(), ArrayRef<uint32_t>{0, 0, 0, number}));
  return cast<ConstantInt>(function.getPrefixData()->getAggregateElement(3));
}

}  // namespace

bool canDispatch(Module& module, const FunctionType& type) {
  const Targets targets = targetsOf(module, type);
  return !targets.empty() && none_of(make_first_range(targets), std::mem_fn(&Function::isDeclaration));
}

Function& createDispatcher(Module& module, FunctionType& type) {
  IRBuilder<> builder(module.getContext());
  SmallVector<Type*> parameters{builder.getPtrTy()};
  append_range(parameters, type.params());
  Function& dispatcher = *Function::Create(FunctionType::get(type.getReturnType(), parameters, false),
                                           GlobalValue::InternalLinkage, "dispatch", module);
  const auto createBlock = [&] { return BasicBlock::Create(module.getContext(), "", &dispatcher); };
  builder.SetInsertPoint(createBlock());
  LoadInst* found = builder.CreateAlignedLoad(
      builder.getInt32Ty(), builder.CreateGEP(builder.getInt32Ty(), dispatcher.getArg(0), builder.getInt64(-1)),
      Align());
  found->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(module.getContext(), {}));
  SwitchInst* choice = builder.CreateSwitch(found, createBlock());
  builder.SetInsertPoint(choice->getDefaultDest());
  createFailure(builder, builder.getTrue(), abi::Fault::Trap);
  builder.CreateUnreachable();

  const SmallVector<Value*> arguments(make_pointer_range(drop_begin(dispatcher.args())));
  for (const auto& [target, number] : targetsOf(module, type)) {
    builder.SetInsertPoint(createBlock());
    choice->addCase(putNumberInFront(*target, number), builder.GetInsertBlock());
    Value* result = builder.CreateCall(target, arguments);
    builder.CreateRet(result->getType()->isVoidTy() ? nullptr : result);
  }
  return dispatcher;
}

}  // namespace vernier::compiler
