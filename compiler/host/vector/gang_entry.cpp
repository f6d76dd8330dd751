#include "compiler/host/vector/gang_entry.h"

#include <llvm/ADT/SetVector.h>

#include "common/abi/host_gangs.h"
#include "compiler/host/kernel/retarget.h"
#include "compiler/host/vector/gang_stops.h"
#include "compiler/host/vector/phases.h"

namespace vernier::compiler {
namespace {

constexpr unsigned kFirstVariable = 3;

using Slots = SmallVector<abi::FrameSlot, 1>;

void describeValue(const DataLayout& layout, Type* type, uint64_t offset, unsigned lanes, Slots& slots) {
  if (auto* record = dyn_cast<StructType>(type)) {
    for (const auto& [member, start] : zip(record->elements(), layout.getStructLayout(record)->getMemberOffsets()))
      describeValue(layout, member, offset + start, lanes, slots);
  } else if (auto* array = dyn_cast<ArrayType>(type)) {
    Type* element = array->getElementType();
    for (uint64_t index = 0; index < array->getNumElements(); ++index)
      describeValue(layout, element, offset + index * layout.getTypeAllocSize(element), lanes, slots);
  } else {
    const auto* vector = dyn_cast<FixedVectorType>(type);
    const bool isWide = vector != nullptr && vector->getNumElements() == lanes;
    slots.push_back({static_cast<uint32_t>(offset), static_cast<uint32_t>(layout.getTypeStoreSize(type)),
                     isWide ? static_cast<uint32_t>(layout.getTypeSizeInBits(vector->getElementType())) : 0});
  }
}

Constant* defineConstant(Module& module, Constant* value) {
  auto* variable = new GlobalVariable(module, value->getType(), true, GlobalValue::PrivateLinkage, value, "stop");
  variable->setAlignment(Align::Of<abi::GangStop>());
  return variable;
}

Constant* describeStop(CallInst& call, const DenseMap<const Value*, Slots>& slotsOf) {
  SmallVector<uint32_t> words;
  for (const Value* variable : drop_begin(call.args(), kFirstVariable)) {
    for (const auto& [offset, bytes, bitsPerLane] : slotsOf.lookup(variable))
      words.append({offset, bytes, bitsPerLane});
  }
  IRBuilder<> builder(call.getContext());
  const auto argument = [&](unsigned index, unsigned bits) {
    return builder.getIntN(bits, cast<ConstantInt>(call.getArgOperand(index))->getZExtValue());
  };
  Module& module = *call.getModule();
  return defineConstant(
      module, ConstantStruct::getAnon({argument(0, 32), argument(1, 16), argument(2, 8),
                                       builder.getInt32(words.size() * sizeof(uint32_t) / sizeof(abi::FrameSlot)),
                                       defineConstant(module, ConstantDataArray::get(call.getContext(), words))}));
}

}  // namespace

void makeGangEntry(VectorVariant& variant) {
  Function& gang = *variant.function;
  SmallVector<CallInst*> descriptions;
  SetVector<AllocaInst*> variables;
  for (CallInst* call : allOf<CallInst>(gang)) {
    if (call->getCalledOperand()->getName() != kDescribeStop) continue;
    descriptions.push_back(call);
    for (Value* variable : drop_begin(call->args(), kFirstVariable)) {
      // One that is never read stays on the stack, for the optimiser to remove.
      if (any_of(variable->users(), IsaPred<LoadInst>)) variables.insert(cast<AllocaInst>(variable));
    }
  }
  const SmallVector<Type*> types(map_range(variables, [](const AllocaInst* each) { return each->getAllocatedType(); }));

  variant.frameBytes = sizeof(abi::GangState);
  DenseMap<const Value*, Slots> slotsOf;
  for (const auto& [type, place] : zip_first(types, moveToFrame(variant, gang, variables.getArrayRef().vec())))
    describeValue(gang.getDataLayout(), type, place.offset, variant.gang.lanes, slotsOf[place.address]);
  for (CallInst* call : descriptions) replaceAndErase(*call, describeStop(*call, slotsOf));

  gang.addParamAttr(kFrames, Attribute::NoAlias);
  gang.addDereferenceableParamAttr(kFrames, variant.frameBytes);
  gang.addParamAttr(kFrames, Attribute::getWithAlignment(gang.getContext(), Align(64)));
  gang.addFnAttr(Attribute::NoUnwind);
  compileFor(gang, variant.isa);
}

}  // namespace vernier::compiler
