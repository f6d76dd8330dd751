#include "compiler/analysis/values/shapes.h"

#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/analysis/values/any_lane.h"
#include "compiler/lower/primitives.h"

namespace vernier::compiler {
namespace {

using namespace PatternMatch;
using abi::GangLayout;

/// Small enough that a gang's values wrap around 32 bits at most once.
constexpr int64_t kLargestStride = int64_t{1} << 24;
constexpr unsigned kDeepestSearch = 8;
constexpr const char* kInterleaved = "vernier.interleaved";
constexpr const char* kVarying = "vernier.varying";

Shape withStride(int64_t stride, bool mayWrap) {
  // Strides that cancel out would leave no way to check for a wrap.
  if (std::abs(stride) > kLargestStride || (mayWrap && stride == 0)) return Shape::varying();
  return Shape::affine(stride, mayWrap);
}

Shape sum(const Shape& left, const Shape& right) {
  if (!left.isAffine() || !right.isAffine()) return Shape::varying();
  return withStride(left.stride + right.stride, left.mayWrap || right.mayWrap);
}

Shape scaled(const Shape& shape, int64_t factor) {
  if (shape.isUniform()) return shape;
  if (!shape.isAffine() || factor < -kLargestStride || factor > kLargestStride) return Shape::varying();
  return withStride(shape.stride * factor, shape.mayWrap);
}

bool canHaveStride(const Type& type) { return type.isIntegerTy(32) || type.isIntegerTy(64); }

}  // namespace

Shape Shape::either(const Shape& other) const {
  if (kind == Kind::Unvisited) return other;
  if (other.kind == Kind::Unvisited) return *this;
  if (isAffine() && other.isAffine() && stride == other.stride) return affine(stride, mayWrap || other.mayWrap);
  return varying();
}

bool extendsSign(const CastInst& extension) { return isa<SExtInst>(extension) || extension.hasNonNeg(); }

void markInterleaved(AllocaInst& variable, uint64_t elementBytes) {
  Constant* bytes = ConstantInt::get(Type::getInt64Ty(variable.getContext()), elementBytes);
  variable.setMetadata(kInterleaved, MDNode::get(variable.getContext(), ConstantAsMetadata::get(bytes)));
}

Instruction* insertVaryingCopy(Value& value, Instruction& before) {
  auto* copy = new FreezeInst(&value, "", before.getIterator());
  copy->setMetadata(kVarying, MDNode::get(value.getContext(), {}));
  return copy;
}

uint64_t laneStride(const AllocaInst& variable) {
  if (const MDNode* mark = variable.getMetadata(kInterleaved))
    return mdconst::extract<ConstantInt>(mark->getOperand(0))->getZExtValue();
  const uint64_t bytes = variable.getAllocationSize(variable.getDataLayout()).value_or(TypeSize::getFixed(0));
  return alignTo(std::max<uint64_t>(bytes, 1), variable.getAlign());
}

Shape Shapes::of(const Value* value) const {
  if (isa<Argument>(value)) return shapes_.lookup_or(value, Shape::uniform());
  return isa<Instruction>(value) ? shapes_.lookup(value) : Shape::uniform();
}

bool Shapes::update(const Instruction& instruction, bool lanesMerge) {
  const Shape old = of(&instruction);
  const Shape now = old.either(lanesMerge && isa<PHINode>(instruction) ? Shape::varying() : compute(instruction));
  shapes_[&instruction] = now;
  return now != old;
}

Shape Shapes::compute(const Instruction& instruction) const {
  if (const auto* phi = dyn_cast<PHINode>(&instruction)) {
    Shape shape;
    for (const Value* incoming : phi->incoming_values())
      shape = shape.either(isa<UndefValue>(incoming) ? Shape() : of(incoming));
    return shape.kind == Shape::Kind::Unvisited ? Shape::uniform() : shape;
  }
  if (const auto* variable = dyn_cast<AllocaInst>(&instruction))
    return Shape::affine(static_cast<int64_t>(laneStride(*variable)));
  if (const auto* call = dyn_cast<CallBase>(&instruction)) return ofCall(*call);
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction)) return Shape::varying();
  if (isa<FreezeInst>(instruction) && instruction.hasMetadata(kVarying)) return Shape::varying();
  if (all_of(instruction.operands(), [&](const Value* operand) { return of(operand).isUniform(); }))
    return Shape::uniform();

  if (const auto* operation = dyn_cast<BinaryOperator>(&instruction)) return ofBinary(*operation);
  if (const auto* conversion = dyn_cast<CastInst>(&instruction)) return ofCast(*conversion);
  if (const auto* compare = dyn_cast<ICmpInst>(&instruction)) return ofCompare(*compare);
  if (const auto* address = dyn_cast<GetElementPtrInst>(&instruction)) return ofAddress(*address);
  if (isa<FreezeInst>(instruction)) return of(instruction.getOperand(0));
  if (const auto* select = dyn_cast<SelectInst>(&instruction);
      select != nullptr && of(select->getCondition()).isUniform()) {
    return of(select->getTrueValue()).either(of(select->getFalseValue()));
  }
  return Shape::varying();
}

Shape Shapes::ofBinary(const BinaryOperator& operation) const {
  if (!canHaveStride(*operation.getType())) return Shape::varying();
  const Value* first = operation.getOperand(0);
  const Shape left = of(first);
  const Shape right = of(operation.getOperand(1));
  if (match(&operation, m_AddLike(m_Value(), m_Value()))) return sum(left, right);
  if (operation.getOpcode() == Instruction::Sub) return sum(left, scaled(right, -1));
  if (match(&operation, m_Not(m_Value()))) return scaled(left, -1);

  const APInt* constant = nullptr;
  if (!match(operation.getOperand(1), m_APInt(constant))) return Shape::varying();
  if (operation.getOpcode() == Instruction::Mul) return scaled(left, constant->getSExtValue());
  if (operation.getOpcode() == Instruction::Shl && constant->ult(32))
    return scaled(left, int64_t{1} << constant->getZExtValue());

  // Splitting a thread's index into its warp and its lane.
  if (!countsLanes(first)) return Shape::varying();
  const unsigned laneBits = Log2_32(gang_.lanes);
  const bool clearsLanes = constant->countr_zero() >= laneBits;
  switch (operation.getOpcode()) {
    case Instruction::LShr:
    case Instruction::AShr: return constant->uge(laneBits) ? Shape::uniform() : Shape::varying();
    case Instruction::UDiv: return clearsLanes ? Shape::uniform() : Shape::varying();
    case Instruction::URem: return clearsLanes ? left : Shape::varying();
    case Instruction::And:
      if (clearsLanes) return Shape::uniform();
      return constant->countr_one() >= laneBits ? left : Shape::varying();
    default: return Shape::varying();
  }
}

Shape Shapes::ofCast(const CastInst& conversion) const {
  const Value* source = conversion.getOperand(0);
  const Shape shape = of(source);
  if (!shape.isAffine()) return Shape::varying();
  switch (conversion.getOpcode()) {
    case Instruction::AddrSpaceCast: return shape;
    case Instruction::PtrToInt:
    case Instruction::IntToPtr: return conversion.isNoopCast(conversion.getDataLayout()) ? shape : Shape::varying();
    case Instruction::Trunc:
      return conversion.getType()->isIntegerTy(32) ? Shape::affine(shape.stride) : Shape::varying();
    case Instruction::SExt:
    case Instruction::ZExt:
      return conversion.getType()->isIntegerTy(64)
                 ? Shape::affine(shape.stride, !extendsExactly(source, extendsSign(conversion)))
                 : Shape::varying();
    default: return Shape::varying();
  }
}

Shape Shapes::ofCompare(const ICmpInst& compare) const {
  const Value* bound = compare.getOperand(1);
  if (compare.isEquality() || !countsLanes(compare.getOperand(0)) || !of(bound).isUniform()) return Shape::varying();
  // The comparison is uniform if it cuts between two gangs: below a multiple of the gang, or above one less than that.
  const unsigned laneBits = Log2_32(gang_.lanes);
  if (ICmpInst::isLT(compare.getPredicate()) || ICmpInst::isGE(compare.getPredicate())) {
    return zeroBits(bound) >= laneBits ? Shape::uniform() : Shape::varying();
  }
  const APInt* constant = nullptr;
  return match(bound, m_APInt(constant)) && constant->countr_one() >= laneBits ? Shape::uniform() : Shape::varying();
}

Shape Shapes::ofAddress(const GetElementPtrInst& address) const {
  const DataLayout& layout = address.getDataLayout();
  Shape shape = of(address.getPointerOperand());
  for (auto step = gep_type_begin(address); step != gep_type_end(address); ++step) {
    const Value* index = step.getOperand();
    if (of(index).isUniform()) continue;
    if (!index->getType()->isIntegerTy(layout.getIndexTypeSizeInBits(address.getType()))) return Shape::varying();
    shape =
        sum(shape, scaled(of(index), static_cast<int64_t>(step.getSequentialElementStride(layout).getFixedValue())));
  }
  return shape;
}

Shape Shapes::ofCall(const CallBase& call) const {
  const auto uniformIf = [](bool condition) { return condition ? Shape::uniform() : Shape::varying(); };
  const auto isUniform = [&](const Value* argument) { return of(argument).isUniform(); };
  const bool isOneWarp = gang_.lanes <= abi::kWarpSize;
  if (isAnyLane(call)) return Shape::uniform();
  const PrimitiveTraits& traits = traitsOf(call);
  if (traits.copiedArgument && isUniform(call.getArgOperand(*traits.copiedArgument))) return Shape::uniform();
  switch (traits.variation) {
    case Variation::ThreadIndex:
      if (gang_.layout == GangLayout::Linear) return Shape::varying();
      return Shape::affine(dimensionOf(call) == 0 ? 1 : 0);
    case Variation::LaneIndex: return isOneWarp ? Shape::affine(1) : Shape::varying();
    case Variation::SameInWarp:
      return uniformIf(isOneWarp &&
                       (!traits.choosingArgument || isUniform(call.getArgOperand(*traits.choosingArgument))));
    case Variation::SameInGang: return Shape::uniform();
    case Variation::Ordinary: break;
  }
  return uniformIf(call.doesNotAccessMemory() && call.getCalledFunction() != nullptr &&
                   (call.getCalledFunction()->isDeclaration() || call.isNoInline()) && all_of(call.args(), isUniform));
}

bool Shapes::countsLanes(const Value* value) const {
  return of(value) == Shape::affine(1) && value->getType()->isIntegerTy() && zeroBits(value) >= Log2_32(gang_.lanes);
}

bool Shapes::cannotWrap(const Value* value) const { return of(value).isUniform() || countsLanes(value); }

bool Shapes::extendsExactly(const Value* value, bool isSigned, unsigned depth) const {
  if (cannotWrap(value)) return true;
  const auto* operation = dyn_cast<BinaryOperator>(value);
  if (operation == nullptr || depth > kDeepestSearch) return false;
  const auto* checked = dyn_cast<OverflowingBinaryOperator>(operation);
  const bool isExact = checked != nullptr ? (isSigned ? checked->hasNoSignedWrap() : checked->hasNoUnsignedWrap())
                                          : match(operation, m_DisjointOr(m_Value(), m_Value()));
  return isExact &&
         all_of(operation->operands(), [&](const Value* part) { return extendsExactly(part, isSigned, depth + 1); });
}

unsigned Shapes::zeroBits(const Value* value, unsigned depth, const PHINode* cycle) const {
  constexpr unsigned kAllBits = 64;
  if (value == cycle) return kAllBits;
  if (const auto* constant = dyn_cast<ConstantInt>(value)) return constant->getValue().countr_zero();
  const auto* instruction = dyn_cast<Instruction>(value);
  if (instruction == nullptr || depth > kDeepestSearch) return 0;

  const unsigned laneBits = Log2_32(gang_.lanes);
  if (isLaneIndex(*value)) return laneBits;
  if (isThreadIndex(*value))
    return dimensionOf(*cast<CallBase>(value)) == 0 && gang_.layout != GangLayout::Linear ? laneBits : 0;
  if (primitiveOf(*value) == Primitive::BlockSize)
    return dimensionOf(*cast<CallBase>(value)) == 0 && gang_.layout == GangLayout::WholeRows ? laneBits : 0;
  const auto operand = [&](unsigned index) { return zeroBits(instruction->getOperand(index), depth + 1, cycle); };
  const APInt* amount = nullptr;
  switch (instruction->getOpcode()) {
    case Instruction::PHI: {
      const auto* phi = cast<PHINode>(instruction);
      if (phi->getNumIncomingValues() > 2) return 0;
      unsigned bits = kAllBits;
      for (const Value* incoming : phi->incoming_values()) bits = std::min(bits, zeroBits(incoming, depth + 1, phi));
      return bits;
    }
    case Instruction::Add:
    case Instruction::Sub:
    case Instruction::Or: return std::min(operand(0), operand(1));
    case Instruction::Mul: return operand(0) + operand(1);
    case Instruction::And: return std::max(operand(0), operand(1));
    case Instruction::Shl:
      return operand(0) + (match(instruction->getOperand(1), m_APInt(amount)) ? amount->getLimitedValue(64) : 0);
    case Instruction::SExt:
    case Instruction::ZExt:
    case Instruction::Trunc: return operand(0);
    default: return 0;
  }
}

}  // namespace vernier::compiler
