#include "compiler/host/gang_loop.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>

#include "compiler/host/context_access.h"
#include "compiler/lower/primitives.h"
#include "compiler/support/resume_points.h"
#include "compiler/support/rewrite.h"

namespace vernier::compiler {
namespace {

constexpr unsigned kMostRecomputed = 12;

class GangLoopBuilder {
 public:
  GangLoopBuilder(VectorVariant& variant, Function& block)
      : variant_(variant), block_(block), builder_(block.getContext()) {}

  void build(Function& gang) {
    const std::vector<ReturnInst*> returns = allOf<ReturnInst>(block_);
    std::vector<CallInst*> barriers = allOf<CallInst>(block_);
    std::erase_if(barriers, [](const CallInst* call) { return primitiveOf(*call) != Primitive::Barrier; });
    resumes_ = !barriers.empty();

    BasicBlock* start = splitAfterVariables(block_);
    block_.getEntryBlock().getTerminator()->eraseFromParent();
    createLoops(gang, *start);
    for (ReturnInst* exit : returns) leave(*exit, kReturned);
    for (CallInst* barrier : barriers) stopAt(*barrier);

    std::vector<AllocaInst*> saved;
    if (resumes_) {
      recomputeCheapValues();
      saved = keepValuesInVariables(block_);
    }
    for (Value* local : variant_.locals) {
      if (local != nullptr) saved.push_back(cast<AllocaInst>(local));
    }
    moveToFrame(saved);
  }

 private:
  /// A gang's state is where it resumes: 0 for the start, then the barriers.
  static constexpr uint32_t kReturned = UINT32_MAX;

  BasicBlock* createBlock(const char* name) { return BasicBlock::Create(block_.getContext(), name, &block_); }
  Value* read(AllocaInst* variable) { return builder_.CreateLoad(variable->getAllocatedType(), variable); }

  /// Starts a loop whose counter begins at 0, and returns the counter's value.
  PHINode* beginLoop() {
    BasicBlock* before = builder_.GetInsertBlock();
    BasicBlock* header = createBlock("gangs");
    builder_.CreateBr(header);
    builder_.SetInsertPoint(header);
    PHINode* counter = builder_.CreatePHI(builder_.getInt32Ty(), 2);
    counter->addIncoming(builder_.getInt32(0), before);
    return counter;
  }

  void endLoop(PHINode* counter, unsigned step, Value* end) {
    Value* next = builder_.CreateAdd(counter, builder_.getInt32(step), "", true, true);
    counter->addIncoming(next, builder_.GetInsertBlock());
    BasicBlock* after = createBlock("gangs.done");
    builder_.CreateCondBr(builder_.CreateICmpULT(next, end), counter->getParent(), after);
    builder_.SetInsertPoint(after);
  }

  void createLoops(Function& gang, BasicBlock& start) {
    Type* word = builder_.getInt32Ty();
    builder_.SetInsertPoint(&block_.getEntryBlock());
    AllocaInst* states = builder_.CreateAlloca(ArrayType::get(word, abi::kMaxBlockThreads));
    AllocaInst* gangCounter = builder_.CreateAlloca(word);
    AllocaInst* started = builder_.CreateAlloca(builder_.getInt1Ty());
    anyWaiting_ = builder_.CreateAlloca(builder_.getInt1Ty());
    std::array<Value*, 3> sizes{};
    for (unsigned dimension = 0; dimension < 3; ++dimension)
      sizes[dimension] = readBlockSize(builder_, block_.getArg(kContext), dimension);
    if (variant_.gang.layout == abi::GangLayout::Linear) {
      sizes = {builder_.CreateMul(sizes[0], builder_.CreateMul(sizes[1], sizes[2])), builder_.getInt32(1),
               builder_.getInt32(1)};
    }
    builder_.CreateStore(builder_.getFalse(), started);
    BasicBlock* round = createBlock("round");
    builder_.CreateBr(round);

    builder_.SetInsertPoint(round);
    builder_.CreateStore(builder_.getFalse(), anyWaiting_);
    builder_.CreateStore(builder_.getInt32(0), gangCounter);
    std::array<PHINode*, 3> position{};
    for (PHINode*& counter : reverse(position)) counter = beginLoop();
    for (unsigned dimension = 0; dimension < 3; ++dimension)
      gang.getArg(kGangX + dimension)->replaceAllUsesWith(position[dimension]);

    next_ = createBlock("gang.next");
    // Without barriers the gangs run one after another, and can share one frame.
    gangIndex_ = builder_.CreateZExt(resumes_ ? read(gangCounter) : builder_.getInt32(0), builder_.getInt64Ty());
    state_ = builder_.CreateInBoundsGEP(word, states, gangIndex_);
    Value* state = builder_.getInt32(0);
    if (resumes_) state = builder_.CreateSelect(read(started), builder_.CreateLoad(word, state_), state);
    dispatch_ = builder_.CreateSwitch(state, next_);
    dispatch_->addCase(builder_.getInt32(0), &start);

    builder_.SetInsertPoint(next_);
    builder_.CreateStore(builder_.CreateAdd(read(gangCounter), builder_.getInt32(1)), gangCounter);
    for (unsigned dimension = 0; dimension < 3; ++dimension)
      endLoop(position[dimension], dimension == 0 ? variant_.gang.lanes : 1, sizes[dimension]);
    builder_.CreateStore(builder_.getTrue(), started);
    BasicBlock* exit = createBlock("exit");
    builder_.CreateCondBr(read(anyWaiting_), round, exit);
    builder_.SetInsertPoint(exit);
    builder_.CreateRetVoid();
  }

  void leave(Instruction& terminator, uint32_t state) {
    builder_.SetInsertPoint(&terminator);
    if (resumes_) builder_.CreateStore(builder_.getInt32(state), state_);
    if (state != kReturned) builder_.CreateStore(builder_.getTrue(), anyWaiting_);
    builder_.CreateBr(next_);
    terminator.eraseFromParent();
  }

  void stopAt(CallInst& barrier) {
    BasicBlock* before = barrier.getParent();
    const uint32_t state = dispatch_->getNumCases();
    dispatch_->addCase(builder_.getInt32(state), before->splitBasicBlock(&barrier, "resume"));
    leave(*before->getTerminator(), state);
    barrier.eraseFromParent();
  }

  /// Adds the instructions that would have to move above the dispatch for `value` to be known there, operands first.
  bool collectInvariant(Value* value, const DominatorTree& dominators, SetVector<Instruction*>& chain, unsigned depth) {
    auto* instruction = dyn_cast<Instruction>(value);
    if (instruction == nullptr || chain.contains(instruction) || dominators.dominates(instruction, dispatch_))
      return true;
    const auto* load = dyn_cast<LoadInst>(instruction);
    const bool constant =
        load != nullptr && (load->hasMetadata(LLVMContext::MD_invariant_load) ||
                            load->getPointerOperand()->stripInBoundsConstantOffsets() == block_.getArg(kParameters));
    const bool pure = !instruction->mayReadOrWriteMemory() && isSafeToSpeculativelyExecute(instruction) &&
                      !instruction->isIntDivRem();
    if (depth > kMostRecomputed || !(constant || pure)) return false;
    if (!all_of(instruction->operands(),
                [&](Value* operand) { return collectInvariant(operand, dominators, chain, depth + 1); }))
      return false;
    chain.insert(instruction);
    return chain.size() <= kMostRecomputed;
  }

  /// Parameters, indices and what follows from them are cheaper to compute again than to save.
  void recomputeCheapValues() {
    const DominatorTree dominators(block_);
    for (Instruction* value : allOf(block_)) {
      if (all_of(value->uses(), [&](const Use& use) { return dominators.dominates(value, use); })) continue;
      SetVector<Instruction*> chain;
      if (!collectInvariant(value, dominators, chain, 0)) continue;
      for (Instruction* link : chain) link->moveBefore(dispatch_->getIterator());
    }
  }

  void moveToFrame(ArrayRef<AllocaInst*> variables) {
    constexpr Align kWidestVector = Align::Constant<64>();
    SmallVector<uint64_t> offsets;
    Align widest = kWidestVector;
    for (const AllocaInst* variable : variables) {
      widest = std::max(widest, variable->getAlign());
      offsets.push_back(alignTo(variant_.frameBytes, variable->getAlign()));
      variant_.frameBytes = offsets.back() + block_.getDataLayout().getTypeAllocSize(variable->getAllocatedType());
    }
    variant_.frameBytes = alignTo(variant_.frameBytes, widest);

    // The frame's address must come before anything that was moved above the dispatch.
    builder_.SetInsertPoint(cast<Instruction>(state_));
    Value* frame = builder_.CreateInBoundsPtrAdd(
        block_.getArg(kFrames), builder_.CreateMul(gangIndex_, builder_.getInt64(variant_.frameBytes)));
    for (auto [variable, offset] : zip(variables, offsets))
      replaceAndErase(*variable, builder_.CreateInBoundsPtrAdd(frame, builder_.getInt64(offset)));
  }

  VectorVariant& variant_;
  Function& block_;
  IRBuilder<> builder_;
  bool resumes_ = false;
  BasicBlock* next_ = nullptr;
  SwitchInst* dispatch_ = nullptr;
  Value* gangIndex_ = nullptr;
  Value* state_ = nullptr;
  AllocaInst* anyWaiting_ = nullptr;
};

}  // namespace

void runForEachGang(VectorVariant& variant) {
  Function& gang = *variant.function;
  Function& block = moveBody(gang, gang.getFunctionType()->params().take_front(kGangX));
  for (auto [after, before] : zip_first(block.args(), gang.args())) before.replaceAllUsesWith(&after);
  block.addParamAttrs(kParameters, AttrBuilder(gang.getContext(), gang.getAttributes().getParamAttrs(kParameters)));
  block.addParamAttr(kFrames, Attribute::NoAlias);
  block.addFnAttr(Attribute::NoUnwind);
  block.addFnAttr("target-cpu", "x86-64-v3");
  block.addFnAttr("target-features", "+fast-gather");

  GangLoopBuilder(variant, block).build(gang);
  replaceFunction(gang, block);
  variant.function = &block;
}

}  // namespace vernier::compiler
