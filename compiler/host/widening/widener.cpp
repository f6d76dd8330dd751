#include "compiler/host/widening/widener.h"

#include "common/assert.h"
#include "compiler/host/lanes/copies.h"
#include "compiler/host/widening/atomics.h"
#include "compiler/host/widening/calls.h"
#include "compiler/host/widening/division.h"
#include "compiler/lower/nvvm.h"

namespace vernier::compiler {

void Widener::translate(Instruction& instruction) {
  ASSERT(!isa<PHINode>(instruction) && !instruction.isTerminator());
  // The gangs of a block are one thread of the CPU, and a fence between them would only hinder the optimiser.
  if (const auto* fence = dyn_cast<FenceInst>(&instruction);
      fence != nullptr && fence->getSyncScopeID() == fence->getContext().getOrInsertSyncScopeID(kBlockScope))
    return;
  if (soleLanes_.translate(instruction)) return;
  if (auto* call = dyn_cast<CallInst>(&instruction)) {
    translateCall(builder_, *call);
  } else if (auto* store = dyn_cast<StoreInst>(&instruction)) {
    memory_.widenStore(*store);
  } else if (auto* variable = dyn_cast<AllocaInst>(&instruction)) {
    translateVariable(*variable);
  } else {
    for (const Form form : builder_.storedForms(&instruction)) {
      if (form == Form::First) builder_.define(&instruction, form, copyForFirstLane(builder_, instruction));
      if (form == Form::Holds) builder_.define(&instruction, form, strideHolds(builder_, instruction));
      if (form == Form::Wide) builder_.define(&instruction, form, widen(instruction));
    }
  }
}

void Widener::translateVariable(AllocaInst& variable) {
  const uint64_t bytes = variable.getAllocationSize(variable.getDataLayout()).value_or(TypeSize::getFixed(0));
  // An interleaved array has a spare row at its end, for inactive lanes to store to.
  const uint64_t each = laneStride(variable) < bytes ? bytes + laneStride(variable) : laneStride(variable);
  AllocaInst* copies = builder_.createTemporary(ArrayType::get(builder_.getInt8Ty(), each * builder_.lanes()));
  copies->setAlignment(std::max(variable.getAlign(), Align(64)));
  builder_.variant().locals.emplace_back(copies);
  builder_.define(&variable, Form::First, copies);
}

Value* Widener::widen(Instruction& instruction) {
  const auto operand = [&](unsigned index) { return builder_.wide(instruction.getOperand(index)); };
  const auto narrowest = [&](Value* value) {
    return builder_.shapeOf(value).isUniform() ? builder_.first(value) : builder_.wide(value);
  };
  const IRBuilderBase::FastMathFlagGuard restore(builder_);
  if (isa<FPMathOperator>(instruction)) builder_.setFastMathFlags(instruction.getFastMathFlags());

  if (auto* load = dyn_cast<LoadInst>(&instruction)) return memory_.widenLoad(*load);
  if (auto* update = dyn_cast<AtomicRMWInst>(&instruction)) return widenAtomic(builder_, *update);
  if (auto* binary = dyn_cast<BinaryOperator>(&instruction)) {
    return binary->isIntDivRem() ? widenDivision(builder_, *binary)
                                 : builder_.CreateBinOp(binary->getOpcode(), operand(0), operand(1));
  }
  if (auto* unary = dyn_cast<UnaryOperator>(&instruction)) return builder_.CreateUnOp(unary->getOpcode(), operand(0));
  if (auto* compare = dyn_cast<CmpInst>(&instruction))
    return builder_.CreateCmp(compare->getPredicate(), operand(0), operand(1));
  if (auto* conversion = dyn_cast<CastInst>(&instruction)) {
    // x86 has no unsigned conversion before AVX-512, and indexes only by signed values.
    const bool nonNegative = isa<PossiblyNonNegInst>(conversion) && conversion->hasNonNeg();
    const Instruction::CastOps asSigned = isa<UIToFPInst>(conversion) ? Instruction::SIToFP : Instruction::SExt;
    return builder_.CreateCast(nonNegative ? asSigned : conversion->getOpcode(), operand(0),
                               builder_.widen(conversion->getType()));
  }
  if (auto* select = dyn_cast<SelectInst>(&instruction))
    return builder_.blend(narrowest(select->getCondition()), operand(1), operand(2));
  if (isa<FreezeInst>(instruction)) return builder_.CreateFreeze(operand(0));
  if (auto* extract = dyn_cast<ExtractValueInst>(&instruction))
    return builder_.CreateExtractValue(operand(0), extract->getIndices());
  if (auto* insert = dyn_cast<InsertValueInst>(&instruction))
    return builder_.CreateInsertValue(operand(0), operand(1), insert->getIndices());
  if (auto* address = dyn_cast<GetElementPtrInst>(&instruction)) {
    const SmallVector<Value*> indices(map_range(address->indices(), narrowest));
    Value* result =
        builder_.CreateGEP(address->getSourceElementType(), narrowest(address->getPointerOperand()), indices);
    return result->getType()->isVectorTy() ? result : builder_.broadcast(result);
  }
  return copyForEachLane(builder_, instruction);
}

}  // namespace vernier::compiler
