#include "compiler/host/kernel/context_access.h"

#include <cstddef>

#include "compiler/host/kernel/callee_kinds.h"
#include "compiler/support/call_graph.h"

namespace vernier::compiler {
namespace {

GlobalVariable* currentContext(Module& module) {
  constexpr const char* kName = "vernier.context";
  PointerType* pointer = PointerType::get(module.getContext(), kGenericSpace);
  return module.getOrInsertGlobal(kName, pointer, [&] {
    return new GlobalVariable(module, pointer, false, GlobalValue::InternalLinkage, ConstantPointerNull::get(pointer),
                              kName, nullptr, GlobalValue::GeneralDynamicTLSModel);
  });
}

}  // namespace

using abi::BlockContext;

Value* readContext(IRBuilderBase& builder, Value* context, size_t offset, Type* type) {
  LoadInst* load = builder.CreateLoad(type, builder.CreateInBoundsPtrAdd(context, builder.getInt64(offset)));
  load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(builder.getContext(), {}));
  return load;
}

Value* readBlockSize(IRBuilderBase& builder, Value* context, unsigned dimension) {
  return readContext(builder, context, offsetof(BlockContext, blockSize) + dimension * sizeof(uint32_t),
                     builder.getInt32Ty());
}

Value* readRowThreads(IRBuilderBase& builder, Value* context, const VectorVariant& variant) {
  if (variant.joined == abi::JoinedAxis::None) return readBlockSize(builder, context, 0);
  return readContext(builder, context, offsetof(BlockContext, rowThreads), builder.getInt32Ty());
}

ContextAccess::ContextAccess(Module& module, std::span<const HostKernelCode> kernels)
    : current_(currentContext(module)) {
  for (const HostKernelCode& kernel : kernels) {
    entries_.insert(kernel.thread);
    for (const VectorVariant& variant : kernel.variants) entries_.insert(variant.function);
  }
}

void publishContext(Module& module, std::span<const HostKernelCode> kernels) {
  GlobalVariable* current = currentContext(module);
  const auto describeContext = [&](Function* entry) {
    entry->addDereferenceableParamAttr(kContext, sizeof(BlockContext));
    entry->addParamAttr(kContext, Attribute::getWithAlignment(module.getContext(), Align::Of<BlockContext>()));
  };
  for (const HostKernelCode& kernel : kernels) {
    describeContext(kernel.thread);
    for (const VectorVariant& variant : kernel.variants) describeContext(variant.function);
    if (reachableFunctions(*kernel.thread).size() == 1) continue;
    BasicBlock& entry = kernel.thread->getEntryBlock();
    IRBuilder<> builder(&entry, entry.getFirstNonPHIOrDbgOrAlloca());
    builder.CreateStore(kernel.thread->getArg(kContext), builder.CreateThreadLocalAddress(current));
  }
}

Value* ContextAccess::context(IRBuilderBase& builder) {
  Function* function = builder.GetInsertBlock()->getParent();
  if (entries_.contains(function) || isCallee(*function)) return function->getArg(kContext);
  return builder.CreateLoad(builder.getPtrTy(), builder.CreateThreadLocalAddress(current_));
}

}  // namespace vernier::compiler
