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

}  // namespace vernier::compiler
