#include "compiler/host/calls/primitives.h"

#include <cstddef>

#include "common/assert.h"
#include "compiler/host/calls/matrices.h"
#include "compiler/host/lanes/copies.h"
#include "compiler/lower/primitives.h"

namespace vernier::compiler {
namespace {

using abi::BlockContext;

/// In GangLayout::Linear, kGangX counts threads from the start of the block.
Value* linearThreadIndex(GangBuilder& builder, unsigned dimension) {
  Value* rest = builder.offsetBy(builder.function().getArg(kGangX), builder.steps(builder.getInt32Ty(), 1));
  Type* real = builder.widen(builder.getFloatTy());
  for (unsigned current = 0; current < 2; ++current) {
    // Exact for numbers as small as a block.
    Value* size = builder.broadcast(readBlockSize(builder, builder.function().getArg(kContext), current));
    Value* ratio = builder.CreateFDiv(builder.CreateSIToFP(rest, real), builder.CreateSIToFP(size, real));
    Value* quotient = builder.CreateFPToSI(ratio, rest->getType());
    if (current == dimension) return builder.CreateSub(rest, builder.CreateMul(quotient, size));
    rest = quotient;
  }
  return rest;
}

Value* shuffle(GangBuilder& builder, CallInst& call) {
  Value* value = call.getArgOperand(1);
  Value* source = call.getArgOperand(2);
  if (builder.shapeOf(value).isUniform()) return builder.first(value);
  Value* values = builder.CreateFreeze(builder.wide(value));
  const uint64_t laneBits = builder.lanes() - 1;
  if (builder.shapeOf(source).isUniform())
    return builder.CreateExtractElement(values, builder.CreateAnd(builder.first(source), laneBits));

  Value* sources = builder.wide(source);
  if (isa<ConstantDataVector>(sources)) {
    return builder.CreateShuffleVector(values, PoisonValue::get(values->getType()),
                                       builder.CreateAnd(sources, laneBits));
  }
  return builder.permute(values, builder.CreateFreeze(sources), builder.hasAvx512());
}

Value* ballot(GangBuilder& builder, CallInst& call) {
  const Form form = builder.storedForms(&call).front();
  Value* votes = builder.maskBits(
      builder.CreateLogicalAnd(builder.mask(), builder.CreateIsNotNull(builder.wide(call.getArgOperand(1)))));
  return builder.CreateAnd(form == Form::Wide ? builder.broadcast(votes) : votes,
                           builder.get(call.getArgOperand(0), form));
}

Value* threadIndex(GangBuilder& builder, CallInst& call) {
  const unsigned dimension = dimensionOf(call);
  return builder.shapeOf(&call).isAffine() ? builder.function().getArg(kGangX + dimension)
                                           : linearThreadIndex(builder, dimension);
}

Value* isShared(ContextBuilder& builder, Value* pointer) {
  Type* word = builder.getInt32Ty();
  Type* address = builder.getInt64Ty();
  Value* offset = builder.CreateSub(builder.CreatePtrToInt(pointer, address),
                                    builder.field(offsetof(BlockContext, shared), address));
  Value* end = builder.CreateAdd(builder.field(offsetof(BlockContext, dynamicSharedOffset), word),
                                 builder.field(offsetof(BlockContext, dynamicSharedBytes), word));
  return builder.CreateZExt(builder.CreateICmpULT(offset, builder.CreateZExt(end, address)), word);
}

Value* isLocal(ContextBuilder& builder, Value* pointer) {
  Type* address = builder.getInt64Ty();
  Value* offset = builder.CreateSub(builder.CreatePtrToInt(pointer, address),
                                    builder.field(offsetof(BlockContext, stacks), address));
  return builder.CreateZExt(builder.CreateICmpULT(offset, builder.field(offsetof(BlockContext, stacksBytes), address)),
                            builder.getInt32Ty());
}

}  // namespace

bool widenPrimitive(GangBuilder& builder, CallInst& call) {
  // No lane has to wait here: where one might, the general path has seen to that.
  switch (primitiveOf(call)) {
    case Primitive::ThreadIndex: builder.defineResult(call, threadIndex(builder, call)); break;
    case Primitive::LaneIndex: builder.defineResult(call, builder.getInt32(0)); break;
    case Primitive::ActiveMask: builder.defineResult(call, builder.maskBits(builder.mask())); break;
    case Primitive::Shuffle: builder.defineResult(call, shuffle(builder, call)); break;
    case Primitive::Ballot: builder.defineResult(call, ballot(builder, call)); break;
    case Primitive::MatrixLoad:
    case Primitive::MatrixStore:
    case Primitive::MatrixMultiply: builder.defineResult(call, widenMatrixOperation(builder, call)); break;
    // The gang's code is later cut into phases there.
    case Primitive::Barrier: copyForFirstLane(builder, call); break;
    // What follows is `unreachable`, where these lanes end. A sleep needs only the pause that follows it.
    case Primitive::Exit:
    case Primitive::Sleep: break;
    default: ASSERT(traitsOf(call).meeting == Meeting::None); return false;
  }
  return true;
}

Value* lowerPrimitive(ContextBuilder& builder, CallInst& call) {
  const SmallVector<Value*> arguments(call.args());
  const auto field = [&](size_t offset) { return builder.field(offset, call.getType()); };
  const auto component = [&](size_t offset) { return field(offset + dimensionOf(call) * sizeof(uint32_t)); };
  const auto service = [&](size_t offset) { return builder.callService(offset, call.getType(), arguments); };
  switch (primitiveOf(call)) {
    case Primitive::ThreadIndex: return component(offsetof(BlockContext, threadIndex));
    case Primitive::BlockIndex: return component(offsetof(BlockContext, blockIndex));
    case Primitive::BlockSize: return component(offsetof(BlockContext, blockSize));
    case Primitive::GridSize: return component(offsetof(BlockContext, gridSize));
    case Primitive::LaneIndex: return field(offsetof(BlockContext, laneIndex));
    case Primitive::IsCooperative: return field(offsetof(BlockContext, isCooperative));
    case Primitive::GridId: return component(offsetof(BlockContext, gridId));
    case Primitive::DynamicSharedBytes: return field(offsetof(BlockContext, dynamicSharedBytes));
    case Primitive::IsShared: return isShared(builder, arguments[0]);
    case Primitive::IsLocal: return isLocal(builder, arguments[0]);
    case Primitive::Barrier: return service(offsetof(BlockContext, services.barrier));
    case Primitive::ActiveMask:
      return builder.callService(offsetof(BlockContext, services.activeMask), call.getType(), {builder.getInt32(0)});
    // Another warp operation can be made of calls of these two services.
    case Primitive::Shuffle: return service(offsetof(BlockContext, services.shuffle));
    case Primitive::Ballot: return service(offsetof(BlockContext, services.ballot));
    case Primitive::Print: return service(offsetof(BlockContext, services.print));
    case Primitive::AssertionFailed: return service(offsetof(BlockContext, services.assertionFailed));
    case Primitive::Fault: return service(offsetof(BlockContext, services.fault));
    case Primitive::EndThread:
    case Primitive::Exit: return service(offsetof(BlockContext, services.exitThread));
    case Primitive::Clock: return builder.CreateIntrinsic(Intrinsic::readcyclecounter, {});
    case Primitive::Nanoseconds: return service(offsetof(BlockContext, nanoseconds));
    // The pause that follows it is all that a sleep needs.
    case Primitive::Sleep: return builder.CreateIntrinsic(Intrinsic::donothing, {});
    // Those for images have been linked in by now.
    default: return nullptr;
  }
}

}  // namespace vernier::compiler
