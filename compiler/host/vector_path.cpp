#include "compiler/host/vector_path.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/analysis/barriers.h"
#include "compiler/analysis/lockstep.h"
#include "compiler/host/lanes.h"
#include "compiler/host/local_arrays.h"
#include "compiler/host/math_libraries.h"
#include "compiler/host/vectorizer.h"
#include "compiler/lower/primitives.h"
#include "compiler/lower/simplify.h"
#include "compiler/support/passes.h"

namespace vernier::compiler {
namespace {

using abi::GangLayout;
using abi::HostIsa;

/// One AVX-512 register for each value. On AVX2, two hide latency and still leave registers to spare.
constexpr unsigned kLanes = 16;
/// A larger kernel gains too little from one more variant to be worth the time that it takes to compile.
constexpr unsigned kMostInstructionsForAvx512 = 2000;
constexpr unsigned kMostInstructionsForFullGangs = 300;

std::optional<Obstacle> findUnwidenable(Function& function) {
  for (const Instruction& instruction : instructions(function)) {
    if (const auto* call = dyn_cast<CallBase>(&instruction)) {
      const Function* callee = call->getCalledFunction();
      if (callee == nullptr) return Obstacle{call, "a call through a function pointer"};
      if (!callee->isDeclaration() && !callee->hasFnAttribute(Attribute::NoInline)) {
        return Obstacle{
            call, concat("a call of '", demangle(callee->getName()), "', which is recursive or too large to inline,")};
      }
    }
    if (const auto* variable = dyn_cast<AllocaInst>(&instruction); variable != nullptr && !variable->isStaticAlloca()) {
      return Obstacle{variable, "a local array of variable size"};
    }
    const auto widens = [](const Value* value) { return canWiden(*value->getType()); };
    if (!widens(&instruction) || !all_of(instruction.operands(), widens))
      return Obstacle{&instruction, "a value of vector type"};
  }
  return std::nullopt;
}

/// Volatile shared memory counts too: older programs use it to pass values along a warp, with no sync.
bool dependsOnWarps(const Instruction& instruction) {
  const Primitive primitive = primitiveOf(instruction);
  return isWarpSync(primitive) || primitive == Primitive::ActiveMask || primitive == Primitive::LaneIndex ||
         (instruction.isVolatile() && isa<LoadInst>(instruction));
}

bool readsSecondDimension(const Instruction& instruction) {
  return primitiveOf(instruction) == Primitive::ThreadIndex && dimensionOf(cast<CallBase>(instruction)) != 0;
}

struct Plan {
  GangLayout layout;
  HostIsa isa;
};

/// Best first. Blocks that do not fill their gangs are rare and slow in any case, so AVX2 serves them on every CPU.
SmallVector<Plan, 3> plansFor(Function& function, bool seesWarps) {
  SmallVector<Plan, 3> plans;
  if (function.getInstructionCount() <= kMostInstructionsForAvx512)
    plans.push_back({GangLayout::WholeRows, HostIsa::Avx512});
  if (seesWarps || function.getInstructionCount() <= kMostInstructionsForFullGangs)
    plans.push_back({GangLayout::WholeRows, HostIsa::Avx2});
  if (!seesWarps) plans.push_back({GangLayout::Rows, HostIsa::Avx2});
  const bool hasVolatile = any_of(instructions(function), [](const Instruction& each) { return each.isVolatile(); });
  if (seesWarps && (hasVolatile || any_of(instructions(function), readsSecondDimension)))
    plans.push_back({GangLayout::Linear, HostIsa::Avx2});
  return plans;
}

std::string describe(const Gang& mostGeneral) {
  return concat("vector path, ", mostGeneral.lanes,
                " lanes, because no program can tell its threads from lanes in lockstep",
                mostGeneral.layout == GangLayout::WholeRows
                    ? concat("; general path if blockDim.x is not a multiple of ", mostGeneral.lanes)
                    : "");
}

}  // namespace

VectorPath buildVectorPath(Function& thread) {
  ValueToValueMapTy unused;
  Function& scalar = *CloneFunction(&thread, unused);
  const scope_exit discard([&] { scalar.eraseFromParent(); });
  const bool seesWarps = any_of(instructions(scalar), dependsOnWarps);
  const unsigned lanes = seesWarps ? abi::kWarpSize : kLanes;
  inlineMath(scalar);
  expandCopies(scalar);
  runPasses(scalar, "scalarizer<load-store>,dce");
  interleaveLocalArrays(scalar, lanes);
  canonicalizeControlFlow(scalar);

  VectorPath path;
  std::optional<Obstacle> obstacle = findUnwidenable(scalar);
  for (const Plan plan : plansFor(scalar, seesWarps)) {
    if (obstacle) break;
    std::optional<Divergence> divergence(std::in_place, scalar, Gang{lanes, plan.layout});
    obstacle = findLockstepObstacle(*divergence, BranchOrder::Known);
    if (obstacle && plan.layout == GangLayout::Rows &&
        (path.variants.empty() || path.variants.back().isa != plan.isa)) {
      // More is uniform where every gang is full.
      divergence.emplace(scalar, Gang{lanes, GangLayout::WholeRows});
      obstacle = findLockstepObstacle(*divergence, BranchOrder::Known);
    }
    if (!obstacle) path.variants.push_back(vectorize(scalar, *divergence, plan.isa));
  }
  const bool staysInStep = !path.variants.empty() && threadsStayInStep(scalar, *scalar.getArg(kParameters));
  for (VectorVariant& variant : path.variants) variant.staysInStep = staysInStep;
  path.report = obstacle && path.variants.empty() ? "general path, because of " + obstacle->describe()
                                                  : describe(path.variants.back().gang);
  return path;
}

}  // namespace vernier::compiler
