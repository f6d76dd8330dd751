#include "compiler/host/kernel/descriptors.h"

namespace vernier::compiler {
namespace {

GlobalVariable* defineConstant(Module& module, Constant* value, GlobalValue::LinkageTypes linkage, const Twine& name) {
  return new GlobalVariable(module, value->getType(), true, linkage, value, name);
}

Constant* defineArray(Module& module, ArrayRef<Constant*> entries, const Twine& name) {
  if (entries.empty()) return ConstantPointerNull::get(PointerType::getUnqual(module.getContext()));
  return defineConstant(module, ConstantArray::get(ArrayType::get(entries.front()->getType(), entries.size()), entries),
                        GlobalValue::PrivateLinkage, name);
}

Constant* describeVariants(Module& module, std::span<const VectorVariant> variants) {
  IRBuilder<> builder(module.getContext());
  SmallVector<Constant*> entries;
  for (const VectorVariant& variant : variants) {
    entries.push_back(ConstantStruct::getAnon(
        {variant.function, builder.getInt32(variant.frameBytes), builder.getInt8(variant.gang.lanes),
         builder.getInt8(static_cast<uint8_t>(variant.gang.layout)), builder.getInt8(static_cast<uint8_t>(variant.isa)),
         builder.getInt8(static_cast<uint8_t>(variant.joined))}));
  }
  return defineArray(module, entries, "variants");
}

Constant* describeOverlaps(Module& module, std::span<const abi::HostOverlap> overlaps) {
  SmallVector<Constant*> entries;
  for (const auto& [first, second, reach, mattersIfEqual] : overlaps)
    entries.push_back(
        ConstantDataArray::get(module.getContext(), ArrayRef<uint32_t>{first, second, reach, mattersIfEqual}));
  return defineArray(module, entries, "overlaps");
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
    const size_t general = std::ranges::count_if(kernel.variants, &VectorVariant::isGeneral);
    Constant* descriptor = ConstantStruct::getAnon(
        {kernel.thread, describeVariants(module, kernel.variants), builder.getInt32(kernel.variants.size() - general),
         builder.getInt32(kernel.dynamicSharedOffset), builder.getInt32(kernel.stackBytes),
         builder.getInt8(kernel.maySpin ? 1 : 0), builder.getInt8(kernel.needsLockstep ? 1 : 0),
         builder.getInt8(kernel.gangsMakeCalls ? 1 : 0), builder.getInt32(kernel.traffic.overlaps.size()),
         describeOverlaps(module, kernel.traffic.overlaps), builder.getInt32(kernel.joinedWidth),
         builder.getInt32(general)});
    defineConstant(module, descriptor, GlobalValue::ExternalLinkage, abi::kHostKernelPrefix + kernel.name);
  }
}

}  // namespace vernier::compiler
