#include "compiler/host/lanes/copies.h"

#include <llvm/Analysis/ConstantFolding.h>

namespace vernier::compiler {
namespace {

/// Whatever the scalar kernel knew of aliasing, it knew of one thread alone.
Instruction* plainCopy(const Instruction& instruction) {
  Instruction* copy = instruction.clone();
  copy->dropUnknownNonDebugMetadata();
  copy->setDebugLoc({});
  return copy;
}

/// Lane 0 may be inactive and have overflowed, so its value is worked out in 64 bits, from parts that cannot wrap.
Value* extendExactly(GangBuilder& builder, Value* value, bool isSigned) {
  if (builder.shapes().cannotWrap(value))
    return builder.CreateIntCast(builder.first(value), builder.getInt64Ty(), isSigned);
  auto& operation = cast<BinaryOperator>(*value);
  Value* left = extendExactly(builder, operation.getOperand(0), isSigned);
  Value* right = extendExactly(builder, operation.getOperand(1), isSigned);
  return builder.CreateBinOp(operation.getOpcode() == Instruction::Or ? Instruction::Add : operation.getOpcode(), left,
                             right);
}

}  // namespace

Value* copyForFirstLane(GangBuilder& builder, Instruction& instruction) {
  const Shape shape = builder.shapeOf(&instruction);
  if (isa<SExtInst, ZExtInst>(instruction) && !shape.isUniform()) {
    const bool isSigned = extendsSign(cast<CastInst>(instruction));
    Value* source = instruction.getOperand(0);
    return shape.mayWrap ? builder.CreateIntCast(builder.first(source), instruction.getType(), isSigned)
                         : extendExactly(builder, source, isSigned);
  }
  Instruction* copy = plainCopy(instruction);
  for (Use& operand : copy->operands()) operand.set(builder.first(operand));
  if (any_of(instruction.operands(), [&](const Value* operand) { return !builder.shapeOf(operand).isUniform(); })) {
    // The lane may be inactive, and then nothing that the flags promise need be true.
    copy->dropPoisonGeneratingAnnotations();
    if (const auto* disjoint = dyn_cast<PossiblyDisjointInst>(&instruction);
        disjoint != nullptr && disjoint->isDisjoint()) {
      Value* sum = builder.CreateAdd(copy->getOperand(0), copy->getOperand(1));
      copy->deleteValue();
      return sum;
    }
  }
  builder.Insert(copy);
  Constant* folded = ConstantFoldInstruction(copy, builder.function().getDataLayout());
  return folded != nullptr ? static_cast<Value*>(folded) : copy;
}

Value* copyForLane(GangBuilder& builder, Instruction& instruction, uint64_t lane) {
  Instruction* copy = plainCopy(instruction);
  for (Use& operand : copy->operands()) {
    const Shape shape = builder.shapeOf(operand);
    if (shape.isUniform()) {
      operand.set(builder.first(operand));
    } else if (shape.isAffine() && !shape.mayWrap) {
      operand.set(builder.atLane(builder.first(operand), shape.stride, static_cast<int64_t>(lane)));
    } else {
      operand.set(builder.CreateExtractElement(builder.wide(operand), lane));
    }
  }
  return builder.Insert(copy);
}

Value* copyForEachLane(GangBuilder& builder, Instruction& instruction) {
  SmallVector<Value*> varying;
  for (Value* operand : instruction.operands()) {
    if (!builder.shapeOf(operand).isUniform()) varying.push_back(builder.wide(operand));
  }
  return builder.forEachLane(builder.mask(), varying, instruction.getType(), [&](ArrayRef<Value*> elements) {
    Instruction* copy = plainCopy(instruction);
    for (Use& operand : copy->operands()) {
      operand.set(builder.shapeOf(operand).isUniform()
                      ? builder.first(operand)
                      : builder.CreateAggregateCast(elements.consume_front(), operand->getType()));
    }
    return builder.Insert(copy);
  });
}

}  // namespace vernier::compiler
