#include "compiler/support/rewrite.h"

namespace vernier::compiler {

Function& moveBody(Function& old, ArrayRef<Type*> parameters) {
  LLVMContext& context = old.getContext();
  auto* type = FunctionType::get(Type::getVoidTy(context), parameters, false);
  Function* function = Function::Create(type, old.getLinkage(), "", old.getParent());
  function->addFnAttrs(AttrBuilder(context, old.getAttributes().getFnAttrs()));
  function->removeFnAttr(Attribute::AlwaysInline);
  function->removeFnAttr(Attribute::Memory);
  function->setSubprogram(old.getSubprogram());
  old.setSubprogram(nullptr);
  function->splice(function->end(), &old);
  return *function;
}

void replaceFunction(Function& old, Function& replacement) {
  replacement.takeName(&old);
  old.replaceAllUsesWith(&replacement);
  old.eraseFromParent();
}

Align parameterAlignment(const Argument& parameter) {
  const DataLayout& layout = parameter.getParent()->getDataLayout();
  if (!parameter.hasByValAttr()) return layout.getABITypeAlign(parameter.getType());
  return parameter.getParamAlign().value_or(layout.getABITypeAlign(parameter.getParamByValType()));
}

Value* copyToLocal(IRBuilderBase& builder, const Argument& parameter, Value* source) {
  Function& function = *builder.GetInsertBlock()->getParent();
  const Align alignment = parameterAlignment(parameter);
  AllocaInst* copy = createVariable(function, parameter.getParamByValType());
  copy->setAlignment(alignment);
  builder.CreateMemCpy(copy, alignment, source, alignment,
                       function.getDataLayout().getTypeAllocSize(copy->getAllocatedType()));
  return copy;
}

}  // namespace vernier::compiler
