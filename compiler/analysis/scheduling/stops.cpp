#include "compiler/analysis/scheduling/stops.h"

#include "compiler/analysis/flow/block_order.h"
#include "compiler/analysis/flow/markers.h"
#include "compiler/analysis/memory/memory_uses.h"
#include "compiler/lower/primitives.h"
#include "compiler/support/call_graph.h"

namespace vernier::compiler {
namespace {

/// Past this many, a step is cheaper than comparing each with each.
constexpr size_t kMostPendingUses = 64;

using Uses = SmallVector<const SharedUse*>;

/// What is known of the lanes that get to some point.
struct Lanes {
  bool areInStep() const { return !mayBeApart && pending.empty(); }

  /// The stop that they have all come from, or the block at which that became unknown.
  const Value* lastStop = nullptr;
  /// Whether lanes that belong here with them may be waiting at an earlier stop.
  bool mayBeApart = false;
  /// What one of them may have done since the last stop, and another not yet.
  Uses pending{};
};

/// Goes through one function in order, and keeps what is known of the lanes after each block.
class StopPlanner {
 public:
  StopPlanner(Function& function, const Value* parameters, LaneOrder order)
      : uses_(function, parameters),
        order_(order),
        blocks_(compactBlockOrder(function, uses_.dominators(), uses_.loops())),
        waits_(any_of(instructions(function), [](const Instruction& each) { return markerOf(each) == Marker::Wait; })) {
  }

  std::vector<CallInst*> plan() {
    for (BasicBlock* block : blocks_) {
      if (!after_.contains(block)) visit(*block);
    }
    std::vector<CallInst*> stops;
    for (BasicBlock* block : blocks_) {
      for (Instruction& instruction : *block) {
        if (isStop(instruction)) stops.push_back(cast<CallInst>(&instruction));
      }
    }
    return stops;
  }

 private:
  bool isStop(const Instruction& instruction) const {
    if (readsActiveLanes(instruction)) return order_ == LaneOrder::OneByOne;
    return traitsOf(instruction).meeting != Meeting::None || markerOf(instruction) != Marker::None;
  }

  /// Lanes that run together also make their calls together.
  bool mayStopInside(const Instruction& instruction) {
    const auto* call = dyn_cast<CallBase>(&instruction);
    if (call == nullptr || order_ == LaneOrder::Together || !entersUserCode(*call)) return false;
    const auto [known, isNew] = calleesThatStop_.try_emplace(call->getCalledFunction());
    if (isNew)
      known->second = mayRun(*call, [&](const Instruction& each) { return isStop(each) || writesShared(each); });
    return known->second;
  }

  bool conflict(const SharedUse& one, const SharedUse& other) const {
    if (!areOrdered(one, other)) return false;
    const Kinship kinship = kinshipOf(one.origin, other.origin);
    return kinship == Kinship::Same ? uses_.lanesMayMeet(one, other) : kinship != Kinship::Apart;
  }

  bool conflict(const Uses& earlier, const Uses& later) const {
    if (order_ == LaneOrder::Together) return false;
    const auto writes = [](const SharedUse* use) { return use->writes; };
    if (std::max(earlier.size(), later.size()) > kMostPendingUses)
      return !earlier.empty() && (any_of(earlier, writes) || any_of(later, writes));
    return any_of(earlier, [&](const SharedUse* one) {
      return any_of(later, [&](const SharedUse* other) { return conflict(*one, *other); });
    });
  }

  void step(Lanes& lanes, Instruction& before) { lanes = {insertMarker(Marker::Step, before)}; }

  /// The lanes run these uses, with no stop between them, from `first` on.
  void run(Lanes& lanes, const Uses& uses, Instruction& first) {
    if (lanes.mayBeApart || conflict(lanes.pending, uses)) step(lanes, first);
    if (order_ == LaneOrder::OneByOne) append_range(lanes.pending, uses);
    // A lane that went ahead to release a lock should stop as soon as it has.
    const auto releases = [](const SharedUse* use) {
      return use->writes && (use->instruction->isAtomic() || use->instruction->isVolatile());
    };
    lanes.mayBeApart = lanes.pending.size() > kMostPendingUses || (waits_ && any_of(uses, releases));
    if (lanes.mayBeApart) lanes.pending.clear();
  }

  /// A loop that needs no stop is planned as one instruction.
  bool runWhole(Lanes& lanes, const Loop& loop) {
    Uses uses;
    bool looksAtLanes = false;
    for (const BasicBlock* block : loop.blocks()) {
      for (const Instruction& instruction : *block) {
        if (isStop(instruction) || mayStopInside(instruction)) return false;
        append_range(uses, make_pointer_range(uses_.of(instruction)));
        looksAtLanes = looksAtLanes || readsActiveLanes(instruction);
      }
    }
    if (conflict(uses, uses)) return false;
    if (looksAtLanes || !uses.empty()) run(lanes, uses, *loop.getLoopPreheader()->getTerminator());
    for (const BasicBlock* block : loop.blocks()) after_[block] = lanes;
    return true;
  }

  bool leavesStoppingLoop(const BasicBlock& from, const BasicBlock& to) const {
    for (const Loop* loop = uses_.loops()[&from]; loop != nullptr && !loop->contains(&to);
         loop = loop->getParentLoop()) {
      if (stoppingLoops_.contains(loop)) return true;
    }
    return false;
  }

  Lanes lanesEntering(const BasicBlock& block) const {
    std::optional<Lanes> merged;
    for (const BasicBlock* from : predecessors(&block)) {
      const auto found = after_.find(from);
      if (found == after_.end()) continue;
      const Lanes& lanes = found->second;
      if (!merged) merged = Lanes{lanes.lastStop};
      if (lanes.mayBeApart || leavesStoppingLoop(*from, block) || lanes.lastStop != merged->lastStop)
        return {&block, true};
      for (const SharedUse* use : lanes.pending) {
        if (!is_contained(merged->pending, use)) merged->pending.push_back(use);
      }
    }
    return merged.value_or(Lanes{});
  }

  void visit(BasicBlock& block) {
    Lanes lanes = lanesEntering(block);
    const Loop* loop = uses_.loops()[&block];
    if (loop != nullptr && loop->getHeader() == &block) {
      if (runWhole(lanes, *loop)) return;
      if (!lanes.areInStep()) step(lanes, *loop->getLoopPreheader()->getTerminator());
      lanes = {&block};
      stoppingLoops_.insert(loop);
    }
    for (Instruction& instruction : block) visit(lanes, instruction);
    // Lanes that began the next round early would meet the others at a stop, and be taken for the same round.
    if (loop != nullptr && loop->getLoopLatch() == &block && !(lanes.areInStep() && isa<Instruction>(lanes.lastStop)))
      step(lanes, *block.getTerminator());
    after_[&block] = std::move(lanes);
  }

  void visit(Lanes& lanes, Instruction& instruction) {
    if (isStop(instruction)) {
      lanes = {&instruction};
    } else if (mayStopInside(instruction)) {
      if (!lanes.areInStep()) step(lanes, instruction);
      cast<CallInst>(instruction).setTailCallKind(CallInst::TCK_NoTail);
      lanes = {&instruction, true};
    } else if (!uses_.of(instruction).empty() || readsActiveLanes(instruction)) {
      run(lanes, Uses(make_pointer_range(uses_.of(instruction))), instruction);
    }
  }

  MemoryUses uses_;
  LaneOrder order_;
  std::vector<BasicBlock*> blocks_;
  bool waits_;
  DenseMap<const BasicBlock*, Lanes> after_;
  DenseSet<const Loop*> stoppingLoops_;
  /// Null stands for every call through a pointer.
  DenseMap<const Function*, bool> calleesThatStop_;
};

}  // namespace

void markWaits(std::span<const WaitingLoop> loops) {
  for (const WaitingLoop& loop : loops) {
    IRBuilder<> builder(loop.entry);
    Value* entered = loop.patience == abi::Patience::Clock ? builder.getInt32(0) : createActiveMask(builder);
    insertMarker(Marker::Wait, *loop.latch, {builder.getInt32(static_cast<uint32_t>(loop.patience)), entered});
  }
}

abi::Patience patienceOf(const CallInst& wait) {
  return static_cast<abi::Patience>(cast<ConstantInt>(wait.getArgOperand(0))->getZExtValue());
}

std::vector<CallInst*> planStops(Function& function, const Value* parameters, LaneOrder order) {
  return StopPlanner(function, parameters, order).plan();
}

}  // namespace vernier::compiler
