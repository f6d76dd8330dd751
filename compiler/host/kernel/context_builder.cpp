#include "compiler/host/kernel/context_builder.h"

#include <cstddef>

#include "compiler/analysis/flow/markers.h"

namespace vernier::compiler {

using abi::BlockContext;

/// Stacks grow downwards, so lanes that are deeper in calls come first, and return to meet the others.
void ContextBuilder::storePlace(uint64_t rank) {
  Type* place = getInt64Ty();
  Value* frame = CreateIntrinsic(getPtrTy(), Intrinsic::addressofreturnaddress, {});
  Value* height = CreateSub(CreatePtrToInt(frame, place), field(offsetof(BlockContext, stackLimit), place));
  CreateStore(CreateOr(CreateShl(height, 32), rank),
              CreateInBoundsPtrAdd(contexts_.context(*this), getInt64(offsetof(BlockContext, place))));
}

Value* ContextBuilder::callService(size_t offset, Type* result, SmallVector<Value*> arguments) {
  if (const uint32_t rank = rankOf(call_)) storePlace(rank);
  arguments.insert(arguments.begin(), contexts_.context(*this));
  const SmallVector<Type*> types(map_range(arguments, [](const Value* argument) { return argument->getType(); }));
  return CreateCall(FunctionType::get(result, types, false), field(offset, getPtrTy()), arguments);
}

}  // namespace vernier::compiler
