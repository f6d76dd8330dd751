#include "compiler/amdgpu/loop_results.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>

namespace vernier::compiler {
namespace {

bool isControlFlow(const Value& value) {
  const auto* call = dyn_cast<IntrinsicInst>(&value);
  return call != nullptr && is_contained({Intrinsic::amdgcn_if_break, Intrinsic::amdgcn_else, Intrinsic::amdgcn_loop,
                                          Intrinsic::amdgcn_end_cf},
                                         call->getIntrinsicID());
}

/// These stay in scalar registers, a bit for each lane.
bool isLaneMask(const PHINode& phi) {
  if (phi.getType()->isIntOrIntVectorTy(1)) return true;
  SetVector<const Value*> copies;
  copies.insert(&phi);
  for (size_t index = 0; index < copies.size(); ++index) {
    for (const User* user : copies[index]->users()) {
      if (isControlFlow(*user)) return true;
      if (isa<PHINode>(user)) copies.insert(user);
    }
  }
  return false;
}

Value* opaqueWord(IRBuilderBase& builder, Value* word) {
  auto* type = FunctionType::get(word->getType(), {word->getType()}, false);
  CallInst* copy = builder.CreateCall(InlineAsm::get(type, "", "=v,0", false), {word});
  copy->setConvergent();
  copy->setDoesNotAccessMemory();
  return copy;
}

Value* opaqueCopy(IRBuilderBase& builder, Value* value) {
  Type* type = value->getType();
  if (type->isAggregateType()) {
    const uint64_t count = type->isStructTy() ? type->getStructNumElements() : type->getArrayNumElements();
    for (unsigned index = 0; index < count; ++index)
      value = builder.CreateInsertValue(value, opaqueCopy(builder, builder.CreateExtractValue(value, index)), index);
    return value;
  }
  const DataLayout& layout = builder.GetInsertBlock()->getDataLayout();
  if (type->isPtrOrPtrVectorTy())
    return builder.CreateIntToPtr(opaqueCopy(builder, builder.CreatePtrToInt(value, layout.getIntPtrType(type))), type);

  Type* exact = builder.getIntNTy(layout.getTypeSizeInBits(type));
  const unsigned count = divideCeil(exact->getIntegerBitWidth(), 32U);
  Type* padded = builder.getIntNTy(32 * count);
  Value* words = builder.CreateBitCast(builder.CreateZExt(builder.CreateBitCast(value, exact), padded),
                                       FixedVectorType::get(builder.getInt32Ty(), count));
  for (unsigned index = 0; index < count; ++index)
    words = builder.CreateInsertElement(words, opaqueWord(builder, builder.CreateExtractElement(words, index)), index);
  return builder.CreateBitCast(builder.CreateTrunc(builder.CreateBitCast(words, padded), exact), type);
}

/// The call that a branch tests is selected together with it.
Instruction* endOf(BasicBlock& block) {
  Instruction* last = block.getTerminator()->getPrevNode();
  return last != nullptr && isControlFlow(*last) ? last : block.getTerminator();
}

/// By now every value that leaves a loop does so through a phi at its exit.
void keepLoopResults(Function& function, const UniformityInfo& uniformity) {
  const LoopInfo loops((DominatorTree(function)));
  std::vector<Use*> results;
  for (PHINode* phi : allOf<PHINode>(function)) {
    for (Use& input : phi->incoming_values()) {
      const auto* result = dyn_cast<Instruction>(input);
      const Loop* loop = result != nullptr ? loops.getLoopFor(result->getParent()) : nullptr;
      if (loop != nullptr && !loop->contains(phi) && uniformity.isUniform(result) && uniformity.isDivergentUse(input) &&
          !isLaneMask(*phi)) {
        results.push_back(&input);
      }
    }
  }
  for (Use* input : results) {
    auto* phi = cast<PHINode>(input->getUser());
    BasicBlock* exiting = phi->getIncomingBlock(*input);
    IRBuilder<> builder(endOf(*exiting));
    phi->setIncomingValueForBlock(exiting, opaqueCopy(builder, input->get()));
  }
}

/// LLVM loses the carry of a sum whose low words it adds in scalar registers, and whose high words in vector ones.
void keepCarries(Function& function, const UniformityInfo& uniformity) {
  for (BinaryOperator* operation : allOf<BinaryOperator>(function)) {
    if (!is_contained({Instruction::Add, Instruction::Sub, Instruction::Mul}, operation->getOpcode()) ||
        operation->getType()->getScalarSizeInBits() <= 64 || uniformity.isUniform(operation))
      continue;
    IRBuilder<> builder(operation);
    operation->setOperand(0, opaqueCopy(builder, operation->getOperand(0)));
  }
}

void keepInVectorRegisters(Function& function, const UniformityInfo& uniformity, const TargetMachine& /*machine*/) {
  keepLoopResults(function, uniformity);
  keepCarries(function, uniformity);
}

}  // namespace

const GeneratorStep kKeepLoopResults{"Instruction Selection", keepInVectorRegisters};

}  // namespace vernier::compiler
