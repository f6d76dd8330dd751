// The stops of the general path, in the code of a gang. Lanes pass a stop if no others have to be waited for. Otherwise
// they leave the gang there, and the scheduler has the code entered again for them.
#pragma once

#include <llvm/ADT/MapVector.h>

#include "compiler/host/widening/widener.h"

namespace vernier::compiler {

/// Returns the address of a stop's abi::GangStop. Its arguments are the rank, the patience, the kind, and the variables
/// that are needed afterwards.
inline constexpr const char* kDescribeStop = "vernier.describe_stop";

/// Owns the stops that the vectorizer has met in one function. Where there are none, it changes nothing.
class GangStops {
 public:
  GangStops(GangBuilder& builder, Widener& widener) : builder_(builder), widener_(widener) {}

  /// The builder is at the start of the code for this block of the thread, and has its mask.
  void enter(const BasicBlock& block);

  /// Leaves the builder after a ranked stop, with the mask of the lanes that go on from it. `runOthers` is to end the
  /// builder's block with a jump to the lanes that are held back.
  void translate(CallInst& stop, function_ref<void()> runOthers);

  /// Makes the function start where its frame says, and puts what outlasts a stop into variables.
  void finish();

 private:
  struct Stop {
    CallInst* description;
    BasicBlock* resumed;
    SmallVector<Value*> arguments;
  };

  Value* field(size_t offset);
  Value* readWord(size_t offset) { return builder_.CreateLoad(builder_.getInt32Ty(), field(offset)); }
  Value* activeLanes();
  Value* mayPass(CallInst& stop);
  Value* hasAllMembers(Value* members);
  CallInst* leave(CallInst& stop, function_ref<void()> runOthers);
  Value* readResult(const CallInst& stop, Value* lanes);
  void findOrigins();
  void listVariables();

  GangBuilder& builder_;
  Widener& widener_;
  MapVector<const BasicBlock*, Stop> stops_;
  /// For each block of the gang, the block of the thread that it is part of.
  DenseMap<const BasicBlock*, const BasicBlock*> origins_;
  /// Those with which the code for a block of the thread begins.
  SmallVector<BasicBlock*> firstBlocks_;
  Value* firstMask_ = nullptr;
};

}  // namespace vernier::compiler
