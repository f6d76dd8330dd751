#include "compiler/host/entry_points.h"

#include <llvm/IR/PatternMatch.h>

#include "compiler/host/kernel_code.h"
#include "compiler/lower/interface.h"
#include "compiler/support/rewrite.h"

namespace vernier::compiler {

Function& makeThreadEntry(Function& kernel) {
  LLVMContext& context = kernel.getContext();
  const KernelInfo info{"", parameterLayout(kernel)};
  Type* pointer = PointerType::get(context, kGenericSpace);
  Function& entry = moveBody(kernel, {pointer, pointer});
  Argument* parameters = entry.getArg(kParameters);
  parameters->addAttr(Attribute::NoAlias);
  parameters->addAttr(Attribute::ReadOnly);
  entry.addDereferenceableParamAttr(kParameters, info.parameterBytes());

  IRBuilder<> builder(&entry.getEntryBlock(), entry.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Align widest;
  for (auto [argument, place] : zip(kernel.args(), info.parameters)) {
    widest = std::max(widest, parameterAlignment(argument));
    Value* address = builder.CreateConstInBoundsGEP1_32(builder.getInt8Ty(), parameters, place.offset);
    argument.replaceAllUsesWith(argument.hasByValAttr() ? address : builder.CreateLoad(argument.getType(), address));
  }
  parameters->addAttr(Attribute::getWithAlignment(context, widest));
  replaceFunction(kernel, entry);
  return entry;
}

void guardDivisions(Module& module) {
  for (BinaryOperator* division : allOf<BinaryOperator>(module)) {
    if (!division->isIntDivRem()) continue;
    const APInt* constant = nullptr;
    if (match(division->getOperand(1), PatternMatch::m_APInt(constant)) && !constant->isZero() &&
        !constant->isAllOnes())
      continue;

    IRBuilder<> builder(division);
    const Instruction::BinaryOps operation = division->getOpcode();
    Value* dividend = division->getOperand(0);
    Value* divisor = builder.CreateFreeze(division->getOperand(1));
    Value* traps = builder.CreateIsNull(divisor);
    if (operation == Instruction::SDiv || operation == Instruction::SRem) {
      // The lowest value over -1 traps too. Negating the dividend and dividing by 1 gives the same, wrapped around.
      Value* negates = builder.CreateICmpEQ(divisor, Constant::getAllOnesValue(divisor->getType()));
      dividend = builder.CreateSelect(negates, builder.CreateNeg(dividend), dividend);
      traps = builder.CreateOr(traps, negates);
    }
    divisor = builder.CreateSelect(traps, ConstantInt::get(divisor->getType(), 1), divisor);
    replaceAndErase(*division, builder.CreateBinOp(operation, dividend, divisor));
  }
}

}  // namespace vernier::compiler
