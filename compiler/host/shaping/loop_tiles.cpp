#include "compiler/host/shaping/loop_tiles.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

#include "compiler/analysis/values/any_lane.h"
#include "compiler/analysis/values/likely_strides.h"
#include "compiler/host/widening/access_groups.h"
#include "compiler/lower/control_flow.h"
#include "compiler/support/passes.h"

namespace vernier::compiler {
namespace {

constexpr size_t kMostInstructions = 64;
constexpr size_t kMostOverlapTests = 12;
constexpr size_t kMostLoops = 4;
constexpr int64_t kLongestStep = 16;

/// A load or a store, whose address goes up by `step` in each round. Without a start, the address is irregular.
struct Stream {
  Instruction* access;
  const SCEV* start = nullptr;
  const SCEV* step = nullptr;
  /// For a row of each lane's own, the step.
  int64_t rowStep = 0;

  bool writes() const { return isa<StoreInst>(access); }
  bool staysInPlace() const { return step != nullptr && step->isZero(); }
};

/// What a loop does to memory, and what must hold for its rounds to run as tiles.
class TilePlan {
 public:
  TilePlan(Loop& loop, ScalarEvolution& evolution) : loop_(loop), evolution_(evolution, loop) {}

  /// Says whether tiles are possible, and worth having.
  bool make(const Divergence& divergence) {
    if (divergence.diverges(*body().getTerminator()) || isa<SCEVCouldNotCompute>(evolution_.getBackedgeTakenCount()))
      return false;
    const bool hasStores = any_of(body(), IsaPred<StoreInst>);
    // The lanes of a whole warp may pass values through memory.
    if (hasStores && divergence.gang().lanes == abi::kWarpSize) return false;
    bool pays = false;
    for (Instruction& access : body()) {
      const Value* address = getLoadStorePointerOperand(&access);
      if (address == nullptr) continue;
      const std::optional<int64_t> stride = likelyStride(address, divergence.shapes());
      const bool isSlow = isa<LoadInst>(access) ? !stride || !isDense(*stride, bytesOf(access))
                                                : stride != bytesOf(access) && stride != 0;
      Stream& stream = streams_.emplace_back(hasStores || isSlow ? streamOf(access) : Stream{&access});
      if (!isSlow || !isInGlobalMemory(*address)) continue;
      const auto* step = dyn_cast_or_null<SCEVConstant>(stream.step);
      if (step != nullptr && step->getAPInt().abs().ule(kLongestStep)) stream.rowStep = step->getAPInt().getSExtValue();
      pays = pays || stream.rowStep != 0 || (stream.writes() && stream.staysInPlace());
    }
    return pays && findOverlaps() && canExpand();
  }

  BasicBlock& body() const { return *loop_.getHeader(); }

 private:
  friend class Tiler;

  Stream streamOf(Instruction& access) {
    ScalarEvolution& evolution = *evolution_.getSE();
    Value* address = getLoadStorePointerOperand(&access);
    if (loop_.isLoopInvariant(address))
      return {&access, evolution.getUnknown(address),
              evolution.getZero(evolution.getEffectiveSCEVType(address->getType()))};
    const SCEVAddRecExpr* moving = evolution_.getAsAddRec(address);
    if (moving == nullptr || moving->getLoop() != &loop_ || !moving->isAffine()) return {&access};
    return {&access, moving->getStart(), moving->getStepRecurrence(evolution)};
  }

  /// Whether each round loads and then stores, and the two move alike, by whole elements.
  static bool takesTurnsWith(const Stream& load, const Stream& store) {
    const auto* step = dyn_cast<SCEVConstant>(store.step);
    return &load < &store && load.step == step && getLoadStoreType(load.access) == getLoadStoreType(store.access) &&
           (step->isZero() || step->getAPInt().abs().uge(bytesOf(*store.access)));
  }

  bool findOverlaps() {
    for (const Stream& store : streams_) {
      for (const Stream& load : streams_) {
        if (!store.writes() || load.writes() || areApart(*store.access, *load.access)) continue;
        if (store.start == nullptr || load.start == nullptr) return false;
        if (takesTurnsWith(load, store)) {
          const SCEV* nextLoaded = evolution_.getSE()->getAddExpr(load.start, load.step);
          if (nextLoaded == store.start && carried_.try_emplace(load.access, store.access).second) continue;
          if (load.start == store.start && !store.staysInPlace()) continue;
        }
        const auto isGlobal = [](const Stream& each) {
          return isInGlobalMemory(*getLoadStorePointerOperand(each.access));
        };
        if (!isGlobal(store) || !isGlobal(load)) return false;
        overlaps_.emplace_back(&store, &load);
      }
    }
    return overlaps_.size() <= kMostOverlapTests;
  }

  bool canExpand() {
    const SCEVExpander expander(*evolution_.getSE(), "tile");
    const auto isSafe = [&](const SCEV* value) {
      return value == nullptr || expander.isSafeToExpandAt(value, loop_.getLoopPreheader()->getTerminator());
    };
    return isSafe(evolution_.getBackedgeTakenCount()) &&
           all_of(streams_, [&](const Stream& stream) { return isSafe(stream.start) && isSafe(stream.step); });
  }

  Loop& loop_;
  PredicatedScalarEvolution evolution_;
  SmallVector<Stream> streams_;
  /// Stores and loads that must keep out of each other's ranges.
  SmallVector<std::pair<const Stream*, const Stream*>> overlaps_;
  /// For a load that gets what a store left in the round before, that store.
  DenseMap<const Instruction*, Instruction*> carried_;
};

/// Carries out one plan.
class Tiler {
 public:
  explicit Tiler(TilePlan& plan)
      : plan_(plan),
        body_(plan.body()),
        before_(*plan.loop_.getLoopPreheader()),
        latch_(*plan.loop_.getLoopLatch()),
        exit_(*plan.loop_.getExitBlock()),
        expander_(*plan.evolution_.getSE(), "tile", false),
        builder_(before_.getTerminator()) {
    const auto isOfSmallElements = [](const Stream& each) { return each.rowStep != 0 && std::abs(each.rowStep) < 4; };
    rounds_ = any_of(plan.streams_, isOfSmallElements) ? 8 : 4;
  }

  /// Returns the header of the new loop.
  BasicBlock* run() {
    Value* lastRound =
        builder_.CreateZExtOrTrunc(expand(plan_.evolution_.getBackedgeTakenCount()), builder_.getInt64Ty());
    Value* all = builder_.CreateAdd(lastRound, builder_.getInt64(1));
    Value* tiled = builder_.CreateAnd(all, ~(rounds_ - 1));
    Value* skips = builder_.CreateOr(builder_.CreateIsNull(tiled), createAnyLane(builder_, mayGoWrong(lastRound)));
    for (const Stream& stream : plan_.streams_) {
      if (stream.rowStep != 0) rowStarts_[stream.access] = expand(stream.start);
    }

    BasicBlock* tile = createBlock("tile");
    BasicBlock* after = createBlock("tiles.done");
    before_.getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(&before_);
    builder_.CreateCondBr(skips, &body_, tile);
    builder_.SetInsertPoint(tile);
    Value* done = emitTile();
    builder_.CreateCondBr(builder_.CreateICmpEQ(done, tiled), after, tile);

    builder_.SetInsertPoint(after);
    builder_.CreateCondBr(builder_.CreateICmpEQ(tiled, all), &exit_, &body_);
    for (PHINode& phi : body_.phis()) phi.addIncoming(nextOf(phi), after);
    for (PHINode& result : exit_.phis()) result.addIncoming(copyOf(result.getIncomingValueForBlock(&body_)), after);
    return tile;
  }

 private:
  BasicBlock* createBlock(const char* name) {
    return BasicBlock::Create(body_.getContext(), name, body_.getParent(), &body_);
  }
  Value* expand(const SCEV* value) { return expander_.expandCodeFor(value, nullptr, before_.getTerminator()); }
  Value* copyOf(Value* value) const { return copies_.lookup_or(value, value); }
  Value* nextOf(const PHINode& phi) const { return copyOf(phi.getIncomingValueForBlock(&latch_)); }

  /// The first byte that a stream reaches, and the one after its last.
  std::pair<Value*, Value*> rangeOf(const Stream& stream, Value* lastRound) {
    Value* start = builder_.CreatePtrToInt(expand(stream.start), builder_.getInt64Ty());
    Value* travel = builder_.CreateMul(expand(stream.step), lastRound);
    const auto furthest = [&](Intrinsic::ID way) {
      return builder_.CreateAdd(start, builder_.CreateBinaryIntrinsic(way, travel, builder_.getInt64(0)));
    };
    Value* lowest = furthest(Intrinsic::smin);
    return {lowest, builder_.CreateAdd(furthest(Intrinsic::smax), builder_.getInt64(bytesOf(*stream.access)))};
  }

  /// Whether an index wraps around within the loop, or a store may reach what is loaded.
  Value* mayGoWrong(Value* lastRound) {
    Value* wrong = expander_.expandCodeForPredicate(&plan_.evolution_.getPredicate(), before_.getTerminator());
    for (const auto& [store, load] : plan_.overlaps_) {
      const auto [storeStart, storeEnd] = rangeOf(*store, lastRound);
      const auto [loadStart, loadEnd] = rangeOf(*load, lastRound);
      Value* startsBefore = builder_.CreateICmpSLT(storeStart, loadEnd);
      wrong = builder_.CreateOr(builder_.CreateAnd(startsBefore, builder_.CreateICmpSLT(loadStart, storeEnd)), wrong);
    }
    return wrong;
  }

  /// Returns the number of rounds that are done after it.
  Value* emitTile() {
    BasicBlock* tile = builder_.GetInsertBlock();
    const auto carry = [&](Value* start) {
      PHINode* phi = builder_.CreatePHI(start->getType(), 2);
      phi->addIncoming(start, &before_);
      return phi;
    };
    PHINode* first = carry(builder_.getInt64(0));
    const SmallVector<PHINode*> carried(
        map_range(body_.phis(), [&](PHINode& phi) { return carry(phi.getIncomingValueForBlock(&before_)); }));
    SmallVector<Value*> values(carried.begin(), carried.end());
    SmallVector<Instruction*> stores;
    for (uint64_t round = 0; round < rounds_; ++round) {
      for (auto [phi, value] : zip(body_.phis(), values)) copies_[&phi] = value;
      emitRound(first, round, stores);
      for (auto [phi, value] : zip(body_.phis(), values)) value = nextOf(phi);
    }
    for (Instruction* store : stores) store->moveBefore(*tile, tile->end());
    for (auto [phi, value] : zip(carried, values)) phi->addIncoming(value, tile);
    Value* done = builder_.CreateAdd(first, builder_.getInt64(rounds_));
    first->addIncoming(done, tile);
    return done;
  }

  void emitRound(Value* firstRound, uint64_t round, SmallVectorImpl<Instruction*>& stores) {
    const Stream* next = plan_.streams_.begin();
    for (Instruction& instruction : make_range(body_.getFirstNonPHIIt(), body_.getTerminator()->getIterator())) {
      const Stream* stream = isa<LoadInst, StoreInst>(instruction) ? next++ : nullptr;
      if (const Instruction* store = plan_.carried_.lookup(&instruction); store != nullptr && round != 0) {
        copies_[&instruction] = lastStored_[store];
        continue;
      }
      if (stream != nullptr && stream->writes()) {
        lastStored_[&instruction] = copyOf(cast<StoreInst>(instruction).getValueOperand());
        if (stream->staysInPlace() && round + 1 != rounds_) continue;
      }
      Instruction* copy = instruction.clone();
      for (Use& operand : copy->operands()) operand = copyOf(operand);
      if (stream != nullptr && stream->rowStep != 0) {
        Value* inRow = builder_.CreateAdd(firstRound, builder_.getInt64(round));
        copy->setOperand(stream->writes() ? 1 : 0,
                         builder_.CreatePtrAdd(rowStarts_[&instruction],
                                               builder_.CreateMul(inRow, builder_.getInt64(stream->rowStep))));
      }
      copies_[&instruction] = builder_.Insert(copy);
      if (isa<StoreInst>(copy)) stores.push_back(copy);
    }
  }

  TilePlan& plan_;
  BasicBlock& body_;
  BasicBlock& before_;
  BasicBlock& latch_;
  BasicBlock& exit_;
  SCEVExpander expander_;
  IRBuilder<> builder_;
  uint64_t rounds_;
  /// What the old loop's values are in the round that was emitted last.
  DenseMap<const Value*, Value*> copies_;
  DenseMap<const Instruction*, Value*> lastStored_;
  DenseMap<const Instruction*, Value*> rowStarts_;
};

/// Whether it is one small block and a back edge, with no other effects than those of plain loads and stores.
bool hasSimpleBody(const Loop& loop) {
  const BasicBlock& body = *loop.getHeader();
  const auto isPlain = [](const Instruction& each) {
    if (isa<LoadInst, StoreInst>(each)) return !each.isVolatile() && !each.isAtomic();
    const auto* call = dyn_cast<CallBase>(&each);
    return !each.mayReadOrWriteMemory() && (call == nullptr || !call->isConvergent());
  };
  return loop.getNumBlocks() == 2 && loop.getLoopLatch()->size() == 1 && loop.getExitingBlock() == &body &&
         body.size() <= kMostInstructions && all_of(body, isPlain) && any_of(body, IsaPred<LoadInst, StoreInst>);
}

/// Tiles the first loop that allows it, of those whose headers are not in `seen`.
bool tileNextLoop(Function& thread, unsigned lanes, DenseSet<const BasicBlock*>& seen) {
  DominatorTree dominators(thread);
  LoopInfo loops(dominators);
  SmallVector<Loop*, 4> simple = loops.getLoopsInPreorder();
  erase_if(simple, [&](const Loop* loop) { return seen.contains(loop->getHeader()) || !hasSimpleBody(*loop); });
  if (simple.empty()) return false;

  const Divergence divergence(thread, {lanes, abi::GangLayout::Rows});
  const TargetLibraryInfoImpl noLibraries(thread.getParent()->getTargetTriple());
  TargetLibraryInfo libraries(noLibraries);
  AssumptionCache assumptions(thread);
  ScalarEvolution evolution(thread, libraries, assumptions, dominators, loops);
  for (Loop* loop : simple) {
    seen.insert(loop->getHeader());
    TilePlan plan(*loop, evolution);
    if (!plan.make(divergence)) continue;
    seen.insert(Tiler(plan).run());
    return true;
  }
  return false;
}

}  // namespace

bool tileLoops(Function& thread, unsigned lanes) {
  DenseSet<const BasicBlock*> seen;
  size_t tiled = 0;
  for (; tiled < kMostLoops && tileNextLoop(thread, lanes, seen); ++tiled) {
    runPasses(thread, "instsimplify,dce");
    canonicalizeControlFlow(thread);
  }
  return tiled != 0;
}

}  // namespace vernier::compiler
