#include "compiler/lower/twin_exits.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

namespace vernier::compiler {
namespace {

/// A block with one way in and one way out.
struct Exit {
  explicit Exit(BasicBlock& exit) : block(&exit), from(exit.getSinglePredecessor()) {
    for (Instruction& instruction : exit) append_range(uses, make_pointer_range(instruction.operands()));
    for (PHINode& phi : exit.getSingleSuccessor()->phis())
      uses.push_back(&phi.getOperandUse(phi.getBasicBlockIndex(&exit)));
  }

  /// Where in the block the value is computed, or -1.
  ptrdiff_t placeOf(const Value* value) const {
    const auto* instruction = dyn_cast<Instruction>(value);
    if (instruction == nullptr || instruction->getParent() != block) return -1;
    return std::distance(std::as_const(*block).begin(), instruction->getIterator());
  }

  BasicBlock* block;
  BasicBlock* from;
  /// The operands of its instructions, and what it gives to the phis that follow.
  SmallVector<Use*> uses;
};

bool isSimple(const BasicBlock& exit) {
  const BasicBlock* from = exit.getSinglePredecessor();
  return from != nullptr && isa<BranchInst>(from->getTerminator()) && isa<BranchInst>(exit.getTerminator()) &&
         exit.getSingleSuccessor() != nullptr &&
         none_of(exit, [](const Instruction& each) { return isa<CallBase, AllocaInst>(each); });
}

/// An address that depended on the exit could keep a local variable in memory, or hide which memory it is in.
bool mayDiffer(const Use& use) {
  return isa<PHINode>(use.getUser()) || (!isa<GetElementPtrInst>(use.getUser()) &&
                                         (use->getType()->isIntegerTy() || use->getType()->isFloatingPointTy()));
}

bool areTwins(const Exit& first, const Exit& second) {
  const auto doSame = [](const Instruction& left, const Instruction& right) { return left.isSameOperationAs(&right); };
  const auto takeAlike = [&](const Use* left, const Use* right) {
    const ptrdiff_t place = first.placeOf(*left);
    return place == second.placeOf(*right) && (place >= 0 || left->get() == right->get() || mayDiffer(*left));
  };
  return first.block->getSingleSuccessor() == second.block->getSingleSuccessor() &&
         std::ranges::equal(*first.block, *second.block, doSame) &&
         std::ranges::equal(first.uses, second.uses, takeAlike);
}

void mergeIntoFirst(ArrayRef<BasicBlock*> blocks) {
  const SmallVector<Exit, 0> twins(make_pointee_range(blocks));
  const Exit& kept = twins.front();
  for (const Exit& twin : drop_begin(twins)) {
    for (auto [instruction, same] : zip(*kept.block, *twin.block)) {
      instruction.andIRFlags(&same);
      instruction.dropUnknownNonDebugMetadata();
    }
  }
  IRBuilder<> builder(&kept.block->front());
  for (size_t index = 0; index < kept.uses.size(); ++index) {
    Value* own = *kept.uses[index];
    const auto agrees = [&](const Exit& twin) { return twin.uses[index]->get() == own; };
    if (kept.placeOf(own) >= 0 || all_of(twins, agrees)) continue;
    PHINode* operand = builder.CreatePHI(own->getType(), twins.size());
    for (const Exit& twin : twins) operand->addIncoming(*twin.uses[index], twin.from);
    kept.uses[index]->set(operand);
  }
  for (const Exit& twin : drop_begin(twins)) twin.from->getTerminator()->replaceSuccessorWith(twin.block, kept.block);
  DeleteDeadBlocks(blocks.drop_front(), nullptr, true);
}

void mergeTwinsAmong(ArrayRef<BasicBlock*> exits) {
  std::vector<std::pair<Exit, SmallVector<BasicBlock*>>> kinds;
  for (BasicBlock* block : exits) {
    if (!isSimple(*block)) continue;
    FoldSingleEntryPHINodes(block);
    const Exit exit(*block);
    auto kind = find_if(kinds, [&](const auto& each) { return areTwins(each.first, exit); });
    if (kind == kinds.end()) kind = kinds.insert(kind, {exit, {}});
    kind->second.push_back(block);
  }
  for (const auto& twins : make_second_range(kinds)) {
    if (twins.size() > 1) mergeIntoFirst(twins);
  }
}

}  // namespace

void mergeTwinExits(Function& function) {
  if (function.size() <= 2 * kMostLoopExits) return;
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  // A block may be an exit of several nested loops, and counts for the outermost.
  SmallPtrSet<BasicBlock*, 32> taken;
  std::vector<SmallVector<BasicBlock*>> crowds;
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    SmallVector<BasicBlock*> exits;
    loop->getUniqueExitBlocks(exits);
    if (exits.size() <= kMostLoopExits) continue;
    erase_if(exits, [&](BasicBlock* exit) { return !taken.insert(exit).second; });
    crowds.push_back(std::move(exits));
  }
  for_each(crowds, mergeTwinsAmong);
}

}  // namespace vernier::compiler
