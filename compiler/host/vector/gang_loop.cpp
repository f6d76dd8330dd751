#include "compiler/host/vector/gang_loop.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/host/kernel/context_access.h"
#include "compiler/host/kernel/retarget.h"
#include "compiler/host/vector/gang_runs.h"
#include "compiler/host/vector/phases.h"

namespace vernier::compiler {
namespace {

/// As many as a word has bits.
constexpr unsigned kMostSeparatePhases = 64;

/// In each round, every gang that has not ended runs one phase. Those at a barrier sit out the rounds in which another
/// has only paused. A gang's state is its next phase, or 0 once it has ended.
class GangLoopBuilder {
 public:
  GangLoopBuilder(const VectorVariant& variant, const Phases& phases, Function& block)
      : variant_(variant),
        phases_(phases),
        block_(block),
        builder_(BasicBlock::Create(block.getContext(), "entry", &block)) {}

  void build() {
    states_ = builder_.CreateAlloca(ArrayType::get(builder_.getInt32Ty(), abi::kMaxBlockThreads));
    gang_ = builder_.CreateAlloca(builder_.getInt64Ty());
    awaited_ = builder_.CreateAlloca(builder_.getInt64Ty());
    sizes_[0] = readRowThreads(builder_, block_.getArg(kContext), variant_);
    for (const unsigned dimension : {1, 2})
      sizes_[dimension] = readBlockSize(builder_, block_.getArg(kContext), dimension);
    const auto merge = [&](unsigned dimension) {
      sizes_[dimension] =
          builder_.CreateMul(sizes_[dimension], std::exchange(sizes_[dimension + 1], builder_.getInt32(1)));
    };
    if (!phases_.readsRow) merge(1);
    if (variant_.gang.layout == abi::GangLayout::Linear) merge(0);

    // A loop of its own lets a phase keep in registers what all gangs share, but repeats the code that phases share.
    const bool hasSmallPhases = phases_.count <= kMostSeparatePhases &&
                                phases_.reachedInstructions <= 2 * uint64_t{phases_.function->getInstructionCount()};
    if (phases_.count == 1) {
      runOnlyPhase();
    } else if (!hasSmallPhases) {
      runWithOneLoop();
    } else if (variant_.staysInStep || variant_.takesTurnsInStep) {
      runInStep();
    } else {
      runWithALoopForEachPhase();
    }
    builder_.CreateRetVoid();
    dropRunMarks(*phases_.function);
    for (CallInst* call : calls_) {
      InlineFunctionInfo unused;
      InlineFunction(*call, unused);
    }
    if (runs_) {
      for (Function* part : {runs_->testGang, runs_->testRun, runs_->common}) part->eraseFromParent();
    }
  }

 private:
  BasicBlock* createBlock(const char* name) { return BasicBlock::Create(block_.getContext(), name, &block_); }
  Value* read(AllocaInst* variable) { return builder_.CreateLoad(variable->getAllocatedType(), variable); }
  Value* stateAddress() { return builder_.CreateInBoundsGEP(builder_.getInt32Ty(), states_, read(gang_)); }
  Value* readState() { return builder_.CreateLoad(builder_.getInt32Ty(), stateAddress()); }

  void publishGangStart() {
    if (variant_.joined == abi::JoinedAxis::None) return;
    Value* offset = builder_.getInt64(offsetof(abi::BlockContext, gangStart));
    builder_.CreateStore(position_[0], builder_.CreateInBoundsPtrAdd(block_.getArg(kContext), offset), true);
  }

  void onlyIf(Value* condition, function_ref<void()> body) {
    BasicBlock* then = createBlock("then");
    BasicBlock* after = createBlock("after");
    builder_.CreateCondBr(condition, then, after);
    builder_.SetInsertPoint(then);
    body();
    builder_.CreateBr(after);
    builder_.SetInsertPoint(after);
  }

  /// Starts a loop whose counter begins at 0, and returns the counter's value.
  PHINode* beginLoop() {
    BasicBlock* before = builder_.GetInsertBlock();
    BasicBlock* header = createBlock("loop");
    builder_.CreateBr(header);
    builder_.SetInsertPoint(header);
    PHINode* counter = builder_.CreatePHI(builder_.getInt32Ty(), 2);
    counter->addIncoming(builder_.getInt32(0), before);
    return counter;
  }

  void endLoop(PHINode* counter, Value* next, Value* again) {
    counter->addIncoming(next, builder_.GetInsertBlock());
    BasicBlock* after = createBlock("loop.done");
    builder_.CreateCondBr(again, counter->getParent(), after);
    builder_.SetInsertPoint(after);
  }

  void forEachGang(function_ref<void()> body) {
    // A tile is mostly one or two gangs wide, and the gangs of a column tend to read the same part of it.
    const bool byColumn = phases_.count > 1 && phases_.readsRow;
    const std::array<unsigned, 3> innermostFirst{byColumn ? 1U : 0U, byColumn ? 0U : 1U, 2};
    builder_.CreateStore(builder_.getInt64(0), gang_);
    for (const unsigned dimension : reverse(innermostFirst)) position_[dimension] = beginLoop();
    body();
    builder_.CreateStore(builder_.CreateNUWAdd(read(gang_), builder_.getInt64(1)), gang_);
    for (const unsigned dimension : innermostFirst) {
      Value* next = builder_.CreateAdd(position_[dimension],
                                       builder_.getInt32(dimension == 0 ? variant_.gang.lanes : 1), "", true, true);
      endLoop(cast<PHINode>(position_[dimension]), next,
              isa<Constant>(sizes_[dimension]) ? builder_.getFalse() : builder_.CreateICmpULT(next, sizes_[dimension]));
    }
  }

  /// Calls `body` with `first`, `first + step` and so on, below `end`. It runs at least once, and only once if
  /// `end` is null.
  void countUp(Value* first, Value* end, Value* step, function_ref<void(PHINode*)> body) {
    PHINode* counter = beginLoop();
    counter->setIncomingValue(0, first);
    body(counter);
    Value* next = builder_.CreateAdd(counter, step, "", true, true);
    endLoop(counter, next, end == nullptr ? builder_.getFalse() : builder_.CreateICmpULT(next, end));
  }

  /// A few rows at a time, each of which goes on by a strip in its turn. `body` gets the strip's ends.
  void forEachStrip(unsigned rows, function_ref<void(Value*, Value*)> body) {
    Value* zero = builder_.getInt32(0);
    Value* one = builder_.getInt32(1);
    Value* height = builder_.getInt32(rows);
    Value* width = builder_.getInt32(kRunThreads);
    const auto endOf = [&](Value* start, Value* length, unsigned dimension) {
      return builder_.CreateBinaryIntrinsic(Intrinsic::umin, builder_.CreateNUWAdd(start, length), sizes_[dimension]);
    };
    const auto runRows = [&](Value* top, Value* left) {
      Value* right = endOf(left, width, 0);
      countUp(top, rows == 1 ? nullptr : endOf(top, height, 1), one, [&](PHINode* y) {
        position_[1] = y;
        body(left, right);
      });
    };
    countUp(zero, sizes_[2], one, [&](PHINode* z) {
      position_[2] = z;
      countUp(zero, sizes_[1], height,
              [&](PHINode* top) { countUp(zero, sizes_[0], width, [&](PHINode* left) { runRows(top, left); }); });
    });
  }

  void runGangsBetween(Value* left, Value* right, Function& code, Value* lastArgument) {
    countUp(left, right, builder_.getInt32(variant_.gang.lanes), [&](PHINode* x) {
      position_[0] = x;
      runAlone(code, lastArgument);
    });
  }

  /// Without barriers the gangs run one after another, and can share one frame.
  void runAlone(Function& code, Value* lastArgument) {
    publishGangStart();
    callGang(code, lastArgument, builder_.getInt64(0));
  }

  Value* hideFromOptimiser(Value* value) {
    auto* type = FunctionType::get(value->getType(), value->getType(), false);
    return builder_.CreateCall(InlineAsm::get(type, "", "=r,0", true), value);
  }

  /// The strip is a run. If it fails its tests as a whole, each gang is a run by itself or takes the other case.
  void runStripByCases(const RunFunctions& runs, Value* left, Value* right) {
    Value* zero = builder_.getInt32(0);
    const auto passes = [&](Function* test, Value* x) {
      position_[0] = x;
      return builder_.CreateIsNotNull(callGang(*test, zero, builder_.getInt64(0)));
    };
    const auto eitherOr = [&](Value* condition, function_ref<void()> then, function_ref<void()> otherwise) {
      const std::array arms{createBlock("common"), createBlock("other")};
      BasicBlock* done = createBlock("done");
      builder_.CreateCondBr(condition, arms[0], arms[1], MDBuilder(block_.getContext()).createBranchWeights(4, 1));
      for (const auto [arm, body] : zip(arms, std::array{then, otherwise})) {
        builder_.SetInsertPoint(arm);
        body();
        builder_.CreateBr(done);
      }
      builder_.SetInsertPoint(done);
    };
    const auto runUsual = [&] {
      // Or else the rare case would be prepared for before each strip.
      const std::array<Value*, 3> position = position_;
      for (Value*& index : position_) index = hideFromOptimiser(index);
      position_[0] = builder_.CreateAnd(position_[0], ~(variant_.gang.lanes - 1));
      runAlone(*phases_.function, zero);
      position_ = position;
    };
    // In short rows every strip is at an edge. In a loop of their own, its gangs still share the row's addresses.
    const auto runEachGang = [&] {
      countUp(left, right, builder_.getInt32(variant_.gang.lanes),
              [&](PHINode* x) { eitherOr(passes(runs.testGang, x), [&] { runAlone(*runs.common, x); }, runUsual); });
    };
    Value* end = builder_.CreateNUWAdd(left, builder_.getInt32(kRunThreads));
    eitherOr(passes(runs.testRun, left), [&] { runGangsBetween(left, end, *runs.common, left); }, runEachGang);
  }

  void runOnlyPhase() {
    const unsigned rows = phases_.readsRow ? variant_.rowsTogether : 1;
    Value* start = builder_.getInt32(0);
    runs_ = splitForRuns(*phases_.function);
    if (runs_) {
      const RunFunctions& runs = *runs_;
      forEachStrip(rows, [&](Value* left, Value* right) { runStripByCases(runs, left, right); });
    } else if (rows > 1) {
      forEachStrip(rows, [&](Value* left, Value* right) { runGangsBetween(left, right, *phases_.function, start); });
    } else {
      forEachGang([&] { runAlone(*phases_.function, start); });
    }
  }

  Value* callGang(Function& code, Value* lastArgument, Value* frameIndex) {
    Value* frame = builder_.CreateInBoundsPtrAdd(
        block_.getArg(kFrames), builder_.CreateMul(frameIndex, builder_.getInt64(variant_.frameBytes)));
    return calls_.emplace_back(builder_.CreateCall(&code, {block_.getArg(kContext), block_.getArg(kParameters), frame,
                                                           position_[0], position_[1], position_[2], lastArgument}));
  }

  /// Returns the next phase.
  Value* runPhase(Value* phase, Value* frameIndex) {
    publishGangStart();
    return callGang(*phases_.function, phase, frameIndex);
  }

  /// Runs a phase, and then lets the gangs take turns until all have left its loops. Returns the phase that follows.
  Value* runWithTurns(unsigned phase, ArrayRef<unsigned> turns) {
    const auto advance = [&](unsigned from) {
      Value* next = runPhase(builder_.getInt32(from), read(gang_));
      builder_.CreateStore(next, stateAddress());
      Value* highest = builder_.CreateBinaryIntrinsic(Intrinsic::umax, read(awaited_),
                                                      builder_.CreateZExt(next, builder_.getInt64Ty()));
      builder_.CreateStore(highest, awaited_);
    };
    const auto somePaused = [&] {
      return builder_.CreateICmpUGE(read(awaited_), builder_.getInt64(phases_.firstResumed));
    };
    builder_.CreateStore(builder_.getInt64(0), awaited_);
    forEachGang([&] { advance(phase); });
    onlyIf(somePaused(), [&] {
      PHINode* unused = beginLoop();
      builder_.CreateStore(builder_.getInt64(0), awaited_);
      for (const unsigned turn : turns)
        forEachGang(
            [&] { onlyIf(builder_.CreateICmpEQ(readState(), builder_.getInt32(turn)), [&] { advance(turn); }); });
      endLoop(unused, unused, somePaused());
    });
    return builder_.CreateLoad(builder_.getInt32Ty(), states_);
  }

  /// At a barrier no gang needs a state: each goes where the last one does.
  void runInStep() {
    const unsigned count = variant_.takesTurnsInStep ? phases_.firstResumed : phases_.count;
    SmallVector<BasicBlock*> starts;
    for (unsigned phase = 0; phase < count; ++phase) starts.push_back(createBlock("phase"));
    BasicBlock* end = createBlock("end");
    builder_.CreateBr(starts.front());
    for (unsigned phase = 0; phase < count; ++phase) {
      builder_.SetInsertPoint(starts[phase]);
      // A turn comes only after some rounds of a loop, so all that can follow it can also follow the phase itself.
      SmallVector<unsigned> turns(
          make_filter_range(phases_.successors[phase], [&](unsigned each) { return each >= count; }));
      Value* next = nullptr;
      if (turns.empty()) {
        forEachGang([&] { next = runPhase(builder_.getInt32(phase), read(gang_)); });
      } else {
        next = runWithTurns(phase, turns);
      }
      SwitchInst* dispatch = builder_.CreateSwitch(next, end);
      for (const unsigned successor : phases_.successors[phase]) {
        if (successor < count) dispatch->addCase(builder_.getInt32(successor), starts[successor]);
      }
    }
    builder_.SetInsertPoint(end);
  }

  /// `awaited_` has the highest phase that some gang is to run next.
  void runWithOneLoop() {
    PHINode* lowestDue = beginLoop();
    Value* isFirst = builder_.CreateIsNull(lowestDue);
    builder_.CreateStore(builder_.getInt64(0), awaited_);
    forEachGang([&] {
      builder_.CreateStore(builder_.CreateSelect(isFirst, builder_.getInt32(0), readState()), stateAddress());
      onlyIf(builder_.CreateICmpUGE(readState(), lowestDue),
             [&] { builder_.CreateStore(runPhase(readState(), read(gang_)), stateAddress()); });
      Value* next = builder_.CreateZExt(readState(), builder_.getInt64Ty());
      builder_.CreateStore(builder_.CreateBinaryIntrinsic(Intrinsic::umax, read(awaited_), next), awaited_);
    });
    Value* somePaused = builder_.CreateICmpUGE(read(awaited_), builder_.getInt64(phases_.firstResumed));
    endLoop(lowestDue, builder_.CreateSelect(somePaused, builder_.getInt32(phases_.firstResumed), builder_.getInt32(1)),
            builder_.CreateIsNotNull(read(awaited_)));
  }

  /// `awaited_` has a bit for each phase that some gang is to run next. A state's low bit tells one barrier from the
  /// next.
  void runWithALoopForEachPhase() {
    const auto stateOf = [&](Value* phase, Value* parity) {
      return builder_.CreateOr(builder_.CreateShl(phase, 1), parity);
    };
    const auto advance = [&](unsigned phase, Value* nextParity) {
      Value* next = runPhase(builder_.getInt32(phase), read(gang_));
      builder_.CreateStore(stateOf(next, nextParity), stateAddress());
      Value* bit = builder_.CreateShl(builder_.getInt64(1), builder_.CreateZExt(next, builder_.getInt64Ty()));
      builder_.CreateStore(builder_.CreateOr(read(awaited_), bit), awaited_);
    };
    builder_.CreateStore(builder_.getInt64(0), awaited_);
    forEachGang([&] { advance(0, builder_.getInt32(0)); });

    PHINode* parity = beginLoop();
    Value* awaited = read(awaited_);
    Value* paused = builder_.CreateAnd(
        awaited, maskTrailingOnes<uint64_t>(phases_.count) & maskTrailingZeros<uint64_t>(phases_.firstResumed));
    Value* somePaused = builder_.CreateIsNotNull(paused);
    Value* nextParity = builder_.CreateSelect(somePaused, parity, builder_.CreateXor(parity, 1));
    Value* due = builder_.CreateSelect(somePaused, paused, awaited);
    builder_.CreateStore(builder_.CreateXor(awaited, due), awaited_);
    for (unsigned phase = 1; phase < phases_.count; ++phase) {
      onlyIf(builder_.CreateIsNotNull(builder_.CreateAnd(due, uint64_t{1} << phase)), [&] {
        forEachGang([&] {
          onlyIf(builder_.CreateICmpEQ(readState(), stateOf(builder_.getInt32(phase), parity)),
                 [&] { advance(phase, nextParity); });
        });
      });
    }
    endLoop(parity, nextParity, builder_.CreateICmpUGT(read(awaited_), builder_.getInt64(1)));
  }

  const VectorVariant& variant_;
  const Phases& phases_;
  Function& block_;
  IRBuilder<> builder_;
  std::array<Value*, 3> sizes_{};
  std::array<Value*, 3> position_{};
  std::optional<RunFunctions> runs_;
  AllocaInst* states_ = nullptr;
  AllocaInst* gang_ = nullptr;
  AllocaInst* awaited_ = nullptr;
  SmallVector<CallInst*> calls_;
};

}  // namespace

void runForEachGang(VectorVariant& variant) {
  Function& gang = *variant.function;
  const Phases phases = splitIntoPhases(variant);
  // Only where gangs have frames does the device limit their number in joined blocks.
  if (phases.count > 1 && variant.joined != abi::JoinedAxis::None)
    variant.frameBytes = std::max<uint64_t>(variant.frameBytes, 1);
  auto* type = FunctionType::get(gang.getReturnType(), gang.getFunctionType()->params().take_front(kGangX), false);
  Function& block = *Function::Create(type, GlobalValue::InternalLinkage, "", gang.getParent());
  block.takeName(&gang);
  block.addParamAttrs(kParameters, AttrBuilder(gang.getContext(), gang.getAttributes().getParamAttrs(kParameters)));
  block.addParamAttr(kFrames, Attribute::NoAlias);
  block.addFnAttr(Attribute::NoUnwind);
  compileFor(block, variant.isa);

  GangLoopBuilder(variant, phases, block).build();
  phases.function->eraseFromParent();
  gang.eraseFromParent();
  variant.function = &block;
}

}  // namespace vernier::compiler
