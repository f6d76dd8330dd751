#include "compiler/host/vector/scalar_gangs.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <cmath>
#include <map>

#include "compiler/analysis/values/likely_strides.h"
#include "compiler/analysis/values/split_address.h"
#include "compiler/host/shaping/joined_blocks.h"
#include "compiler/host/shaping/unit_strides.h"
#include "compiler/host/vector/vectorizer.h"
#include "compiler/host/widening/access_groups.h"
#include "compiler/lower/primitives.h"
#include "compiler/support/passes.h"

namespace vernier::compiler {
namespace {

// In cycles for each thread, with AVX2.
constexpr double kScalarOperation = 0.3;
constexpr double kScalarAccess = 0.6;
/// Neighbours often share an instruction.
constexpr double kScalarGroupedAccess = 0.4;
constexpr double kScalarDivision = 5;
constexpr double kScalarChoice = 2;
/// Of a load whose address waits for the round before. Lanes wait side by side.
constexpr double kScalarLatency = 8;
constexpr double kVectorOperation = 0.06;
constexpr double kVectorDivision = 0.8;
constexpr double kDenseAccess = 0.15;
constexpr double kGroupedByte = 0.2;
constexpr double kGather = 1.6;
constexpr double kScatter = 2.5;

constexpr double kRoundsOfALoop = 16;
/// Of the lanes, in a loop that they leave in different rounds.
constexpr double kBusyShare = 0.55;
constexpr double kClearGain = 1.5;
constexpr size_t kMostSearched = 32;
/// With more to compute in a round, the shuffles of a tile matter little.
constexpr size_t kMostInLightRound = 24;

/// Local arrays are laid out for lanes, and atomics and math functions gain much from them.
bool runsAsItIs(const Instruction& instruction) {
  if (isa<AllocaInst>(instruction) || instruction.isAtomic()) return false;
  return !isa<CallBase>(instruction) || isa<IntrinsicInst>(instruction) || primitiveOf(instruction) != Primitive::None;
}

/// Whether the address depends on a value of the round before, other than a counter.
bool waitsForLastRound(const Value& address, const Loop& loop) {
  SetVector<const Value*> sources;
  sources.insert(&address);
  for (size_t next = 0; next < std::min(sources.size(), kMostSearched); ++next) {
    if (loop.isLoopInvariant(sources[next])) continue;
    const auto* phi = dyn_cast<PHINode>(sources[next]);
    if (phi == nullptr || phi->getParent() != loop.getHeader()) {
      sources.insert_range(cast<Instruction>(sources[next])->operand_values());
      continue;
    }
    const Value* following = phi->getIncomingValueForBlock(loop.getLoopLatch());
    const auto isStep = [&](const Value* part) { return part == phi || loop.isLoopInvariant(part); };
    if (!isa<BinaryOperator, GetElementPtrInst>(following) || !all_of(cast<User>(following)->operand_values(), isStep))
      return true;
  }
  return false;
}

/// Estimates the time of one function both ways.
class Estimate {
 public:
  Estimate(Function& thread, unsigned lanes)
      : divergence_(thread, {lanes, abi::GangLayout::Rows}), groups_(divergence_) {
    for (const BasicBlock& block : thread) {
      const Loop* loop = divergence_.loops()[&block];
      const double rounds = std::pow(kRoundsOfALoop, divergence_.loops().getLoopDepth(&block));
      const double share = isLeftApart(loop) ? kBusyShare : 1;
      for (const Instruction& instruction : block) {
        // The loop over the threads has such a value ready.
        if (loop == nullptr && divergence_.shapeOf(&instruction).isUniform()) continue;
        scalar_ += rounds * scalarCycles(instruction, loop);
        vector_ += rounds * vectorCycles(instruction) / share;
      }
    }
  }

  bool favoursScalar() const { return kClearGain * scalar_ < vector_; }

 private:
  bool isLeftApart(const Loop* loop) const {
    for (; loop != nullptr; loop = loop->getParentLoop()) {
      SmallVector<BasicBlock*> exiting;
      loop->getExitingBlocks(exiting);
      // A loop that strides over the threads is left by nearly all lanes at once.
      const auto movesWithLanes = [&](const PHINode& phi) { return divergence_.shapeOf(&phi).stride != 0; };
      if (any_of(exiting, [&](const BasicBlock* each) { return divergence_.diverges(*each->getTerminator()); }) &&
          none_of(loop->getHeader()->phis(), movesWithLanes))
        return true;
    }
    return false;
  }

  static bool isFree(const Instruction& instruction) {
    return isa<PHINode, GetElementPtrInst, SExtInst, ZExtInst, TruncInst, BitCastInst, AddrSpaceCastInst, FreezeInst>(
               instruction) ||
           primitiveOf(instruction) != Primitive::None;
  }

  static bool divides(const Instruction& instruction) {
    const auto* call = dyn_cast<IntrinsicInst>(&instruction);
    return (instruction.isIntDivRem() && !isa<Constant>(instruction.getOperand(1))) ||
           instruction.getOpcode() == Instruction::FDiv ||
           (call != nullptr && call->getIntrinsicID() == Intrinsic::sqrt);
  }

  double scalarCycles(const Instruction& instruction, const Loop* loop) const {
    if (isFree(instruction)) return 0;
    if (const Value* address = getLoadStorePointerOperand(&instruction)) {
      const bool waits = loop != nullptr && isa<LoadInst>(instruction) && waitsForLastRound(*address, *loop);
      if (waits) return kScalarLatency;
      return groups_.of(instruction) != nullptr ? kScalarGroupedAccess : kScalarAccess;
    }
    if (divides(instruction)) return kScalarDivision;
    const auto onlyLoops = [&](const BasicBlock* next) { return next == loop->getLoopLatch() && next->size() == 1; };
    const bool mayBeMispredicted =
        loop != nullptr && divergence_.diverges(instruction) && none_of(successors(&instruction), onlyLoops);
    return mayBeMispredicted ? kScalarChoice : kScalarOperation;
  }

  double vectorCycles(const Instruction& instruction) const {
    if (isFree(instruction)) return 0;
    const Value* address = getLoadStorePointerOperand(&instruction);
    if (address == nullptr) return divides(instruction) ? kVectorDivision : kVectorOperation;
    if (const AccessGroup* group = groups_.of(instruction))
      return group->fillsSpan ? kDenseAccess : kGroupedByte * static_cast<double>(bytesOf(instruction));
    const std::optional<int64_t> stride = likelyStride(address, divergence_.shapes());
    if (isa<LoadInst>(instruction)) return stride && isDense(*stride, bytesOf(instruction)) ? kDenseAccess : kGather;
    return stride == bytesOf(instruction) || stride == 0 ? kDenseAccess : kScatter;
  }

  Divergence divergence_;
  AccessGroups groups_;
  double scalar_ = 0;
  double vector_ = 0;
};

bool canRunOneByOne(Function& thread) {
  // Strides that are parameters may yet turn out to be small.
  return all_of(instructions(thread), runsAsItIs) && !needsItsBlock(thread) && findUnitStrides(thread).empty();
}

/// Whether the result is the same in any order of the rounds.
bool isCounterOrTotal(const PHINode& phi, const Loop& loop) {
  const auto* next = dyn_cast<Instruction>(phi.getIncomingValueForBlock(loop.getLoopLatch()));
  const auto* call = dyn_cast_or_null<IntrinsicInst>(next);
  const bool findsExtreme =
      call != nullptr &&
      (isa<MinMaxIntrinsic>(call) || is_contained({Intrinsic::maxnum, Intrinsic::minnum}, call->getIntrinsicID()));
  return next != nullptr && is_contained(next->operand_values(), &phi) &&
         (findsExtreme || next->getOpcode() == Instruction::Add || next->isBitwiseLogicOp());
}

/// Whether it goes on to the next element in each round, by an index that cannot wrap.
bool goesAlongRow(const Instruction& access, Value& address, const Loop& loop) {
  const SplitAddress split = splitAddress(address);
  const auto changes = [&](const SplitAddress::Term& term) {
    return std::get<1>(term) != nullptr && !loop.isLoopInvariant(std::get<1>(term));
  };
  if (count_if(split.terms, changes) != 1 || any_of(split.wrapping, changes)) return false;
  const auto [index, counter, factor] = *find_if(split.terms, changes);
  const auto* phi = dyn_cast<PHINode>(counter);
  const auto scales = [index](const SplitAddress::Term& term) {
    return std::get<0>(term) == index && std::get<1>(term) == nullptr;
  };
  const int64_t step = index == 0 ? factor : factor * std::get<2>(*find_if(split.terms, scales));
  using namespace PatternMatch;
  return phi != nullptr && step == bytesOf(access) &&
         match(phi->getIncomingValueForBlock(loop.getLoopLatch()), m_Add(m_Specific(phi), m_One()));
}

/// Whether the loop's rounds can share SIMD registers, while a gang would find its rows far apart.
bool suitsRounds(const Loop& loop, const Divergence& divergence) {
  BasicBlock& body = *loop.getHeader();
  if (loop.getNumBlocks() != 2 || loop.getExitingBlock() != &body || body.size() > kMostInLightRound ||
      divergence.diverges(*body.getTerminator()) ||
      !all_of(body.phis(), [&](const PHINode& phi) { return isCounterOrTotal(phi, loop); }))
    return false;
  bool spreads = false;
  std::map<std::vector<SplitAddress::Term>, int64_t> offsets;
  for (Instruction& access : body) {
    Value* address = getLoadStorePointerOperand(&access);
    if (address == nullptr) continue;
    const SplitAddress split = splitAddress(*address);
    // One round may use what another has stored.
    const bool usesNeighbour = offsets.try_emplace(split.terms, split.offset).first->second != split.offset;
    if (!goesAlongRow(access, *address, loop) || usesNeighbour) return false;
    const std::optional<int64_t> stride = likelyStride(address, divergence.shapes());
    spreads = spreads || !stride || std::abs(*stride) > kWidestGroup;
  }
  return spreads;
}

}  // namespace

bool isFasterAlongRows(Function& thread, unsigned lanes) {
  if (!canRunOneByOne(thread)) return false;
  const Divergence divergence(thread, {lanes, abi::GangLayout::Rows});
  return !divergence.loops().empty() &&
         all_of(divergence.loops(), [&](const Loop* loop) { return suitsRounds(*loop, divergence); });
}

void vectorizeRows(const VectorVariant& variant, TargetMachine* machine) {
  if (variant.gang.lanes != 1) return;
  runPasses(*variant.function,
            "loop(indvars),loop-vectorize,instcombine<no-verify-fixpoint>,simplifycfg,slp-vectorizer", machine);
}

bool isFasterAsScalar(Function& thread, unsigned lanes) {
  return canRunOneByOne(thread) && Estimate(thread, lanes).favoursScalar();
}

VectorVariant makeScalarVariant(Function& thread, abi::JoinedAxis joined) {
  Function& gang = *createGangFunction(thread);
  ValueToValueMapTy unused;
  Function* copy = CloneFunction(&thread, unused);
  gang.splice(gang.end(), copy);
  for (auto [before, after] : zip_first(copy->args(), gang.args())) before.replaceAllUsesWith(&after);
  copy->eraseFromParent();
  stripDebugInfo(gang);
  for (CallInst* call : allOf<CallInst>(gang)) {
    if (isThreadIndex(*call)) replaceAndErase(*call, gang.getArg(kGangX + dimensionOf(*call)));
  }
  return {{1, abi::GangLayout::Rows}, abi::HostIsa::Avx2, joined, &gang, {}};
}

}  // namespace vernier::compiler
