#include "compiler/host/vector/vector_path.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "common/abi/host_gangs.h"
#include "compiler/analysis/flow/markers.h"
#include "compiler/analysis/scheduling/barriers.h"
#include "compiler/analysis/scheduling/lockstep.h"
#include "compiler/host/calls/math_libraries.h"
#include "compiler/host/kernel/denormal_mode.h"
#include "compiler/host/lanes/lanes.h"
#include "compiler/host/shaping/full_gangs.h"
#include "compiler/host/shaping/joined_blocks.h"
#include "compiler/host/shaping/local_arrays.h"
#include "compiler/host/shaping/loop_tiles.h"
#include "compiler/host/shaping/scalarizer.h"
#include "compiler/host/shaping/streams.h"
#include "compiler/host/shaping/widenable.h"
#include "compiler/host/vector/callees.h"
#include "compiler/host/vector/common_case.h"
#include "compiler/host/vector/parting.h"
#include "compiler/host/vector/scalar_gangs.h"
#include "compiler/host/vector/vectorizer.h"
#include "compiler/lower/control_flow.h"
#include "compiler/lower/denormals.h"
#include "compiler/lower/matrices/operations.h"
#include "compiler/lower/primitives.h"
#include "compiler/lower/undefined/variables.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/passes.h"

namespace vernier::compiler {
namespace {

using abi::GangLayout;
using abi::HostIsa;

/// A larger kernel gains too little from one more variant to be worth the time that it takes to compile.
constexpr unsigned kMostInstructionsForAvx512 = 2000;
constexpr unsigned kMostInstructionsForFullGangs = 300;
/// They share each cache line of floats.
constexpr unsigned kRowsOfATranspose = 16;

constexpr const char* kNoOtherPath = "general path, because no other is allowed";

bool seesItsWarp(const Instruction& instruction) {
  return traitsOf(instruction).effect == Effect::ReadsLanes || usesTile(instruction) || isLaneIndex(instruction);
}

/// Volatile memory counts too: older programs use it to pass values along a warp, with no sync.
bool dependsOnWarps(const Instruction& instruction) {
  return seesItsWarp(instruction) || (instruction.isVolatile() && isa<LoadInst>(instruction));
}

bool mayDependOnWarps(Function& thread) {
  return any_of(reachableUserFunctions(thread),
                [](const Function* function) { return any_of(instructions(*function), dependsOnWarps); });
}

bool readsSecondDimension(const Instruction& instruction) {
  return isThreadIndex(instruction) && dimensionOf(cast<CallBase>(instruction)) != 0;
}

struct VectorPath {
  /// Empty when the kernel has to run as fibers.
  std::vector<VectorVariant> variants;
  std::string report;
  uint32_t joinedWidth = 0;
};

struct Plan {
  GangLayout layout;
  HostIsa isa;
};

/// Best first. Blocks that do not fill their gangs are rare and slow in any case, so AVX2 serves them on every CPU.
SmallVector<Plan, 3> plansFor(Function& function, unsigned lanes, HostPathChoice allowed) {
  // Its lanes all do the same, so it is scalar code.
  if (usesOnlyBlockIndices(function))
    return {{lanes == abi::kWarpSize ? GangLayout::Linear : GangLayout::Rows, HostIsa::Avx2}};
  SmallVector<Plan, 3> plans;
  // Products of matrices take half as many instructions with it, however large the kernel is.
  if (allowed == HostPathChoice::Auto &&
      (sizeWithCallees(function) <= kMostInstructionsForAvx512 || any_of(instructions(function), isMatrixOperation)))
    plans.push_back({GangLayout::WholeRows, HostIsa::Avx512});
  // A warp runs on from one row into the next.
  const bool needsLinear = lanes == abi::kWarpSize && any_of(instructions(function), readsSecondDimension);
  const bool isSmall = function.getInstructionCount() <= kMostInstructionsForFullGangs;
  const bool hasWarpOperations = any_of(instructions(function), seesItsWarp);
  if (needsLinear || hasWarpOperations || (isSmall && gainsFromFullGangs(function, lanes)))
    plans.push_back({GangLayout::WholeRows, HostIsa::Avx2});
  // Code with warp operations is nearly always launched with whole warps.
  if (needsLinear || isSmall || !hasWarpOperations)
    plans.push_back({needsLinear ? GangLayout::Linear : GangLayout::Rows, HostIsa::Avx2});
  return plans;
}

std::string describe(const Gang& mostGeneral) {
  return formatted("vector path, {} lanes, because no program can tell its threads from lanes in lockstep{}",
                   mostGeneral.lanes,
                   mostGeneral.layout == GangLayout::WholeRows
                       ? formatted("; general path if blockDim.x is not a multiple of {}", mostGeneral.lanes)
                       : "");
}

/// A copy of one struct or another keeps both in memory, but the loads that take its place do not.
void expandCopiesAndPromote(Function& function) {
  const bool hasCalls = !allOf<MemIntrinsic>(function).empty();
  expandCopies(function);
  if (!hasCalls) return;
  runPasses(function, "sroa<preserve-cfg>");
  settleUnsetValues(function);
}

void markWait(const WaitingLoop& loop) {
  Instruction& place =
      loop.patience == abi::Patience::Work ? onceInRounds(*loop.latch, abi::kRoundsOfWorkPerStop) : *loop.latch;
  Value* unused = IRBuilder<>(&place).getInt32(0);
  insertMarker(Marker::Wait, place, {unused, unused});
}

/// A copy of a thread's code, in the form that the vectorizer takes.
class ScalarCopy {
 public:
  ScalarCopy(Function& thread, unsigned lanes, HostPathChoice allowed)
      : lanes_(lanes), isForced_(allowed == HostPathChoice::General) {
    ValueToValueMapTy unused;
    function_ = CloneFunction(&thread, unused);
    returnWhereThreadEnds(*function_);
    prepareCallees(*function_, lanes);
    if (isMarkedFlushing(*function_) && needsDefaultMode(*function_)) flushInCode(*function_);
    expandCopiesAndPromote(*function_);
    inlineMath(*function_);
    takeVectorsApart(*function_);
    interleaveLocalArrays(*function_, lanes);
    canonicalizeControlFlow(*function_);
    loops_ = findWaitingLoops(*function_);
    if (waits()) {
      flushInCode(*function_);
      ValueToValueMapTy alsoUnused;
      unmarked_ = CloneFunction(function_, alsoUnused);
    }
    for (const WaitingLoop& loop : loops_) markWait(loop);
    if (none_of(instructions(*function_), givesWay)) {
      const bool staysInStep = threadsStayInStep(*function_, *function_->getArg(kParameters));
      takesTurns_ = takeTurnsInGridLoops(*function_);
      takesTurnsInStep_ = takesTurns_ && staysInStep;
    }
  }
  ScalarCopy(const ScalarCopy&) = delete;
  ScalarCopy& operator=(const ScalarCopy&) = delete;
  ~ScalarCopy() {
    function_->eraseFromParent();
    if (waits()) unmarked_->eraseFromParent();
  }

  bool waits() const { return !loops_.empty(); }

  /// For threads that share no memory with their warps.
  VectorPath vectorizeIndependent(HostPathChoice allowed) {
    SmallVector<Plan, 3> plans = plansFor(*function_, lanes_, allowed);
    if (findUnwidenable(*function_)) return vectorizeEach(plans);
    const unsigned axis = chooseLaneAxis(*function_, lanes_);
    const bool isSmall = function_->getInstructionCount() <= kMostInstructionsForFullGangs;
    // A launch may have too few threads along that axis to fill a gang, which matters where each has much to do.
    const bool mayTakeLong = !isSmall || !LoopInfo(DominatorTree(*function_)).empty();
    const VectorPath alongX = axis != 0 && mayTakeLong ? vectorizeEach(plans.back()) : VectorPath();
    const bool joinsTurns = takesTurns_ && !isForced_ && none_of(instructions(*function_), readsSecondDimension);
    const std::optional<uint32_t> width = joinableWidth(*function_, axis, joinsTurns);
    if (width) {
      joinBlocks(*function_, axis, *width);
      rowsTogether_ = crossesRows(*function_, lanes_) ? kRowsOfATranspose : rowsToRunTogether(*function_);
      joined_ = static_cast<abi::JoinedAxis>(axis + 1);
      // A row of joined blocks fills its gangs, however narrow each block is.
      if (plans.front().isa == HostIsa::Avx512) plans.front().layout = GangLayout::Rows;
    }
    const bool isAlongRows = axis == 0 && isFasterAlongRows(*function_, lanes_);
    if (isAlongRows || (!tileLoops(*function_, lanes_) && axis == 0 && isFasterAsScalar(*function_, lanes_))) {
      VectorVariant scalar = makeScalarVariant(*function_, joined_);
      scalar.flushesByMode = isMarkedFlushing(*function_);
      scalar.isGeneral = isForced_;
      return {{scalar}, "vector path, 1 lane, because more lanes would lie too far apart in memory", width.value_or(0)};
    }
    if (isSmall && joined_ != abi::JoinedAxis::None && none_of(instructions(*function_), givesWay)) {
      // It does the work of the variant for full gangs.
      if (!isForced_) copyForCommonCase(*function_, lanes_);
      erase_if(plans, [](Plan plan) { return plan.isa == HostIsa::Avx2 && plan.layout == GangLayout::WholeRows; });
    }
    VectorPath path = vectorizeEach(plans);
    append_range(path.variants, alongX.variants);
    path.joinedWidth = width.value_or(0);
    if (axis != 0) path.report += formatted("; the lanes lie along {}", "xyz"[axis]);
    return path;
  }

  VectorPath vectorizeAll(HostPathChoice allowed) const {
    if (!waits()) tileLoops(*function_, lanes_);
    return vectorizeEach(plansFor(*function_, lanes_, allowed));
  }

  /// For code that uses only blockIdx. A block of one thread has no warp to share memory with.
  std::vector<VectorVariant> vectorizeAcrossBlocks(HostPathChoice allowed) {
    treatBlocksAsThreads(*function_);
    // Only a row of joined blocks has a thread for each lane.
    if (!joinableWidth(*function_, chooseLaneAxis(*function_, lanes_))) return {};
    std::vector<VectorVariant> variants = vectorizeIndependent(allowed).variants;
    for (VectorVariant& variant : variants) variant.gang.layout = GangLayout::SingleThreads;
    return variants;
  }

 private:
  VectorPath vectorizeEach(ArrayRef<Plan> plans) const {
    VectorPath path;
    if (const std::optional<Obstacle> obstacle = findUnwidenable(*function_))
      return {{}, "general path, because of " + obstacle->describe()};
    std::optional<Obstacle> obstacle;
    for (const Plan plan : plans) {
      if (obstacle || isForced_) break;
      std::optional<Divergence> divergence(std::in_place, *function_, Gang{lanes_, plan.layout});
      obstacle = findObstacle(*divergence);
      if (obstacle && plan.layout == GangLayout::Rows &&
          (path.variants.empty() || path.variants.back().isa != plan.isa)) {
        // More is uniform where every gang is full.
        divergence.emplace(*function_, Gang{lanes_, GangLayout::WholeRows});
        obstacle = findObstacle(*divergence);
      }
      if (!obstacle) path.variants.push_back(vectorize(*function_, *divergence, plan.isa, joined_));
    }
    const bool staysInStep = !path.variants.empty() && threadsStayInStep(*function_, *function_->getArg(kParameters));
    if (!path.variants.empty()) {
      path.report = describe(path.variants.back().gang);
    } else {
      path.report = obstacle ? "general path, because of " + obstacle->describe() : kNoOtherPath;
    }
    addGeneralVariants(plans, path.variants);
    for (VectorVariant& variant : path.variants) {
      variant.staysInStep = staysInStep;
      variant.takesTurnsInStep = takesTurnsInStep_;
      variant.rowsTogether = rowsTogether_;
      variant.flushesByMode = isMarkedFlushing(*function_);
    }
    return path;
  }

  /// For the plans that the vector path has no variant for. AVX-512 is not worth the time to compile here.
  void addGeneralVariants(ArrayRef<Plan> plans, std::vector<VectorVariant>& variants) const {
    for (const Plan plan : plans) {
      const auto serves = [&](const VectorVariant& variant) {
        return variant.isa == plan.isa && variant.gang.layout == plan.layout;
      };
      if (plan.isa != HostIsa::Avx2 || any_of(variants, serves) || stopsInCallees(*function_)) continue;
      const PartingCopy copy(waits() ? *unmarked_ : *function_, Gang{lanes_, plan.layout});
      variants.emplace_back(vectorize(copy.function(), copy.divergence(), plan.isa, joined_)).isGeneral = true;
    }
  }

  std::optional<Obstacle> findObstacle(const Divergence& divergence) const {
    std::optional<Obstacle> obstacle = findProgressObstacle(divergence, loops_, BranchOrder::Known);
    return obstacle ? obstacle : findWarpObstacle(divergence);
  }

  Function* function_;
  /// If it waits, the same before its loops were marked. The general path has marks of its own.
  Function* unmarked_ = nullptr;
  unsigned lanes_;
  /// Whether even a kernel with no obstacle is to take the general path.
  bool isForced_;
  abi::JoinedAxis joined_ = abi::JoinedAxis::None;
  unsigned rowsTogether_ = 1;
  bool takesTurns_ = false;
  bool takesTurnsInStep_ = false;
  std::vector<WaitingLoop> loops_;
};

void addVariantsForSingleThreads(VectorPath& path, Function& thread, HostPathChoice allowed) {
  if (path.variants.empty() || !usesOnlyBlockIndices(thread) || mayDependOnWarps(thread)) return;
  ScalarCopy copy(thread, kLanes, allowed);
  if (copy.waits()) return;
  const std::vector<VectorVariant> variants = copy.vectorizeAcrossBlocks(allowed);
  path.variants.insert(path.variants.begin(), variants.begin(), variants.end());
  if (!variants.empty()) path.report += "; blocks of one thread share a gang";
}

VectorPath buildVectorPath(const HostKernelCode& kernel, HostPathChoice allowed) {
  if (allowed == HostPathChoice::Scalar) return {{}, kNoOtherPath};
  if (const std::optional<std::string> excess = findExcess(*kernel.thread))
    return {{}, "general path, because it has " + *excess};
  if (!kernel.traffic.exists && !mayDependOnWarps(*kernel.thread)) {
    if (ScalarCopy narrow(*kernel.thread, kLanes, allowed); !narrow.waits())
      return narrow.vectorizeIndependent(allowed);
  }
  return ScalarCopy(*kernel.thread, abi::kWarpSize, allowed).vectorizeAll(allowed);
}

}  // namespace

void buildVectorPaths(std::span<HostKernelCode> kernels, HostPathChoice allowed,
                      std::map<std::string, std::string>& reports) {
  for (HostKernelCode& kernel : kernels) {
    VectorPath path = buildVectorPath(kernel, allowed);
    addVariantsForSingleThreads(path, *kernel.thread, allowed);
    kernel.joinedWidth = path.joinedWidth;
    std::ranges::remove_copy_if(path.variants, std::back_inserter(kernel.variants), &VectorVariant::isGeneral);
    std::ranges::copy_if(path.variants, std::back_inserter(kernel.variants), &VectorVariant::isGeneral);
    reports[kernel.name] = std::move(path.report);
  }
  finishCallees(kernels);
}

}  // namespace vernier::compiler
