#include "compiler/checks/order_checks.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/Dominators.h>

#include "compiler/analysis/memory/memory_uses.h"
#include "compiler/analysis/scheduling/lockstep.h"
#include "compiler/lower/nvvm.h"
#include "compiler/lower/primitives.h"
#include "compiler/lower/unaligned_barriers.h"

namespace vernier::compiler {
namespace {

using abi::CheckEvent;

constexpr unsigned kMeetingBits = 64;

bool isBlockScope(const Instruction& atomic) {
  return getAtomicSyncScopeID(&atomic) == atomic.getContext().getOrInsertSyncScopeID(kBlockScope);
}

bool ordersOtherThreads(const Instruction* instruction) {
  const auto* fence = dyn_cast_or_null<FenceInst>(instruction);
  return fence != nullptr && fence->getSyncScopeID() != SyncScope::SingleThread;
}

/// The nearest in the block that touches memory, or null.
const Instruction* neighbourOf(const Instruction& instruction, bool isLater) {
  const Instruction* other = &instruction;
  do {
    other = isLater ? other->getNextNode() : other->getPrevNode();
  } while (other != nullptr && !other->mayReadOrWriteMemory());
  return other;
}

bool belongsToBarrier(const Instruction& fence) {
  return isBlockScope(fence) && any_of(std::array{false, true}, [&](bool isLater) {
           const Instruction* other = neighbourOf(fence, isLater);
           return other != nullptr && isBarrier(*other);
         });
}

/// Shuffles and votes order no memory. __syncwarp is a vote with a fence on each side.
bool syncsWarp(const Instruction& instruction) {
  return primitiveOf(instruction) == Primitive::Ballot && instruction.use_empty() &&
         (ordersOtherThreads(neighbourOf(instruction, false)) || ordersOtherThreads(neighbourOf(instruction, true)));
}

bool releases(const Instruction& instruction) {
  if (isa<FenceInst>(instruction)) return ordersOtherThreads(&instruction) && !belongsToBarrier(instruction);
  if (const auto* store = dyn_cast<StoreInst>(&instruction)) return isReleaseOrStronger(store->getOrdering());
  if (const auto* update = dyn_cast<AtomicRMWInst>(&instruction)) return isReleaseOrStronger(update->getOrdering());
  const auto* swap = dyn_cast<AtomicCmpXchgInst>(&instruction);
  return swap != nullptr && isReleaseOrStronger(swap->getSuccessOrdering());
}

bool acquires(const Instruction& instruction) {
  return isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(instruction) && !instruction.use_empty() &&
         (instruction.isAtomic() || instruction.isVolatile()) &&
         originOf(*instruction.getOperand(0), nullptr).kind != Origin::Kind::Unshared;
}

/// The analyses know a sync by the fence next to it.
Instruction& afterOwnFence(Instruction& sync) {
  Instruction* next = sync.getNextNode();
  return isa<FenceInst>(next) && isBlockScope(*next) ? *next->getNextNode() : *next;
}

bool isMeeting(const Instruction& instruction) { return isBarrier(instruction) || waitsForLanes(instruction); }

bool doesWork(const Instruction& instruction) { return isMeeting(instruction) || writesShared(instruction); }

/// Gives a bit to each block with a meeting that not every thread must come to equally often.
class Meetings {
 public:
  Meetings(Function& function, unsigned& usedBits) : dominators_(function), loops_(dominators_) {
    const PostDominatorTree postDominators(function);
    for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function)) {
      uint64_t earlier = 0;
      // The ends of loops have not been visited yet, and add nothing.
      for (const BasicBlock* before : predecessors(block)) earlier |= earlier_.lookup(before) | bitOf(*before);
      earlier_[block] = earlier;
      const bool isCertain = postDominators.dominates(block, &function.getEntryBlock()) && loops_[block] == nullptr;
      if (!isCertain && usedBits < kMeetingBits && any_of(*block, isMeeting)) bits_[block] = uint64_t{1} << usedBits++;
    }
  }

  uint64_t bitOf(const BasicBlock& block) const { return bits_.lookup(&block); }

  /// Those that lie on some way to the block, but not on every way, or in a loop that threads may leave early.
  uint64_t bypassedOnWayTo(const BasicBlock& block) const {
    uint64_t bypassed = earlier_.lookup(&block);
    for (const auto& [meeting, bit] : bits_) {
      const Loop* loop = loops_[meeting];
      if (dominators_.dominates(meeting, &block) && (loop == nullptr || loop->contains(&block))) bypassed &= ~bit;
    }
    return bypassed;
  }

 private:
  DominatorTree dominators_;
  LoopInfo loops_;
  DenseMap<const BasicBlock*, uint64_t> bits_;
  DenseMap<const BasicBlock*, uint64_t> earlier_;
};

void checkMeeting(Instruction& meeting, uint64_t bit, CheckWriter& writer) {
  if (isBarrier(meeting)) {
    writer.add(meeting, meeting, {{.meetings = bit, .event = CheckEvent::ReachBarrier}});
    return writer.add(meeting, *meeting.getNextNode(), {{.meetings = bit, .event = CheckEvent::LeaveBarrier}});
  }
  Value* mask = meeting.getOperand(0);
  writer.add(meeting, meeting, {{.meetings = bit, .event = CheckEvent::ReachWarpOperation}, mask});
  IRBuilder<> builder(&meeting);
  Value* present = createPrimitive(builder, Primitive::Ballot, mask->getType(), {mask, builder.getInt32(1)});
  writer.add(meeting, *meeting.getNextNode(),
             {{.meetings = bit, .event = CheckEvent::LeaveWarpOperation}, mask, present});
}

}  // namespace

void checkOrdering(Function& function, CheckWriter& writer) {
  // Chosen before any is added, since a check would come between a sync and its fences.
  std::vector<std::tuple<Instruction*, Instruction*, CheckWriter::Check>> leaving;
  std::vector<Instruction*> releasing;
  for (Instruction& each : instructions(function)) {
    if (isBarrier(each)) {
      leaving.push_back({&each, &afterOwnFence(each), {{.event = CheckEvent::LeaveBarrier}}});
    } else if (syncsWarp(each)) {
      leaving.push_back({&each, &afterOwnFence(each), {{.event = CheckEvent::LeaveWarpOperation}, each.getOperand(0)}});
    } else if (acquires(each)) {
      leaving.push_back({&each, each.getNextNode(), {{.event = CheckEvent::Acquire}}});
    }
    const auto isSync = [&](bool isLater) {
      const Instruction* other = neighbourOf(each, isLater);
      return other != nullptr && syncsWarp(*other);
    };
    // The sync of a warp counts as its own fences do.
    if (releases(each) && !(isa<FenceInst>(each) && isBlockScope(each) && (isSync(false) || isSync(true))))
      releasing.push_back(&each);
  }
  for (const auto& [subject, before, check] : leaving) writer.add(*subject, *before, check);
  for (Instruction* each : releasing)
    writer.add(*each, *each, {{.event = isBlockScope(*each) ? CheckEvent::BlockFence : CheckEvent::DeviceFence}});
}

void checkMeetings(Function& function, CheckWriter& writer, unsigned& usedBits) {
  const Meetings meetings(function, usedBits);
  for (BasicBlock& block : function) {
    const auto work = find_if(block, doesWork);
    if (const uint64_t bypassed = meetings.bypassedOnWayTo(block); bypassed != 0 && work != block.end())
      writer.add(*work, *work, {{.meetings = bypassed, .event = CheckEvent::Bypass}});
  }
  for (Instruction* each : allOf(function)) {
    if (isBarrier(*each) && hasUnalignedBarriers(function)) continue;
    if (isMeeting(*each)) checkMeeting(*each, meetings.bitOf(*each->getParent()), writer);
  }
}

}  // namespace vernier::compiler
