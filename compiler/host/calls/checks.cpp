#include "compiler/host/calls/checks.h"

#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <cstddef>

#include "common/abi/host_abi.h"

namespace vernier::compiler {

Value* readCheckServices(IRBuilderBase& builder, Value* context) {
  return readContext(builder, context, offsetof(abi::BlockContext, checks), builder.getPtrTy());
}

Value* callCheckEntry(IRBuilderBase& builder, Value* services, const CheckArguments& arguments) {
  const auto list = [&](Value* pointer) {
    return pointer != nullptr ? pointer : ConstantPointerNull::get(builder.getPtrTy());
  };
  const SmallVector<Value*> all{services,
                                arguments.site,
                                arguments.lanes,
                                arguments.firstThread,
                                arguments.first,
                                builder.getInt64(arguments.stride),
                                list(arguments.values),
                                list(arguments.operands)};
  const SmallVector<Type*> types(map_range(all, [](const Value* argument) { return argument->getType(); }));
  return builder.CreateCall(FunctionType::get(builder.getVoidTy(), types, false),
                            readContext(builder, services, offsetof(abi::CheckServices, check), builder.getPtrTy()),
                            all);
}

Value* asCheckedWord(IRBuilderBase& builder, Value* value, bool isSigned) {
  Type* word = value->getType()->getWithNewType(builder.getInt64Ty());
  return value->getType()->isPtrOrPtrVectorTy() ? builder.CreatePtrToInt(value, word)
                                                : builder.CreateIntCast(value, word, isSigned);
}

Value* passesQuickTest(IRBuilderBase& builder, const CheckCall& check, Value* services, Value* room, Value* value) {
  const auto* vector = dyn_cast<VectorType>(value->getType());
  const auto forEachLane = [&](Value* one) {
    return vector != nullptr ? builder.CreateVectorSplat(vector->getElementCount(), one) : one;
  };
  Value* offset = value;
  if (check.test == QuickTest::KnownRange) {
    const auto field = [&](size_t place) {
      const size_t range = offsetof(abi::CheckServices, ranges) + check.slot * sizeof(abi::CheckedRange);
      return builder.CreateLoad(builder.getInt64Ty(), builder.CreatePtrAdd(services, builder.getInt64(range + place)));
    };
    value = asCheckedWord(builder, value, false);
    offset = builder.CreateSub(value, forEachLane(field(offsetof(abi::CheckedRange, start))));
    room = field(offsetof(abi::CheckedRange, room));
  }
  Value* isAligned = builder.CreateIsNull(builder.CreateAnd(value, check.alignment - 1));
  // An address that is out of bounds may be poison.
  return builder.CreateFreeze(builder.CreateAnd(builder.CreateICmpULT(offset, forEachLane(room)), isAligned));
}

Value* lowerCheck(ContextBuilder& builder, const CheckCall& check) {
  Value* services = builder.field(offsetof(abi::BlockContext, checks), builder.getPtrTy());
  if (check.test != QuickTest::None) {
    Value* passes = passesQuickTest(builder, check, services, check.room, check.value);
    builder.SetInsertPoint(SplitBlockAndInsertIfElse(passes, builder.GetInsertPoint(), false,
                                                     MDBuilder(builder.getContext()).createLikelyBranchWeights()));
  }
  CheckArguments arguments{check.site, builder.getInt32(1), check.thread, asCheckedWord(builder, check.value, true)};
  if (check.operand != nullptr) {
    arguments.operands = createVariable(*builder.GetInsertBlock()->getParent(), builder.getInt64Ty());
    builder.CreateStore(asCheckedWord(builder, check.operand, false), arguments.operands);
  }
  return callCheckEntry(builder, services, arguments);
}

}  // namespace vernier::compiler
