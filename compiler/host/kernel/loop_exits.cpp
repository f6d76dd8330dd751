#include "compiler/host/kernel/loop_exits.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include "compiler/lower/control_flow.h"
#include "compiler/lower/twin_exits.h"

namespace vernier::compiler {
namespace {

using Exits = SmallVector<BasicBlock*>;

/// Of the outermost loop that has too many.
Exits findManyExits(Function& function) {
  if (function.size() <= 2 * kMostLoopExits) return {};
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    Exits exits;
    loop->getUniqueExitBlocks(exits);
    if (exits.size() > kMostLoopExits) return exits;
  }
  return {};
}

/// All values leave the loop through the phis of its exits, so these can share a few phis of the common one.
void leaveByOneExit(const Exits& exits) {
  Function& function = *exits.front()->getParent();
  SmallVector<SmallVector<BasicBlock*, 1>> sources;
  for (BasicBlock* exit : exits) sources.emplace_back(predecessors(exit));

  BasicBlock* common = BasicBlock::Create(function.getContext(), "exits", &function, exits.front());
  IRBuilder<> builder(common);
  const auto createSlot = [&](Type* type) {
    PHINode* slot = builder.CreatePHI(type, exits.size());
    for (const auto& blocks : sources) {
      for (BasicBlock* from : blocks) slot->addIncoming(Constant::getNullValue(type), from);
    }
    return slot;
  };
  PHINode* way = createSlot(builder.getInt32Ty());
  DenseMap<std::pair<Type*, unsigned>, PHINode*> slots;
  unsigned firstEdge = 0;
  for (const auto [number, exit, blocks] : enumerate(exits, sources)) {
    DenseMap<Type*, unsigned> taken;
    for (PHINode& phi : make_early_inc_range(exit->phis())) {
      PHINode*& slot = slots[{phi.getType(), taken[phi.getType()]++}];
      if (slot == nullptr) slot = createSlot(phi.getType());
      for (const auto [edge, from] : enumerate(blocks))
        slot->setIncomingValue(firstEdge + edge, phi.getIncomingValueForBlock(from));
      replaceAndErase(phi, slot);
    }
    for (BasicBlock* from : blocks) {
      way->setIncomingValue(firstEdge++, builder.getInt32(number));
      from->getTerminator()->replaceSuccessorWith(exit, common);
    }
  }
  SwitchInst* onward = builder.CreateSwitch(way, exits.front());
  for (const auto [number, exit] : drop_begin(enumerate(exits))) onward->addCase(builder.getInt32(number), exit);
}

}  // namespace

void mergeLoopExits(Function& function) {
  while (!findManyExits(function).empty()) {
    canonicalizeControlFlow(function);
    if (const Exits exits = findManyExits(function); !exits.empty()) leaveByOneExit(exits);
  }
}

}  // namespace vernier::compiler
