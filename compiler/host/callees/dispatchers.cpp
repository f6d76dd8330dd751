#include "compiler/host/callees/dispatchers.h"

#include <llvm/Support/xxhash.h>

#include "compiler/host/calls/context_calls.h"

namespace vernier::compiler {
namespace {

SmallVector<Function*> targetsOf(Module& module, const FunctionType& type) {
  SmallVector<Function*> targets;
  for (Function& function : module) {
    if (!isKernel(function) && function.hasAddressTaken() && function.getFunctionType() == &type)
      targets.push_back(&function);
  }
  return targets;
}

ConstantInt* numberOf(const Function& function) {
  return cast<ConstantInt>(function.getPrefixData()->getAggregateElement(3));
}

/// Each module counts from a hash of its names, so that a pointer from another names none of its functions.
uint32_t lastNumberIn(const Module& module) {
  uint64_t hash = 0;
  uint32_t last = 0;
  for (const Function& function : module) {
    hash = 31 * hash + xxh3_64bits(function.getName());
    if (function.hasPrefixData()) last = std::max<uint32_t>(last, numberOf(function)->getZExtValue());
  }
  return last != 0 ? last : hash % INT32_MAX;
}

/// The padding keeps the code aligned.
void putNumberInFront(Function& function, uint32_t number) {
  function.setPrefixData(ConstantDataArray::get(function.getContext(), ArrayRef<uint32_t>{0, 0, 0, number}));
}

}  // namespace

bool canDispatch(Module& module, const FunctionType& type) {
  const SmallVector<Function*> targets = targetsOf(module, type);
  return !targets.empty() && none_of(targets, std::mem_fn(&Function::isDeclaration));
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
  uint32_t last = lastNumberIn(module);
  for (Function* target : targetsOf(module, type)) {
    if (!target->hasPrefixData()) putNumberInFront(*target, ++last);
    builder.SetInsertPoint(createBlock());
    choice->addCase(numberOf(*target), builder.GetInsertBlock());
    Value* result = builder.CreateCall(target, arguments);
    builder.CreateRet(result->getType()->isVoidTy() ? nullptr : result);
  }
  return dispatcher;
}

}  // namespace vernier::compiler
