#include "compiler/host/shaping/streams.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/analysis/flow/markers.h"
#include "compiler/lower/control_flow.h"
#include "compiler/lower/primitives.h"

namespace vernier::compiler {
namespace {

/// With twice as many, a core is slower than with two.
constexpr unsigned kBestStreams = 8;
constexpr unsigned kMostRows = 4;
constexpr unsigned kRoundsPerTurn = 4;
constexpr unsigned kDeepestSearch = 4;

bool isInDeviceMemory(const Value* address) {
  return is_contained({kGenericSpace, kGlobalSpace}, address->getType()->getPointerAddressSpace()) &&
         !isa<AllocaInst, Argument>(getUnderlyingObject(address));
}

/// The many forms of a fetch from an image, whose address comes from a descriptor, count as one stream.
constexpr const Value* kImages = nullptr;

/// A stencil's loads mostly find what those for the row before have fetched, so they count as one.
const Value* streamOf(const Instruction& access, const Value* address) {
  if (isa<StoreInst>(access)) return address->stripInBoundsConstantOffsets();
  const Value* array = getUnderlyingObject(address);
  const auto* source = dyn_cast<LoadInst>(array);
  return source != nullptr && source->getPointerAddressSpace() == kConstantSpace ? kImages : array;
}

bool dependsOnGridSize(const Value* value, unsigned depth = 0) {
  if (primitiveOf(*value) == Primitive::GridSize) return true;
  return depth < kDeepestSearch && isa<BinaryOperator, CastInst>(value) &&
         any_of(
             cast<User>(value)->operand_values(),
             [&](const Value* operand) { return dependsOnGridSize(operand, depth + 1); });
}

bool stridesOverGrid(const Loop& loop) {
  return any_of(loop.getHeader()->phis(), [&](const PHINode& counter) {
    const auto* next = dyn_cast<Instruction>(counter.getIncomingValueForBlock(loop.getLoopLatch()));
    return isa_and_present<BinaryOperator, GetElementPtrInst>(next) && is_contained(next->operands(), &counter) &&
           any_of(next->operand_values(), [](const Value* step) { return dependsOnGridSize(step); });
  });
}

/// A round with a barrier ends the turn anyway, and one with a loop has other things to wait for.
bool gainsByTurns(const Loop& loop) {
  bool readsMemory = false;
  for (const BasicBlock* block : loop.blocks()) {
    for (const Instruction& instruction : *block) {
      if (isBarrier(instruction) || givesWay(instruction)) return false;
      const Value* address = getLoadStorePointerOperand(&instruction);
      readsMemory = readsMemory || (address != nullptr && isInDeviceMemory(address));
    }
  }
  return readsMemory && loop.isInnermost() && stridesOverGrid(loop);
}

}  // namespace

Instruction& onceInRounds(Instruction& latch, unsigned rounds) {
  BasicBlock& header = *latch.getSuccessor(0);
  IRBuilder<> builder(&header, header.begin());
  PHINode* round = builder.CreatePHI(builder.getInt32Ty(), 2, "round");
  builder.SetInsertPoint(&latch);
  Value* next = builder.CreateAdd(round, builder.getInt32(1));
  for (BasicBlock* from : predecessors(&header))
    round->addIncoming(from == latch.getParent() ? next : builder.getInt32(0), from);
  Value* isDue = builder.CreateIsNull(builder.CreateAnd(next, rounds - 1));
  return *SplitBlockAndInsertIfThen(isDue, builder.GetInsertPoint(), false);
}

unsigned rowsToRunTogether(Function& thread) {
  SmallPtrSet<const Value*, 8> streams;
  bool readsPlane = false;
  for (const Instruction& instruction : instructions(thread)) {
    // The order of atomics shows in results.
    if (instruction.isAtomic()) return 1;
    if (isThreadIndex(instruction)) readsPlane = readsPlane || dimensionOf(cast<CallBase>(instruction)) == 2;
    const Value* address = getLoadStorePointerOperand(&instruction);
    if (address == nullptr || !isInDeviceMemory(address)) continue;
    streams.insert(streamOf(instruction, address));
  }
  // A loop may well go through rows of its own, unless it is the sampler's.
  if (streams.empty() || (!streams.contains(kImages) && !LoopInfo(DominatorTree(thread)).empty())) return 1;
  return std::clamp(bit_floor(kBestStreams / (streams.size() + (readsPlane ? 2 : 0))), 1U, kMostRows);
}

bool takeTurnsInGridLoops(Function& thread) {
  SmallVector<Instruction*> latches;
  for (const LoopInfo loops{DominatorTree(thread)}; const Loop* loop : loops) {
    if (gainsByTurns(*loop)) latches.push_back(loop->getLoopLatch()->getTerminator());
  }
  for (Instruction* latch : latches) insertMarker(Marker::Pause, onceInRounds(*latch, kRoundsPerTurn));
  if (!latches.empty()) canonicalizeControlFlow(thread);
  return !latches.empty();
}

}  // namespace vernier::compiler
