#include "compiler/host/lanes/mask_registers.h"

#include <llvm/IR/PatternMatch.h>

#include "compiler/host/kernel/callee_kinds.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/passes.h"

namespace vernier::compiler {
namespace {

using namespace PatternMatch;

bool isMask(const Value& value) { return value.getType()->isVectorTy() && value.getType()->isIntOrIntVectorTy(1); }

bool combinesMasks(const Instruction& instruction) {
  return isMask(instruction) && (isa<PHINode, FreezeInst, SelectInst>(instruction) || instruction.isBitwiseLogicOp());
}

/// Rewrites one function, and remembers the wide form of each mask.
class MaskWidening {
 public:
  Value* wordsOf(Value* mask) {
    if (Value* known = words_.lookup(mask)) return known;
    Type* type = mask->getType()->getWithNewBitWidth(32);
    IRBuilder<> builder(mask->getContext());
    auto* instruction = dyn_cast<Instruction>(mask);
    if (instruction == nullptr) return builder.CreateSExt(mask, type);

    if (auto* phi = dyn_cast<PHINode>(instruction)) {
      builder.SetInsertPoint(phi);
      PHINode* words = builder.CreatePHI(type, phi->getNumIncomingValues());
      unfinished_.emplace_back(phi, words);
      return words_[mask] = words;
    }
    builder.SetInsertPoint(instruction->getNextNode());
    Value* words = combine(builder, *instruction, type);
    return words_[mask] = words;
  }

  void finishPhis() {
    while (!unfinished_.empty()) {
      const auto [phi, words] = unfinished_.pop_back_val();
      for (auto [value, block] : zip(phi->incoming_values(), phi->blocks())) words->addIncoming(wordsOf(value), block);
    }
  }

 private:
  Value* combine(IRBuilderBase& builder, Instruction& mask, Type* type) {
    if (!combinesMasks(mask)) return builder.CreateSExt(&mask, type);
    if (isa<FreezeInst>(mask)) return builder.CreateFreeze(wordsOf(mask.getOperand(0)));
    Value* left = nullptr;
    Value* right = nullptr;
    const bool isAnd = match(&mask, m_LogicalAnd(m_Value(left), m_Value(right)));
    if (!isAnd && !match(&mask, m_LogicalOr(m_Value(left), m_Value(right)))) {
      if (auto* select = dyn_cast<SelectInst>(&mask)) {
        Value* condition = select->getCondition();
        if (isMask(*condition)) condition = builder.CreateIsNeg(wordsOf(condition));
        Value* chosen = wordsOf(select->getTrueValue());
        return builder.CreateSelect(condition, chosen, wordsOf(select->getFalseValue()));
      }
      return builder.CreateXor(wordsOf(mask.getOperand(0)), wordsOf(mask.getOperand(1)));
    }
    // A select does not let poison through from the side that it ignores.
    Value* second = isa<SelectInst>(mask) ? builder.CreateFreeze(wordsOf(right)) : wordsOf(right);
    return builder.CreateBinOp(isAnd ? Instruction::And : Instruction::Or, wordsOf(left), second);
  }

  DenseMap<const Value*, Value*> words_;
  SmallVector<std::pair<PHINode*, PHINode*>> unfinished_;
};

/// The code generator would make a masked store of a load, a blend and a store, and on many CPUs that is far slower.
void keepBlendsInMemory(Function& function) {
  for (StoreInst* store : allOf<StoreInst>(function)) {
    auto* blend = dyn_cast<SelectInst>(store->getValueOperand());
    if (blend == nullptr || !isMask(*blend->getCondition())) continue;
    for (Value* side : drop_begin(blend->operand_values())) {
      auto* load = dyn_cast<LoadInst>(side);
      if (load != nullptr && load->getPointerOperand() == store->getPointerOperand()) load->setVolatile(true);
    }
  }
}

void widenMasks(Function& function) {
  keepBlendsInMemory(function);
  SmallVector<Use*> uses;
  for (Instruction& user : instructions(function)) {
    if (combinesMasks(user)) continue;
    for (Use& use : user.operands()) {
      const auto* mask = dyn_cast<Instruction>(use);
      if (mask != nullptr && isMask(*mask) && (combinesMasks(*mask) || mask->getParent() != user.getParent()))
        uses.push_back(&use);
    }
  }
  if (uses.empty()) return;

  MaskWidening widening;
  for (Use* use : uses) {
    Value* words = widening.wordsOf(*use);
    use->set(IRBuilder<>(cast<Instruction>(use->getUser())).CreateIsNeg(words));
  }
  widening.finishPhis();
  runPasses(function, "adce");
}

}  // namespace

void keepMasksInVectorRegisters(const VectorVariant& variant) {
  if (variant.isa != abi::HostIsa::Avx2) return;
  for (Function* function : reachableFunctions(*variant.function)) {
    if (function != variant.function && calleeKindOf(*function) != CalleeKind::Gang) continue;
    // Another variant may call it too, and is to pass it over.
    function->removeFnAttr(kCalleeKind);
    widenMasks(*function);
  }
}

}  // namespace vernier::compiler
