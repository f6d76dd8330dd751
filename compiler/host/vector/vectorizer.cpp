#include "compiler/host/vector/vectorizer.h"

#include <llvm/Transforms/Utils/Local.h>

#include "compiler/analysis/flow/markers.h"
#include "compiler/host/kernel/context_access.h"
#include "compiler/host/vector/common_case.h"
#include "compiler/host/vector/gang_calls.h"
#include "compiler/host/vector/gang_stops.h"
#include "compiler/host/widening/widener.h"
#include "compiler/support/passes.h"
#include "compiler/support/resume_points.h"

namespace vernier::compiler {
namespace {

/// The lanes that hold a thread at all.
Value* initialMask(GangBuilder& builder) {
  const abi::GangLayout layout = builder.variant().gang.layout;
  if (layout == abi::GangLayout::WholeRows) return Constant::getAllOnesValue(builder.maskType());
  const auto blockSize = [&](unsigned dimension) {
    return readBlockSize(builder, builder.function().getArg(kContext), dimension);
  };
  Value* threads = readRowThreads(builder, builder.function().getArg(kContext), builder.variant());
  if (layout == abi::GangLayout::Linear)
    threads = builder.CreateMul(threads, builder.CreateMul(blockSize(1), blockSize(2)));
  Value* remaining = builder.CreateSub(threads, builder.function().getArg(kGangX));
  return builder.CreateICmpSLT(builder.steps(builder.getInt32Ty(), 1), builder.broadcast(remaining));
}

/// Follows the order that Divergence has worked out. Masks and phis are written as variables, and LLVM then puts the
/// result back into SSA form.
class Vectorizer {
 public:
  Vectorizer(Function& thread, const Divergence& divergence, VectorVariant& variant, const GangCalls& calls)
      : thread_(thread),
        divergence_(divergence),
        calls_(calls),
        builder_(divergence, variant),
        widener_(builder_, thread) {}

  void translateThread() {
    begin();
    translateBlocks(initialMask(builder_));
    stops_.finish();
  }

  void translateCallee(const GangFunction& callee) {
    begin();
    Function& function = builder_.function();
    builder_.setMask(builder_.CreateBitCast(function.getArg(function.arg_size() - 1), builder_.maskType()));
    if (!function.getReturnType()->isVoidTy()) result_ = builder_.createTemporary(function.getReturnType());
    callByLaneIfFew(builder_, callee);
    translateBlocks(builder_.mask());
  }

 private:
  using Step = Divergence::Step;

  struct Place {
    /// Tests for waiting lanes, and goes on to the body or past it. The body itself if there are always some.
    BasicBlock* guard = nullptr;
    BasicBlock* body = nullptr;
    /// The mask of the lanes that wait to run the block.
    AllocaInst* waiting = nullptr;
    /// Set for a block that takes its whole mask from an earlier one: whether that one has run.
    AllocaInst* announced = nullptr;
    /// The blocks that take their mask from this one.
    SmallVector<unsigned> followers;
  };

  Constant* noLanes() const { return Constant::getNullValue(builder_.maskType()); }

  void begin() {
    builder_.SetInsertPoint(builder_.createBlock("entry"));
    for (auto [scalar, same] : zip_first(thread_.args(), builder_.function().args()))
      builder_.define(&scalar, builder_.storedForms(&scalar).front(), &same);
  }

  void translateBlocks(Value* mask) {
    for (const Step& step : divergence_.steps()) createPlace(step);
    builder_.CreateStore(mask, places_.front().waiting);
    builder_.CreateBr(places_.front().body);
    for (auto [step, place] : zip(divergence_.steps(), places_)) translateBlock(step, place);
  }

  void createPlace(const Step& step) {
    Place place;
    place.body = builder_.createBlock(step.block->getName());
    place.guard = step.mayBeEmpty ? builder_.createBlock("guard") : place.body;
    place.waiting = builder_.createTemporary(builder_.maskType());
    builder_.CreateStore(noLanes(), place.waiting);
    // Reusing the earlier mask, and not the union of its parts, lets the optimiser see that the two are equal.
    if (const BasicBlock* leader = step.mayBeEmpty ? divergence_.sameLanesAs(*step.block) : nullptr) {
      places_[divergence_.placeOf(leader)].followers.push_back(places_.size());
      place.announced = builder_.createTemporary(builder_.getInt1Ty());
      builder_.CreateStore(builder_.getFalse(), place.announced);
    }
    for (const PHINode& phi : step.block->phis()) {
      for (const Form form : builder_.storedForms(&phi)) {
        phiVariables_[&phi].emplace_back(form, builder_.createTemporary(builder_.typeOf(&phi, form)));
      }
    }
    places_.push_back(std::move(place));
  }

  void translateBlock(const Step& step, const Place& place) {
    if (step.mayBeEmpty) {
      BasicBlock* skip = builder_.createBlock("skip");
      builder_.SetInsertPoint(place.guard);
      builder_.CreateCondBr(
          place.announced != nullptr ? builder_.read(place.announced) : builder_.anyLane(builder_.read(place.waiting)),
          place.body, skip);
      builder_.SetInsertPoint(skip);
      clear(place);
      continueWith(step.deferred);
    }

    builder_.SetInsertPoint(place.body);
    Value* mask =
        hasAllLanes(*step.block) ? Constant::getAllOnesValue(builder_.maskType()) : builder_.read(place.waiting);
    builder_.setMask(mask);
    stops_.enter(*step.block);
    clear(place);
    for (const unsigned follower : place.followers) {
      builder_.CreateStore(mask, places_[follower].waiting);
      builder_.CreateStore(builder_.getTrue(), places_[follower].announced);
    }
    for (Instruction& instruction : *step.block) {
      if (isa<PHINode>(instruction)) {
        for (const auto& [form, variable] : phiVariables_[&instruction])
          builder_.define(&instruction, form, builder_.read(variable));
      } else if (instruction.isTerminator()) {
        translateBranch(step, instruction, builder_.mask());
      } else if (rankOf(instruction) != 0) {
        stops_.translate(cast<CallInst>(instruction), [&] { continueWith(step.deferred); });
      } else if (!calls_.translate(builder_, instruction)) {
        widener_.translate(instruction);
      }
    }
  }

  /// Also done where it changes nothing, so that the optimiser knows the value on every path.
  void clear(const Place& place) {
    builder_.CreateStore(noLanes(), place.waiting);
    if (place.announced != nullptr) builder_.CreateStore(builder_.getFalse(), place.announced);
  }

  void translateBranch(const Step& step, Instruction& terminator, Value* mask) {
    auto* branch = dyn_cast<BranchInst>(&terminator);
    if (branch == nullptr) {
      if (result_ != nullptr && isa<ReturnInst>(terminator))
        builder_.CreateStore(builder_.blend(mask, builder_.wide(terminator.getOperand(0)), builder_.read(result_)),
                             result_);
      continueWith(step.deferred);
    } else if (branch->isUnconditional()) {
      takeEdge(step, *branch->getSuccessor(0), mask);
    } else if (divergence_.diverges(*branch)) {
      Value* condition = builder_.CreateFreeze(builder_.get(branch->getCondition(), Form::Wide));
      Divergence::Places waiting = step.deferred;
      for (const unsigned side : {0, 1}) {
        BasicBlock& successor = *branch->getSuccessor(side);
        const unsigned next = divergence_.placeOf(&successor);
        sendLanes(step, successor, builder_.CreateAnd(mask, side == 0 ? condition : builder_.CreateNot(condition)),
                  !waiting.insert(next).second);
      }
      continueWith(waiting);
    } else {
      const std::array edges{builder_.createBlock("true"), builder_.createBlock("false")};
      builder_.CreateCondBr(builder_.get(branch->getCondition(), Form::First), edges[0], edges[1]);
      for (const unsigned side : {0, 1}) {
        builder_.SetInsertPoint(edges[side]);
        takeEdge(step, *branch->getSuccessor(side), mask);
      }
    }
  }

  /// All active lanes go the same way.
  void takeEdge(const Step& step, BasicBlock& successor, Value* mask) {
    const unsigned next = divergence_.placeOf(&successor);
    sendLanes(step, successor, mask, step.deferred.contains(next));
    if (step.deferred.empty() || next <= *step.deferred.begin()) {
      builder_.CreateBr(places_[next].body);
    } else {
      continueWith(step.deferred);
    }
  }

  void sendLanes(const Step& from, BasicBlock& successor, Value* lanes, bool othersMayWait) {
    const Place& place = places_[divergence_.placeOf(&successor)];
    if (place.announced == nullptr) {
      builder_.CreateStore(othersMayWait ? builder_.CreateOr(builder_.read(place.waiting), lanes) : lanes,
                           place.waiting);
    }
    for (PHINode& phi : successor.phis()) {
      for (const auto& [form, variable] : phiVariables_[&phi]) {
        Value* value = builder_.get(phi.getIncomingValueForBlock(from.block), form);
        builder_.CreateStore(
            othersMayWait && form == Form::Wide ? builder_.blend(lanes, value, builder_.read(variable)) : value,
            variable);
      }
    }
  }

  void continueWith(const Divergence::Places& waiting) {
    if (waiting.empty()) {
      builder_.CreateRet(result_ != nullptr ? builder_.read(result_) : nullptr);
    } else {
      builder_.CreateBr(places_[*waiting.begin()].guard);
    }
  }

  Function& thread_;
  const Divergence& divergence_;
  const GangCalls& calls_;
  GangBuilder builder_;
  Widener widener_;
  GangStops stops_{builder_, widener_};
  /// What the lanes that have left a callee returned.
  AllocaInst* result_ = nullptr;
  std::vector<Place> places_;
  DenseMap<const Value*, SmallVector<std::pair<Form, AllocaInst*>, 3>> phiVariables_;
};

void restoreSsaForm(Function& gang) {
  // A block may now be reached on a path that skips the block that dominated it.
  keepValuesInVariables(gang);
  removeUnreachableBlocks(gang);
  // Whatever is still in use at a barrier will have to be saved, so clear out the rest first.
  runPasses(gang, "mem2reg,sccp,instsimplify,early-cse,adce,simplifycfg");
}

void vectorizeCallee(const GangFunction& callee, const GangCalls& calls, abi::HostIsa isa) {
  const Divergence divergence(*callee.source, calls.gang(), callee.shapes);
  VectorVariant variant{calls.gang(), isa, abi::JoinedAxis::None, callee.function, {}};
  Vectorizer(*callee.source, divergence, variant, calls).translateCallee(callee);
  restoreSsaForm(*callee.function);
}

}  // namespace

Function* createGangFunction(Function& thread) {
  LLVMContext& context = thread.getContext();
  Type* pointer = PointerType::get(context, kGenericSpace);
  Type* word = Type::getInt32Ty(context);
  auto* type = FunctionType::get(Type::getVoidTy(context), {pointer, pointer, pointer, word, word, word}, false);
  Function* function =
      Function::Create(type, GlobalValue::InternalLinkage, thread.getName() + ".gang", thread.getParent());
  function->addParamAttrs(kParameters, AttrBuilder(context, thread.getAttributes().getParamAttrs(kParameters)));
  return function;
}

VectorVariant vectorize(Function& thread, const Divergence& divergence, abi::HostIsa isa, abi::JoinedAxis joined) {
  const GangCalls calls(divergence, isa);
  for (const GangFunction& callee : calls.functions()) {
    if (callee.function->empty()) vectorizeCallee(callee, calls, isa);
  }
  VectorVariant variant{divergence.gang(), isa, joined, createGangFunction(thread), {}};
  Vectorizer(thread, divergence, variant, calls).translateThread();
  restoreSsaForm(*variant.function);
  return variant;
}

}  // namespace vernier::compiler
