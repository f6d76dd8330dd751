#include "compiler/nvvm/intrinsics.h"

#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace vernier::compiler::nvvm {
namespace {

/// One of NVIDIA's intrinsics that stands for several of LLVM's.
struct Family {
  StringRef name;
  StringRef type;
  /// Which operand chooses among the members, if there are several.
  unsigned modeOperand;
  SmallVector<Intrinsic::ID, 4> members;
};

const Family* familyNamed(StringRef name) {
  using namespace Intrinsic;
  static const Family kFamilies[] = {
      {"llvm.nvvm.shfl.sync.i32",
       "{ i32, i1 } (i32, i32, i32, i32, i32)",
       1,
       {nvvm_shfl_sync_idx_i32p, nvvm_shfl_sync_up_i32p, nvvm_shfl_sync_down_i32p, nvvm_shfl_sync_bfly_i32p}},
      {"llvm.nvvm.vote.sync",
       "{ i32, i1 } (i32, i32, i1)",
       1,
       {nvvm_vote_all_sync, nvvm_vote_any_sync, nvvm_vote_uni_sync, nvvm_vote_ballot_sync}},
      {"llvm.nvvm.membar", "void (i32)", 0, {nvvm_membar_gl, nvvm_membar_cta, nvvm_membar_sys}},
      {"llvm.nvvm.match.all.sync.i32", "{ i32, i1 } (i32, i32)", 0, {nvvm_match_all_sync_i32p}},
      {"llvm.nvvm.match.all.sync.i64", "{ i32, i1 } (i32, i64)", 0, {nvvm_match_all_sync_i64p}},
  };
  const Family* found = find_if(kFamilies, [&](const Family& family) { return family.name == name; });
  return found != std::end(kFamilies) ? found : nullptr;
}

Value* callMember(IRBuilder<>& builder, Intrinsic::ID member, ArrayRef<Value*> operands, Type* result) {
  Value* value = builder.CreateIntrinsic(member, {}, operands);
  if (value->getType() == result) return value;
  // A vote gives only one of the two fields.
  return builder.CreateInsertValue(Constant::getNullValue(result), value, value->getType()->isIntegerTy(1) ? 1 : 0);
}

/// Unoptimised code has its mode in a variable, so every member gets a branch.
Value* chooseMember(CallInst& call, Value* mode, const Family& family, ArrayRef<Value*> operands) {
  BasicBlock* before = call.getParent();
  BasicBlock* after = SplitBlock(before, &call);
  before->getTerminator()->eraseFromParent();
  IRBuilder<> builder(&call);
  PHINode* result = call.getType()->isVoidTy() ? nullptr : builder.CreatePHI(call.getType(), family.members.size());
  SwitchInst* choice = nullptr;
  for (const auto& [number, member] : enumerate(family.members)) {
    BasicBlock* branch = BasicBlock::Create(call.getContext(), "", call.getFunction(), after);
    builder.SetInsertPoint(branch);
    Value* value = callMember(builder, member, operands, call.getType());
    builder.CreateBr(after);
    if (result != nullptr) result->addIncoming(value, branch);
    if (choice == nullptr) {
      choice = SwitchInst::Create(mode, branch, family.members.size(), before);
    } else {
      choice->addCase(builder.getInt32(number), branch);
    }
  }
  return result;
}

Status replace(CallInst& call, const Family& family) {
  SmallVector<Value*> operands(call.args());
  IRBuilder<> builder(&call);
  Value* mode = builder.getInt32(0);
  if (family.members.size() > 1) {
    mode = operands[family.modeOperand];
    operands.erase(operands.begin() + family.modeOperand);
  }
  const auto* known = dyn_cast<ConstantInt>(mode);
  if (known != nullptr && known->getZExtValue() >= family.members.size())
    return failure("'{}' has no mode {}", family.name.str(), known->getSExtValue());
  replaceAndErase(call, known != nullptr
                            ? callMember(builder, family.members[known->getZExtValue()], operands, call.getType())
                            : chooseMember(call, mode, family, operands));
  return {};
}

}  // namespace

Status replaceIntrinsics(Module& module) {
  for (CallInst* call : allOf<CallInst>(module)) {
    const auto* callee = dyn_cast<Function>(call->getCalledOperand());
    if (callee == nullptr || !callee->isIntrinsic() || callee->getIntrinsicID() != Intrinsic::not_intrinsic) continue;
    const Family* family = familyNamed(callee->getName());
    if (family == nullptr) return failure("the intrinsic '{}' is not supported", callee->getName().str());
    std::string type;
    raw_string_ostream(type) << *call->getFunctionType();
    if (type != family->type) return failure("'{}' has the type '{}'", family->name.str(), family->type.str());
    TRY(replace(*call, *family));
  }
  return {};
}

}  // namespace vernier::compiler::nvvm
