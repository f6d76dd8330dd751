#include "compiler/host/vector/common_case.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/analysis/values/shapes.h"
#include "compiler/host/kernel/context_access.h"
#include "compiler/host/shaping/unit_strides.h"
#include "compiler/host/vector/gang_runs.h"
#include "compiler/lower/control_flow.h"
#include "compiler/lower/primitives.h"
#include "compiler/support/resume_points.h"

namespace vernier::compiler {
namespace {

using namespace PatternMatch;

/// Each is made by every gang, also by one that would not have come to it.
constexpr size_t kMostTests = 40;
/// With a shorter one, too many gangs would cross from one period to the next.
constexpr uint64_t kShortestPeriod = 64;
constexpr int32_t kFarthestNeighbour = 1 << 12;
constexpr const char* kAllLanes = "vernier.all_lanes";

/// A comparison of an index that moves from lane to lane with a bound that does not.
struct EdgeTest {
  enum class Kind : uint8_t {
    /// The instruction is the comparison itself, or a shift that spreads the index's sign.
    Comparison,
    /// It clamps or wraps an index, and gives `inside` where the comparison holds.
    Clamp,
    /// It divides the index by the bound. All lanes are to get the same quotient.
    Period,
    /// It is the index itself, the sum of threadIdx.x and a start. That is to be neither negative nor near 2^31.
    Start,
  };

  Instruction* instruction;
  CmpInst::Predicate predicate;
  Value* index;
  Value* bound;
  Kind kind = Kind::Comparison;
  Value* inside = nullptr;
};

bool isRemainder(const Instruction& division) {
  return is_contained({Instruction::SRem, Instruction::URem}, division.getOpcode());
}

/// What is divided, unless the divisor is -1. The pass `guard-divisions` has then made that 1, which is no period.
Value* dividendOf(const Instruction& division) {
  Value* dividend = nullptr;
  Value* negates = nullptr;
  const bool isGuarded =
      match(division.getOperand(0), m_Select(m_Value(negates), m_Neg(m_Value(dividend)), m_Deferred(dividend))) &&
      match(division.getOperand(1), m_Select(m_c_Or(m_Value(), m_Specific(negates)), m_One(), m_Value()));
  return isGuarded ? dividend : division.getOperand(0);
}

/// The values that follow from a thread's parameters and indices alone, and so can be computed at its start. Their
/// strides hold throughout a run, and not only within each of its gangs.
class EarlyValues {
 public:
  explicit EarlyValues(Function& thread) : shapes_({kRunThreads, abi::GangLayout::Rows}) {
    for (BasicBlock* block : ReversePostOrderTraversal(&thread)) {
      for (Instruction& instruction : *block) visit(instruction);
    }
  }

  const std::vector<EdgeTest>& tests() const { return tests_; }
  int64_t strideOf(const Value* value) const { return shapes_.of(value).stride; }
  /// Whether the index is a start and a small constant, and so cannot overflow.
  bool isNeighbour(const Value* index) const { return neighbours_.contains(index); }
  bool mayWrap(const Value* value) const { return extensions_.lookup(value) != 0; }

 private:
  bool isEarly(const Value* value) const { return isa<Constant, Argument>(value) || extensions_.contains(value); }

  bool moves(const Value* value) const { return isEarly(value) && strideOf(value) != 0; }
  bool isFixed(const Value* value) const { return isEarly(value) && strideOf(value) == 0; }

  void noteNeighbour(Instruction& index, Value* other, int64_t distance) {
    if (!neighbours_.contains(other)) return;
    const int64_t fromStart = neighbours_[other] + distance;
    if (std::abs(fromStart) < kFarthestNeighbour) neighbours_[&index] = fromStart;
  }

  /// Takes the instruction to move as `like` does, in the gangs that pass the test.
  bool assume(const EdgeTest& test, const Value* like) {
    tests_.push_back(test);
    if (test.kind == EdgeTest::Kind::Clamp) noteNeighbour(*test.instruction, test.inside, 0);
    shapes_.setShape(*test.instruction, shapes_.of(like));
    const unsigned extensions = extensions_.lookup(like);
    extensions_[test.instruction] = extensions;
    return true;
  }

  bool noteClamp(Instruction& instruction) {
    if (auto* bound = dyn_cast<MinMaxIntrinsic>(&instruction)) {
      const unsigned side = moves(bound->getLHS()) ? 0 : 1;
      Value* index = bound->getArgOperand(side);
      Value* limit = bound->getArgOperand(1 - side);
      return moves(index) && isFixed(limit) &&
             assume({bound, CmpInst::getNonStrictPredicate(bound->getPredicate()), index, limit, EdgeTest::Kind::Clamp,
                     index},
                    index);
    }
    if (!isa<SelectInst>(instruction)) return false;
    const auto test =
        find_if(tests_, [&](const EdgeTest& each) { return each.instruction == instruction.getOperand(0); });
    const unsigned side = moves(instruction.getOperand(1)) ? 1 : 2;
    Value* inside = instruction.getOperand(side);
    if (test == tests_.end() || !moves(inside) || !isFixed(instruction.getOperand(3 - side))) return false;
    const CmpInst::Predicate holds = side == 1 ? test->predicate : CmpInst::getInversePredicate(test->predicate);
    return holds != CmpInst::ICMP_EQ &&
           assume({&instruction, holds, test->index, test->bound, EdgeTest::Kind::Clamp, inside}, inside);
  }

  bool notePeriod(Instruction& instruction) {
    if (!instruction.isIntDivRem()) return false;
    Value* index = dividendOf(instruction);
    Value* period = instruction.getOperand(1);
    const auto* constant = dyn_cast<ConstantInt>(period);
    return moves(index) && strideOf(index) == 1 && isFixed(period) &&
           (constant == nullptr || constant->getValue().sge(kShortestPeriod)) &&
           assume({&instruction, CmpInst::ICMP_ULT, index, period, EdgeTest::Kind::Period},
                  isRemainder(instruction) ? index : period);
  }

  void visit(Instruction& instruction) {
    if (tests_.size() == kMostTests || noteClamp(instruction) || notePeriod(instruction)) return;
    if (!all_of(instruction.operand_values(), [&](const Value* operand) { return isEarly(operand); })) return;
    const bool isPure =
        isa<BinaryOperator, CastInst, ICmpInst, SelectInst, GetElementPtrInst, FreezeInst, MinMaxIntrinsic>(
            instruction) &&
        !instruction.isIntDivRem();
    const bool isIndex = primitiveOf(instruction) != Primitive::None && instruction.willReturn() &&
                         traitsOf(instruction).effect == Effect::None && !isLaneIndex(instruction);
    if (!isPure && !isIndex && !parameterOffsetOf(instruction)) return;
    noteTest(instruction);
    shapes_.update(instruction, false);
    const Shape shape = shapes_.of(&instruction);
    const bool extendsSum = isa<SExtInst, ZExtInst>(instruction) && !isThreadIndex(*instruction.getOperand(0));
    unsigned extensions = extendsSum && !shape.isUniform() ? 1 : 0;
    for (const Value* operand : instruction.operand_values()) extensions += extensions_.lookup(operand);
    // If two narrow values wrapped around within a gang, its ends might not show it.
    if (shape.isAffine() && extensions <= 1) extensions_[&instruction] = extensions;
  }

  void noteTest(Instruction& instruction) {
    Value* index = instruction.getOperand(0);
    if (!index->getType()->isIntegerTy()) return;
    const auto isThreadsPlace = [&](const Value* part) { return isThreadIndex(*part) && moves(part); };
    if (isa<AddOperator>(instruction) && count_if(instruction.operand_values(), isThreadsPlace) == 1 &&
        any_of(instruction.operand_values(), [&](const Value* part) { return isFixed(part); })) {
      tests_.push_back({&instruction, CmpInst::ICMP_ULT, &instruction, nullptr, EdgeTest::Kind::Start});
      neighbours_[&instruction] = 0;
    } else if (const APInt* distance = nullptr;
               index->getType()->isIntegerTy(32) && match(&instruction, m_Add(m_Value(), m_APInt(distance)))) {
      noteNeighbour(instruction, index, distance->getSExtValue());
    }
    if (const auto* compare = dyn_cast<ICmpInst>(&instruction)) {
      Value* bound = compare->getOperand(1);
      if (strideOf(index) != 0 && strideOf(bound) == 0)
        tests_.push_back({&instruction, compare->getPredicate(), index, bound});
      if (strideOf(index) == 0 && strideOf(bound) != 0)
        tests_.push_back({&instruction, compare->getSwappedPredicate(), bound, index});
    } else if (strideOf(index) != 0 &&
               match(&instruction, m_Shr(m_Value(), m_SpecificInt(index->getType()->getIntegerBitWidth() - 1)))) {
      tests_.push_back({&instruction, CmpInst::ICMP_SLT, index, Constant::getNullValue(index->getType())});
    }
  }

  Shapes shapes_;
  /// For each such value that has a stride, how many of its parts may have wrapped around in fewer bits.
  DenseMap<const Value*, unsigned> extensions_;
  /// Each one's distance from its start.
  DenseMap<const Value*, int64_t> neighbours_;
  std::vector<EdgeTest> tests_;
};

/// Computes early values for one lane of the gang, whichever lane asks.
class LaneValues {
 public:
  LaneValues(IRBuilderBase& builder, Value* threadIndex) : builder_(builder), threadIndex_(threadIndex) {}

  void set(const Value& value, Value* inLane) { copies_[&value] = inLane; }

  Value* of(Value* value) {
    auto* instruction = dyn_cast<Instruction>(value);
    if (instruction == nullptr) return value;
    if (isThreadIndex(*value) && dimensionOf(*cast<CallBase>(value)) == 0) return threadIndex_;
    if (Value* known = copies_.lookup(value)) return known;
    // The bits may be apart only in the lanes that come to it, and this lane need not be one of them.
    if (match(value, m_DisjointOr(m_Value(), m_Value()))) {
      Value* left = of(instruction->getOperand(0));
      Value* sum = builder_.CreateAdd(left, of(instruction->getOperand(1)));
      return copies_[value] = sum;
    }
    Instruction* copy = instruction->clone();
    for (Use& operand : copy->operands()) operand = of(operand);
    // A period is positive, and with any other divisor the gang fails its test.
    if (copy->isIntDivRem() && !isa<Constant>(copy->getOperand(1))) {
      copy->setOperand(1, builder_.CreateBinaryIntrinsic(Intrinsic::smax, copy->getOperand(1),
                                                         ConstantInt::get(copy->getType(), 1)));
    }
    copy->dropPoisonGeneratingFlags();
    copy->dropUBImplyingAttrsAndMetadata();
    builder_.Insert(copy);
    // The program may never have looked at it.
    const bool mayBeUndefined = isa<LoadInst>(copy) || (copy->isShift() && !isa<Constant>(copy->getOperand(1)));
    return copies_[value] = mayBeUndefined ? builder_.CreateFreeze(copy) : copy;
  }

 private:
  IRBuilderBase& builder_;
  Value* threadIndex_;
  DenseMap<const Value*, Value*> copies_;
};

struct Outcome {
  /// Whether all lanes agree.
  Value* isShared;
  Value* result;
};

/// Emits the tests of one gang, or of a run as if it were one.
class GangTests {
 public:
  GangTests(IRBuilderBase& builder, const EarlyValues& early, unsigned lanes)
      : builder_(builder),
        early_(early),
        lanes_(lanes),
        threadIndex_(createPrimitive(builder, Primitive::ThreadIndex, builder.getInt32Ty(), {builder.getInt32(0)})),
        firstIndex_(builder.CreateAnd(threadIndex_, ~(lanes - 1))),
        lastIndex_(builder.CreateAdd(firstIndex_, builder.getInt32(lanes - 1))) {}

  Value* allPass(const MapVector<Instruction*, uint64_t>& strides, Value* context) {
    Value* passes = isFull(context);
    for (const EdgeTest& test : early_.tests()) {
      const Outcome outcome = outcomeOf(test);
      passes = builder_.CreateAnd(passes, outcome.isShared);
      if (test.kind != EdgeTest::Kind::Clamp) continue;
      passes = builder_.CreateAnd(passes, outcome.result);
      // Later tests matter only where this one is passed.
      for (LaneValues* lane : {&atStart_, &first_, &last_, &inRun_})
        lane->set(*test.instruction, lane->of(test.inside));
    }
    for (const auto& [stride, bytes] : strides) passes = builder_.CreateAnd(passes, equals(*stride, bytes));
    return passes;
  }

  Value* isFull(Value* context) {
    return builder_.CreateICmpULT(
        lastIndex_, readContext(builder_, context, offsetof(abi::BlockContext, rowThreads), builder_.getInt32Ty()));
  }

  Value* equals(Instruction& parameter, uint64_t value) {
    return builder_.CreateICmpEQ(first_.of(&parameter), ConstantInt::get(parameter.getType(), value));
  }

  /// The result is the quotient, or for a remainder the start of the period.
  Outcome periodOf(const EdgeTest& test) {
    Value* index = first_.of(test.index);
    Value* period = first_.of(test.bound);
    Value* result = first_.of(test.instruction);
    Value* remainder =
        isRemainder(*test.instruction) ? result : builder_.CreateSub(index, builder_.CreateMul(result, period));
    Value* width = ConstantInt::get(index->getType(), lanes_ - 1);
    Value* last = builder_.CreateAdd(index, width);
    Value* isShared = builder_.CreateIsNotNeg(builder_.CreateOr({index, last, period}));
    isShared = builder_.CreateAnd(isShared, builder_.CreateICmpULT(builder_.CreateAdd(remainder, width), period));
    if (early_.mayWrap(test.index))
      isShared = builder_.CreateAnd(isShared, builder_.CreateICmpEQ(last_.of(test.index), last));
    return {isShared, isRemainder(*test.instruction) ? builder_.CreateSub(index, remainder) : result};
  }

  Outcome outcomeOf(const EdgeTest& test) {
    if (test.kind == EdgeTest::Kind::Period) return periodOf(test);
    if (test.kind == EdgeTest::Kind::Start) {
      Value* start = first_.of(test.index);
      return {builder_.CreateICmpULE(start, builder_.getInt32(INT32_MAX - kFarthestNeighbour - lanes_)),
              builder_.CreateAdd(start, builder_.CreateAnd(threadIndex_, lanes_ - 1), "", true, true)};
    }
    if (test.kind == EdgeTest::Kind::Clamp && CmpInst::isSigned(test.predicate) && early_.isNeighbour(test.index)) {
      const bool isUpper = ICmpInst::isLT(test.predicate) || ICmpInst::isLE(test.predicate);
      Value* nearest = builder_.CreateAdd(first_.of(test.index), builder_.getInt32(isUpper ? lanes_ - 1 : 0));
      return {builder_.getTrue(), builder_.CreateICmp(test.predicate, nearest, first_.of(test.bound))};
    }
    const int64_t span = early_.strideOf(test.index) * (lanes_ - 1);
    Value* low = (span > 0 ? first_ : last_).of(test.index);
    Value* bound = first_.of(test.bound);
    auto* width = cast<ConstantInt>(ConstantInt::get(low->getType(), std::abs(span)));
    Value* isShared = builder_.CreateICmpUGT(builder_.CreateSub(bound, low), width);
    if (early_.mayWrap(test.index)) {
      Value* high = (span > 0 ? last_ : first_).of(test.index);
      isShared = builder_.CreateAnd(isShared, builder_.CreateICmpEQ(builder_.CreateSub(high, low), width));
    }
    if (ICmpInst::isEquality(test.predicate)) return {isShared, builder_.getInt1(test.predicate == CmpInst::ICMP_NE)};
    isShared = builder_.CreateAnd(isShared, staysInRange(test, low, width->getValue()));
    // All lanes of a run agree too, so the result need not be worked out for each gang.
    return {isShared, builder_.CreateICmp(test.predicate, inRun_.of(test.index), bound)};
  }

 private:
  /// Whether the index does not pass from its type's highest value to the lowest.
  Value* staysInRange(const EdgeTest& test, Value* low, const APInt& width) {
    const unsigned bits = width.getBitWidth();
    if (!CmpInst::isSigned(test.predicate)) return builder_.CreateICmpULE(low, builder_.getInt(~width));
    if (bits < 64 || early_.mayWrap(test.index))
      return builder_.CreateICmpSLE(low, builder_.getInt(APInt::getSignedMaxValue(bits) - width));
    // No row reaches from the middle half of 64 bits to their end, so one test serves all its gangs.
    return builder_.CreateIsNotNeg(builder_.CreateAdd(atStart_.of(test.index), builder_.getInt64(uint64_t{1} << 62)));
  }

  IRBuilderBase& builder_;
  const EarlyValues& early_;
  unsigned lanes_;
  Value* threadIndex_;
  Value* firstIndex_;
  Value* lastIndex_;
  LaneValues atStart_{builder_, builder_.getInt32(0)};
  LaneValues first_{builder_, firstIndex_};
  LaneValues last_{builder_, lastIndex_};
  LaneValues inRun_{builder_, markRunStart(builder_, firstIndex_)};
};

/// The index has passed its test, which leaves room for them.
void promiseThatNeighboursDoNotWrap(Instruction& index) {
  for (User* user : index.users()) {
    const APInt* distance = nullptr;
    if (match(user, m_Add(m_Specific(&index), m_APInt(distance))) && distance->sle(kFarthestNeighbour))
      cast<Instruction>(user)->setHasNoSignedWrap();
  }
}

}  // namespace

bool hasAllLanes(const BasicBlock& block) { return block.getTerminator()->hasMetadata(kAllLanes); }

void copyForCommonCase(Function& thread, unsigned lanes) {
  const EarlyValues early(thread);
  const MapVector<Instruction*, uint64_t> strides = findUnitStrides(thread);
  BasicBlock* usual = splitAfterVariables(thread);
  ValueToValueMapTy copies;
  SmallVector<BasicBlock*> blocks(make_pointer_range(drop_begin(thread)));
  for (BasicBlock*& block : blocks) {
    BasicBlock* copy = CloneBasicBlock(block, copies, ".common", &thread);
    copies[block] = copy;
    block = copy;
  }
  remapInstructionsInBlocks(blocks, copies);

  Instruction* start = thread.getEntryBlock().getTerminator();
  IRBuilder<> builder(start);
  GangTests tests(builder, early, lanes);
  Value* runIsCommon = GangTests(builder, early, kRunThreads).allPass(strides, thread.getArg(kContext));
  Value* isCommon = markCommonCase(builder, tests.allPass(strides, thread.getArg(kContext)), runIsCommon);
  for (const EdgeTest& test : early.tests()) {
    auto* copy = cast<Instruction>(copies[test.instruction]);
    Value* known = tests.outcomeOf(test).result;
    if (test.kind == EdgeTest::Kind::Comparison) {
      known = builder.CreateIntCast(known, copy->getType(), isa<AShrOperator>(copy));
    } else if (test.kind == EdgeTest::Kind::Start) {
      promiseThatNeighboursDoNotWrap(*copy);
    } else if (test.kind == EdgeTest::Kind::Clamp) {
      known = copies[test.inside];
    } else if (test.kind == EdgeTest::Kind::Period && isRemainder(*copy)) {
      known = IRBuilder<>(copy).CreateSub(copies[test.index], known, "", true, true);
    }
    replaceAndErase(*copy, known);
  }
  for (const auto& [stride, bytes] : strides) assumeStride(*cast<Instruction>(copies[stride]), bytes);
  auto* common = cast<BasicBlock>(copies[usual]);
  builder.CreateCondBr(isCommon, common, usual);
  start->eraseFromParent();
  canonicalizeControlFlow(thread);
  common->getTerminator()->setMetadata(kAllLanes, MDNode::get(thread.getContext(), {}));
}

}  // namespace vernier::compiler
