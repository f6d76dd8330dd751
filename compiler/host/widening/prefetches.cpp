#include "compiler/host/widening/prefetches.h"

#include <llvm/Analysis/ValueTracking.h>

#include "compiler/analysis/flow/markers.h"
#include "compiler/lower/primitives.h"

namespace vernier::compiler {
namespace {

constexpr int kIterationsAhead = 16;
constexpr int kIterationsOfATurn = 4;
constexpr int kTilesAhead = 2;
constexpr int kBytesAheadOfTile = 256;
constexpr int kBytesAheadOfTurn = 512;
constexpr int kBytesAheadOfBlock = 4096;
constexpr int kBytesAheadOfStrip = 384;
/// In both copies of the code. More are a wide stencil's, and would mostly ask for the same lines.
constexpr ptrdiff_t kMostAccessesInStrips = 12;
constexpr int kIntoFirstLevel = 3;
constexpr int kIntoSecondLevel = 2;

bool readsRow(const Instruction& instruction) {
  return isThreadIndex(instruction) && dimensionOf(cast<CallBase>(instruction)) == 1;
}

/// The block's other gangs then run before this one needs its next lines.
bool takesTurns(const Loop& loop) {
  return any_of(loop.blocks(), [](const BasicBlock* block) { return any_of(*block, givesWay); });
}

}  // namespace

Prefetcher::Prefetcher(GangBuilder& builder, const Function& thread)
    : builder_(builder),
      hasBarriers_(any_of(instructions(thread), isBarrier)),
      readsRow_(any_of(instructions(thread), readsRow)) {
  const auto isForEachLane = [&](const Instruction& access) {
    return isa<LoadInst, StoreInst>(access) && !builder.shapeOf(getLoadStorePointerOperand(&access)).isUniform();
  };
  hasFewAccesses_ = count_if(instructions(thread), isForEachLane) <= kMostAccessesInStrips;
}

void Prefetcher::prefetchAhead(const Instruction& access, Value* address) {
  const Value* scalar = getLoadStorePointerOperand(&access);
  // A stride that is only likely is mostly a stencil's, whose many loads would ask for the same lines.
  if (isa<AllocaInst>(getUnderlyingObject(scalar)) || builder_.shapeOf(scalar).stride == 0) return;
  const Loop* loop = builder_.divergence().loops().getLoopFor(access.getParent());
  const auto stridesOverThreads = [&] {
    return any_of(loop->getHeader()->phis(), [&](const PHINode& phi) { return builder_.shapeOf(&phi).stride != 0; });
  };
  Value* distance = nullptr;
  int level = kIntoSecondLevel;
  if (loop == nullptr && readsRow_ && builder_.variant().joined == abi::JoinedAxis::None) {
    // Each row of a block is a stream of its own, and there are more than the CPU follows.
    distance = builder_.getInt64(kBytesAheadOfTile);
  } else if (loop == nullptr && hasBarriers_) {
    // Barriers keep a block's accesses apart from its work, so that only the blocks before it can hide their latency.
    distance = builder_.getInt64(kBytesAheadOfBlock);
  } else if (loop != nullptr && takesTurns(*loop) && builder_.variant().joined != abi::JoinedAxis::None) {
    // Each round of a turn is a stream, which the next gangs go on with.
    distance = builder_.getInt64(kBytesAheadOfTurn);
    level = kIntoFirstLevel;
  } else if (loop != nullptr && !loop->isLoopInvariant(scalar) && (hasBarriers_ || stridesOverThreads())) {
    // In a loop that strides over tiles, the block or the grid, a gang takes one cache line and then jumps far ahead.
    AllocaInst* previous = builder_.createTemporary(builder_.getInt64Ty());
    IRBuilder<>(previous->getNextNode()).CreateStore(builder_.getInt64(0), previous);
    Value* now = builder_.CreatePtrToInt(address, builder_.getInt64Ty());
    const int iterations = takesTurns(*loop) ? kIterationsOfATurn : kIterationsAhead;
    distance = builder_.CreateMul(builder_.CreateSub(now, builder_.read(previous)),
                                  builder_.getInt64(stridesOverThreads() ? iterations : kTilesAhead));
    builder_.CreateStore(now, previous);
  } else if (loop == nullptr && readsRow_ && hasFewAccesses_) {
    // Rows of joined blocks advance by turns, and the CPU's own prefetches do not keep up with a row's next turn.
    distance = builder_.getInt64(kBytesAheadOfStrip);
    level = kIntoFirstLevel;
  } else {
    return;
  }

  constexpr uint64_t kLineBytes = 64;
  const uint64_t bytes = static_cast<uint64_t>(std::abs(builder_.shapeOf(scalar).stride)) * builder_.lanes();
  for (uint64_t line = 0; line < std::min(bytes, 2 * kLineBytes); line += kLineBytes) {
    Value* ahead = builder_.CreatePtrAdd(address, builder_.CreateAdd(distance, builder_.getInt64(line)));
    builder_.CreateIntrinsic(Intrinsic::prefetch, {ahead->getType()},
                             {ahead, builder_.getInt32(0), builder_.getInt32(level), builder_.getInt32(1)});
  }
}

}  // namespace vernier::compiler
