// Translates the instructions of one thread into those of a gang. Control flow is the vectorizer's business.
#pragma once

#include "compiler/analysis/divergence.h"
#include "compiler/host/kernel_code.h"
#include "compiler/host/lanes.h"

namespace vernier::compiler {

/// The ways in which a gang can hold a value of the scalar kernel.
enum class Form : uint8_t {
  /// The value of lane 0, whether or not that lane is active. Only for affine values.
  First,
  /// The same for the last lane.
  Last,
  /// One element for each lane.
  Wide,
};

class Widener {
 public:
  Widener(const Divergence& divergence, LaneBuilder& builder, VectorVariant& variant)
      : divergence_(divergence), builder_(builder), variant_(variant) {}

  /// The forms that are computed where a value is defined. Any other is derived from them where it is used.
  SmallVector<Form, 3> storedForms(const Value* value) const;
  void define(const Value* value, Form form, Value* translated) {
    forms_[value][static_cast<size_t>(form)] = translated;
  }
  Value* get(Value* value, Form form);

  /// The lanes that hold a thread at all.
  Value* initialMask();

  /// `mask` has at least one active lane. Not for phis or terminators.
  void translate(Instruction& instruction, Value* mask);

 private:
  Shape shapeOf(const Value* value) const { return divergence_.shapeOf(value); }
  Value* first(Value* value) { return get(value, Form::First); }
  Value* wide(Value* value) { return get(value, Form::Wide); }
  Value* offsetBy(Value* base, Value* distance);
  /// The value in one lane, of an affine value that is `base` in lane 0.
  Value* atLane(Value* base, int64_t stride, int64_t lane);
  Type* distanceType(Type* type) const;

  Value* copyForOneLane(Instruction& instruction, Form form);
  Value* copyForEachLane(Instruction& instruction);
  Value* widen(Instruction& instruction);
  Value* widenDivision(BinaryOperator& division);
  void translateVariable(AllocaInst& variable);

  // In widen_memory.cpp.
  Value* widenLoad(LoadInst& load);
  void widenStore(StoreInst& store);
  Value* strideHolds(Value* address);
  Value* loadByStride(LoadInst& load);
  Value* harmlessWhereInactive(Value* address);

  // In widen_calls.cpp.
  void translateCall(CallInst& call);
  Value* threadIndex(unsigned dimension);
  Value* shuffle(CallInst& call);
  Value* widenIntrinsic(CallInst& call);
  Value* widenConversion(CallInst& call);
  Value* blockSize(unsigned dimension);

  const Divergence& divergence_;
  LaneBuilder& builder_;
  VectorVariant& variant_;
  Value* mask_ = nullptr;
  DenseMap<const Value*, std::array<Value*, 3>> forms_;
};

}  // namespace vernier::compiler
