#include "compiler/host/descriptors.h"

namespace vernier::compiler {
namespace {

GlobalVariable* defineConstant(Module& module, Constant* value, GlobalValue::LinkageTypes linkage, const Twine& name) {
  return new GlobalVariable(module, value->getType(), true, linkage, value, name);
}

Constant* describeVariants(Module& module, std::span<const VectorVariant> variants) {
  IRBuilder<> builder(module.getContext());
  if (variants.empty()) return ConstantPointerNull::get(builder.getPtrTy());
  SmallVector<Constant*> entries;
  for (const VectorVariant& variant : variants) {
    entries.push_back(ConstantStruct::getAnon({variant.function, builder.getInt32(variant.frameBytes),
                                               builder.getInt8(variant.gang.lanes),
                                               builder.getInt8(static_cast<uint8_t>(variant.gang.layout)),
                                               builder.getInt8(static_cast<uint8_t>(variant.isa))}));
  }
  return defineConstant(module, ConstantArray::get(ArrayType::get(entries.front()->getType(), entries.size()), entries),
                        GlobalValue::PrivateLinkage, "variants");
}

}  // namespace

void exportDescriptors(Module& module, std::span<const HostKernelCode> kernels) {
  // With a prefix, no name of the program's can meet one that the code generator calls, such as `floor`.
  for (GlobalValue& symbol : module.global_values()) {
    if (symbol.isDeclaration()) continue;
    const auto* variable = dyn_cast<GlobalVariable>(&symbol);
    const bool exported = variable != nullptr && isHostVisible(*variable);
    symbol.setName((exported ? abi::kHostVariablePrefix : "device.") + symbol.getName().str());
    if (!exported) symbol.setLinkage(GlobalValue::InternalLinkage);
  }
  IRBuilder<> builder(module.getContext());
  for (const HostKernelCode& kernel : kernels) {
    Constant* descriptor =
        ConstantStruct::getAnon({kernel.thread, describeVariants(module, kernel.variants),
                                 builder.getInt32(kernel.variants.size()), builder.getInt32(kernel.dynamicSharedOffset),
                                 builder.getInt32(kernel.stackBytes), builder.getInt8(kernel.maySpin ? 1 : 0)});
    defineConstant(module, descriptor, GlobalValue::ExternalLinkage, abi::kHostKernelPrefix + kernel.name);
  }
}

}  // namespace vernier::compiler
