#include "compiler/host/vector/gang_calls.h"

#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/analysis/values/likely_strides.h"
#include "compiler/host/calls/context_calls.h"
#include "compiler/host/calls/math_libraries.h"
#include "compiler/host/kernel/callee_kinds.h"
#include "compiler/host/kernel/retarget.h"
#include "compiler/host/lanes/copies.h"
#include "compiler/host/shaping/local_arrays.h"
#include "compiler/lower/control_flow.h"
#include "compiler/support/call_graph.h"

namespace vernier::compiler {
namespace {

/// A larger function is not compiled a second time for the sake of gangs with few lanes.
constexpr unsigned kMostInstructionsForBothForms = 4000;

bool takesReciprocalRoot(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  return call != nullptr && call->getCalledFunction() != nullptr && isReciprocalRoot(*call->getCalledFunction());
}

/// As a sort does. AVX2 stores lane by lane anyway, and the lanes that have left the loop would only wait.
bool scattersInUnevenLoop(const Divergence& divergence) {
  const auto scatters = [&](Instruction& each) {
    auto* store = dyn_cast<StoreInst>(&each);
    return store != nullptr && !likelyStride(store->getPointerOperand(), divergence.shapes());
  };
  return any_of(divergence.steps(), [&](const Divergence::Step& step) {
    const Loop* loop = divergence.loops()[step.block];
    return loop != nullptr && any_of(*step.block, scatters) && any_of(loop->blocks(), [&](const BasicBlock* block) {
             return loop->isLoopExiting(block) && divergence.diverges(*block->getTerminator());
           });
  });
}

/// Up to this many lanes take turns.
unsigned mostLanesInTurn(const GangBuilder& builder, Function& scalar) {
  if (scalar.getInstructionCount() > kMostInstructionsForBothForms) return 0;
  // AVX-512 has a method of its own for those, whose last bit may differ.
  if (builder.hasAvx512() && mayRun(scalar, takesReciprocalRoot)) return 0;
  if (calleeKindOf(scalar) == CalleeKind::InLockstep) return 1;
  if (!builder.hasAvx512() && scattersInUnevenLoop(builder.divergence())) return builder.lanes();
  return builder.lanes() / 8;
}

}  // namespace

GangCalls::GangCalls(const Divergence& ofThread, abi::HostIsa isa)
    : gang_{ofThread.gang().lanes, abi::GangLayout::Rows} {
  // Shapes only get less precise, so this ends.
  SetVector<Function*> changed;
  noteCalls(ofThread, changed);
  while (!changed.empty()) {
    const GangFunction callee = functions_[changed.pop_back_val()];
    noteCalls(Divergence(*callee.source, gang_, callee.shapes), changed);
  }
  for (GangFunction& callee : make_second_range(functions_)) declare(callee, isa);
}

GangCalls::~GangCalls() {
  for (const GangFunction& callee : functions()) callee.source->eraseFromParent();
}

void GangCalls::noteCalls(const Divergence& divergence, SetVector<Function*>& changed) {
  for (const Instruction& instruction : instructions(*divergence.steps().front().block->getParent())) {
    Function* scalar = calleeOf(instruction);
    if (scalar == nullptr || !isWidened(*scalar)) continue;
    GangFunction& callee = functions_[scalar];
    if (callee.scalar == nullptr) {
      ValueToValueMapTy unused;
      callee = {scalar, CloneFunction(scalar, unused), SmallVector<Shape>(scalar->arg_size())};
      interleaveLocalArrays(*callee.source, gang_.lanes);
      canonicalizeControlFlow(*callee.source);
    }
    for (auto [shape, argument] : zip_equal(callee.shapes, cast<CallInst>(instruction).args())) {
      const Shape passed = divergence.shapeOf(argument);
      const Shape common = shape.either(passed.mayWrap ? Shape::varying() : passed);
      if (std::exchange(shape, common) != common) changed.insert(scalar);
    }
  }
}

void GangCalls::declare(GangFunction& callee, abi::HostIsa isa) const {
  Function& scalar = *callee.scalar;
  LaneBuilder builder(scalar, gang_.lanes);
  std::string name = formatted("{}.{}", scalar.getName().str(), isa == abi::HostIsa::Avx2 ? "avx2" : "avx512");
  SmallVector<Type*> parameters;
  for (const auto& [shape, type] : zip_equal(callee.shapes, scalar.getFunctionType()->params())) {
    parameters.push_back(shape.isAffine() ? type : builder.widen(type));
    name += shape.isAffine() ? formatted(".{}", shape.stride) : ".v";
  }
  parameters.push_back(builder.getIntNTy(gang_.lanes));
  callee.function = scalar.getParent()->getFunction(name);
  if (callee.function != nullptr) return;

  Type* result = scalar.getReturnType();
  callee.function =
      Function::Create(FunctionType::get(result->isVoidTy() ? result : builder.widen(result), parameters, false),
                       GlobalValue::InternalLinkage, name, scalar.getParent());
  callee.function->addFnAttr(Attribute::NoUnwind);
  setCalleeKind(*callee.function, CalleeKind::Gang);
  compileFor(*callee.function, isa);
}

bool GangCalls::translate(GangBuilder& builder, Instruction& instruction) const {
  if (isFailure(instruction)) {
    Value* condition = instruction.getOperand(0);
    if (builder.shapeOf(condition).isUniform()) {
      copyForFirstLane(builder, instruction);
    } else {
      Value* some = builder.anyLane(builder.CreateLogicalAnd(builder.mask(), builder.wide(condition)));
      builder.CreateCall(cast<CallInst>(instruction).getCalledFunction(), {some, instruction.getOperand(1)});
    }
    return true;
  }
  const auto found = functions_.find(calleeOf(instruction));
  if (found == functions_.end()) return false;
  auto& call = cast<CallInst>(instruction);
  SmallVector<Value*> arguments;
  for (const auto& [shape, argument] : zip_equal(found->second.shapes, call.args()))
    arguments.push_back(builder.get(argument, shape.isAffine() ? Form::First : Form::Wide));
  arguments.push_back(builder.maskBits(builder.mask()));
  builder.define(&call, Form::Wide, builder.CreateCall(found->second.function, arguments));
  return true;
}

void callByLaneIfFew(GangBuilder& builder, const GangFunction& callee) {
  const unsigned most = mostLanesInTurn(builder, *callee.scalar);
  if (most == 0) return;
  BasicBlock* few = builder.createBlock("few");
  BasicBlock* many = builder.createBlock("many");
  Value* count = builder.CreateUnaryIntrinsic(Intrinsic::ctpop, builder.maskBits(builder.mask()));
  builder.CreateCondBr(builder.CreateICmpULE(count, ConstantInt::get(count->getType(), most)), few, many);

  builder.SetInsertPoint(few);
  CallInst* call = CallInst::Create(callee.scalar, SmallVector<Value*>(make_pointer_range(callee.source->args())));
  builder.CreateRet(copyForEachLane(builder, *call));
  call->deleteValue();
  builder.SetInsertPoint(many);
}

}  // namespace vernier::compiler
