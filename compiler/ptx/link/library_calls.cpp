#include "compiler/ptx/link/library_calls.h"

#include <llvm/ADT/StringSwitch.h>

#include "common/assert.h"
#include "compiler/lower/launches.h"
#include "compiler/lower/math_functions.h"

namespace vernier::compiler::ptx {
namespace {

/// A letter for the result, and one for each parameter.
FunctionType* typeSpelled(LLVMContext& context, StringRef letters) {
  ASSERT(!letters.empty() && letters.find_first_not_of("vilfdp") == StringRef::npos);
  IRBuilder<> types(context);
  const std::array<Type*, 6> meanings{types.getVoidTy(),  types.getInt32Ty(),  types.getInt64Ty(),
                                      types.getFloatTy(), types.getDoubleTy(), types.getPtrTy()};
  const SmallVector<Type*> all(
      map_range(letters, [&](char letter) { return meanings[StringRef("vilfdp").find(letter)]; }));
  return FunctionType::get(all.front(), ArrayRef(all).drop_front(), false);
}

StringRef spellingOf(StringRef name, LLVMContext& context) {
  if (!name.consume_front("__nv_")) {
    return StringSwitch<StringRef>(name)
        .Case("__vernier_is_cooperative", "i")
        .Case("__vernier_is_shared", "ip")
        .Case("__vernier_sleep", "vi")
        .Cases({"__vernier_volume_read", "__vernier_volume_write"}, "vliiiipi")
        .Case("__vernier_texture_sample", "vlifffifp")
        .Case("__vernier_texture_level", "fliffff")
        .Case("__vernier_texture_element", "vlip")
        .Default("");
  }
  if (const MathFunction* math = findMathFunction(name, *Type::getDoubleTy(context)))
    return StringRef("ddd").take_front(1 + operandCount(*math));
  if (const MathFunction* math = findMathFunction(name, *Type::getFloatTy(context)))
    return StringRef("fff").take_front(1 + operandCount(*math));
  return "";
}

}  // namespace

Function* declareLibraryFunction(Module& module, const Module& library, StringRef name) {
  if (name.consume_front(kBackEndMathPrefix)) return declareLibraryFunction(module, library, ("__nv_" + name).str());
  const Function* known = library.getFunction(libraryNameOf(name));
  if (known != nullptr && (known->isDeclaration() || known->hasLocalLinkage())) known = nullptr;
  const StringRef spelling = spellingOf(name, module.getContext());
  if (known == nullptr && spelling.empty()) return nullptr;
  if (known == nullptr)
    return dyn_cast<Function>(module.getOrInsertFunction(name, typeSpelled(module.getContext(), spelling)).getCallee());
  auto* declared =
      dyn_cast<Function>(module.getOrInsertFunction(known->getName(), known->getFunctionType()).getCallee());
  for (const Argument& parameter : known->args()) {
    if (declared != nullptr && parameter.hasByValAttr())
      declared->addParamAttr(parameter.getArgNo(), parameter.getAttribute(Attribute::ByVal));
  }
  return declared;
}

}  // namespace vernier::compiler::ptx
