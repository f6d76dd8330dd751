#include "compiler/host/vector_path.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/analysis/lockstep.h"
#include "compiler/host/lanes.h"
#include "compiler/host/vectorizer.h"
#include "compiler/lower/primitives.h"
#include "compiler/lower/simplify.h"
#include "compiler/support/passes.h"

namespace vernier::compiler {
namespace {

using abi::GangLayout;

/// Two AVX2 registers for each value hide latency and still leave registers to spare.
constexpr unsigned kLanes = 16;
constexpr uint64_t kMostExpandedBytes = 128;

/// Word by word, a small copy becomes vector accesses. As a call it would run once for each lane.
void expandSmallCopies(Function& function) {
  for (MemIntrinsic* call : allOf<MemIntrinsic>(function)) {
    const auto* length = dyn_cast<ConstantInt>(call->getLength());
    auto* copy = dyn_cast<MemCpyInst>(call);
    auto* fill = dyn_cast<MemSetInst>(call);
    if (length == nullptr || length->getZExtValue() > kMostExpandedBytes || (copy == nullptr && fill == nullptr))
      continue;

    IRBuilder<> builder(call);
    const uint64_t bytes = length->getZExtValue();
    const unsigned step = 1U << std::min(2, countr_zero(bytes));
    IntegerType* word = builder.getIntNTy(8 * step);
    for (uint64_t offset = 0; offset < bytes; offset += step) {
      const auto at = [&](Value* base) {
        return builder.CreatePtrAdd(base,
                                    ConstantInt::get(function.getDataLayout().getIndexType(base->getType()), offset));
      };
      Value* value = copy != nullptr
                         ? builder.CreateAlignedLoad(word, at(copy->getRawSource()), Align(), call->isVolatile())
                         : builder.CreateMul(builder.CreateZExt(fill->getValue(), word),
                                             builder.getInt(APInt::getSplat(8 * step, APInt(8, 1))));
      builder.CreateAlignedStore(value, at(call->getRawDest()), Align(), call->isVolatile());
    }
    call->eraseFromParent();
  }
}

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

SmallVector<Gang, 2> gangsFor(Function& function) {
  if (none_of(instructions(function), dependsOnWarps)) return {{kLanes, GangLayout::Rows}};
  SmallVector<Gang, 2> gangs{{abi::kWarpSize, GangLayout::WholeRows}};
  const bool hasVolatile = any_of(instructions(function), [](const Instruction& each) { return each.isVolatile(); });
  if (hasVolatile || any_of(instructions(function), readsSecondDimension))
    gangs.push_back({abi::kWarpSize, GangLayout::Linear});
  return gangs;
}

}  // namespace

VectorPath buildVectorPath(Function& thread) {
  ValueToValueMapTy unused;
  Function& scalar = *CloneFunction(&thread, unused);
  const scope_exit discard([&] { scalar.eraseFromParent(); });
  expandSmallCopies(scalar);
  runPasses(scalar, "scalarizer<load-store>,dce");
  canonicalizeControlFlow(scalar);

  VectorPath path;
  std::optional<Obstacle> obstacle = findUnwidenable(scalar);
  for (const Gang gang : gangsFor(scalar)) {
    if (obstacle) break;
    const Divergence divergence(scalar, gang);
    obstacle = findLockstepObstacle(divergence, BranchOrder::Known);
    if (!obstacle) path.variants.push_back(vectorize(scalar, divergence));
  }

  if (path.variants.empty() && obstacle) {
    path.report = "general path, because of " + obstacle->describe();
  } else {
    const Gang last = path.variants.back().gang;
    path.report =
        concat("vector path, ", last.lanes, " lanes, because no program can tell its threads from lanes in lockstep",
               last.layout == GangLayout::WholeRows ? "; general path if blockDim.x is not a multiple of 32" : "");
  }
  return path;
}

}  // namespace vernier::compiler
