// How a value differs between the active lanes of a gang: the threads that run one instruction together.
#pragma once

#include <cstdint>

#include "common/abi/host_abi.h"
#include "compiler/support/ir.h"

namespace vernier::compiler {

struct Gang {
  unsigned lanes;
  abi::GangLayout layout;
};

struct Shape {
  enum class Kind : uint8_t { Unvisited, Affine, Varying };

  /// Lane i holds the value of lane 0 plus i times the stride.
  static Shape affine(int64_t stride, bool mayWrap = false) { return {Kind::Affine, mayWrap && stride != 0, stride}; }
  static Shape uniform() { return affine(0); }
  static Shape varying() { return {Kind::Varying, false, 0}; }

  bool isAffine() const { return kind == Kind::Affine; }
  bool isUniform() const { return isAffine() && stride == 0; }
  /// The shape of a value that is one or the other, for all lanes alike.
  Shape either(const Shape& other) const;
  bool operator==(const Shape&) const = default;

  Kind kind = Kind::Unvisited;
  /// The value was extended from 32 bits, where it may have wrapped around between two lanes. Code must check
  /// that it has not before it relies on the stride.
  bool mayWrap = false;
  int64_t stride = 0;
};

/// The shapes of a kernel's values. Constants are uniform, and so are arguments that were given no shape.
class Shapes {
 public:
  explicit Shapes(Gang gang) : gang_(gang) {}

  Shape of(const Value* value) const;
  void setShape(const Value& value, Shape shape) { shapes_[&value] = shape; }

  /// Whether an affine value of 32 bits certainly does not wrap between lanes, read as signed or as unsigned.
  bool cannotWrap(const Value* value) const;

  /// Recomputes an instruction's shape from its operands, and says whether it changed. A shape only ever gets less
  /// precise. `lanesMerge` says that a phi's lanes can arrive at different times.
  bool update(const Instruction& instruction, bool lanesMerge);

 private:
  Shape compute(const Instruction& instruction) const;
  Shape ofBinary(const BinaryOperator& operation) const;
  Shape ofCast(const CastInst& conversion) const;
  Shape ofCompare(const ICmpInst& compare) const;
  Shape ofAddress(const GetElementPtrInst& address) const;
  Shape ofCall(const CallBase& call) const;
  /// Whether the lanes hold k * lanes, k * lanes + 1 and so on.
  bool countsLanes(const Value* value) const;
  /// Whether the value can be computed in 64 bits from parts that cannot wrap, with the same result in active lanes.
  bool extendsExactly(const Value* value, bool isSigned, unsigned depth = 0) const;
  /// How many low bits of the first lane's value are known to be zero. `cycle` is a phi that is being worked out.
  unsigned zeroBits(const Value* value, unsigned depth = 0, const PHINode* cycle = nullptr) const;

  Gang gang_;
  DenseMap<const Value*, Shape> shapes_;
};

/// An extension whose operand is known not to be negative counts as signed, which x86 is better at.
bool extendsSign(const CastInst& extension);

/// Says that the lanes' copies of a local array take turns, element by element.
void markInterleaved(AllocaInst& variable, uint64_t elementBytes);

/// The same value, but one that a gang keeps for each lane whatever its shape is.
Instruction* insertVaryingCopy(Value& value, Instruction& before);

/// The distance between two lanes' copies of a local variable.
uint64_t laneStride(const AllocaInst& variable);

}  // namespace vernier::compiler
