#include "compiler/analysis/flow/markers.h"

#include <array>

namespace vernier::compiler {
namespace {

constexpr std::array<StringRef, 3> kNames{"vernier.pause", "vernier.step", "vernier.wait"};
constexpr const char* kRank = "vernier.rank";

}  // namespace

Marker markerOf(const Value& value) {
  const auto* call = dyn_cast<CallInst>(&value);
  const Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  return callee != nullptr ? static_cast<Marker>(find(kNames, callee->getName()) - kNames.begin()) : Marker::None;
}

CallInst* insertMarker(Marker marker, Instruction& before, ArrayRef<Value*> arguments) {
  IRBuilder<> builder(&before);
  const SmallVector<Type*> types(map_range(arguments, [](const Value* argument) { return argument->getType(); }));
  FunctionCallee callee = before.getModule()->getOrInsertFunction(kNames[static_cast<size_t>(marker)],
                                                                  FunctionType::get(builder.getVoidTy(), types, false));
  for (const Attribute::AttrKind kind : {Attribute::Convergent, Attribute::NoMerge, Attribute::NoUnwind})
    cast<Function>(callee.getCallee())->addFnAttr(kind);
  return builder.CreateCall(callee, arguments);
}

void setRank(CallInst& stop, uint32_t rank) {
  Constant* number = ConstantInt::get(Type::getInt32Ty(stop.getContext()), rank);
  stop.setMetadata(kRank, MDNode::get(stop.getContext(), ConstantAsMetadata::get(number)));
}

uint32_t rankOf(const Instruction& instruction) {
  const MDNode* rank = isa<CallInst>(instruction) ? instruction.getMetadata(kRank) : nullptr;
  return rank != nullptr ? mdconst::extract<ConstantInt>(rank->getOperand(0))->getZExtValue() : 0;
}

bool endsInRankedStop(const BasicBlock& block) {
  const Instruction* last = block.getTerminator()->getPrevNode();
  return last != nullptr && rankOf(*last) != 0;
}

}  // namespace vernier::compiler
