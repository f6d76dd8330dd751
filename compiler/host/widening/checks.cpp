#include "compiler/host/widening/checks.h"

#include "compiler/analysis/values/likely_strides.h"
#include "compiler/host/calls/checks.h"
#include "compiler/host/widening/addresses.h"

namespace vernier::compiler {
namespace {

/// Emits the parts of one check.
class GangCheck {
 public:
  GangCheck(GangBuilder& builder, const CheckCall& check)
      : builder_(builder), check_(check), services_(readCheckServices(builder, builder.function().getArg(kContext))) {}

  void emit() {
    std::optional<Progression> values;
    if (likelyStride(check_.value, builder_.shapes())) values = progressionOf(builder_, check_.value);
    const auto evenly = [&] { return call(asCheckedWord(builder_, values->first, true), values->stride, nullptr); };
    const auto oneByOne = [&] { return call(builder_.getInt64(0), 0, spill(check_.value, true, "check.values")); };
    const auto always = [&] { return values ? builder_.choose(values->holds, evenly, oneByOne) : oneByOne(); };
    if (check_.test == QuickTest::None) {
      always();
      return;
    }
    const auto unless = [&](Value* passes, function_ref<Value*()> otherwise) {
      return builder_.choose(passes, [] { return nullptr; }, otherwise);
    };
    const auto unlessAllPass = [&] { return unless(activeLanesPass(), oneByOne); };
    if (values && values->stride % check_.alignment == 0) {
      // The optimiser would hoist a rare branch's work on vectors out of it, so that has none if it can.
      unless(builder_.CreateLogicalAnd(values->holds, endsPass(*values)),
             [&] { return builder_.choose(values->holds, evenly, unlessAllPass); });
    } else {
      unlessAllPass();
    }
  }

 private:
  Value* passes(Value* value) {
    return passesQuickTest(builder_, check_, services_, builder_.first(check_.room), value);
  }

  Value* endsPass(const Progression& values) {
    Value* first = passes(values.first);
    if (values.stride == 0) return first;
    return builder_.CreateAnd(first, passes(builder_.atLane(values.first, values.stride, builder_.lanes() - 1)));
  }

  Value* activeLanesPass() {
    Value* fails = builder_.CreateNot(passes(builder_.wide(check_.value)));
    return builder_.CreateNot(builder_.anyLane(builder_.CreateLogicalAnd(builder_.mask(), fails)));
  }

  /// All checks of a function share the variable that is marked with that name.
  Value* spill(Value* value, bool isSigned, StringRef name) {
    Value* words = asCheckedWord(builder_, builder_.wide(value), isSigned);
    BasicBlock& entry = builder_.function().getEntryBlock();
    const auto found = find_if(entry, [&](const Instruction& each) { return each.hasMetadata(name); });
    Instruction* list = found != entry.end() ? &*found : builder_.createTemporary(words->getType());
    list->setMetadata(name, MDNode::get(builder_.getContext(), {}));
    builder_.CreateStore(words, list);
    return list;
  }

  Value* call(Value* first, int64_t stride, Value* values) {
    // The threads of a gang are consecutive, also where the analysis cannot tell.
    Value* thread = builder_.shapeOf(check_.thread).isAffine()
                        ? builder_.first(check_.thread)
                        : builder_.CreateExtractElement(builder_.wide(check_.thread), uint64_t{0});
    Value* lanes = builder_.CreateZExt(builder_.maskBits(builder_.mask()), builder_.getInt32Ty());
    Value* operands = check_.operand != nullptr ? spill(check_.operand, false, "check.operands") : nullptr;
    callCheckEntry(builder_, services_, {builder_.first(check_.site), lanes, thread, first, stride, values, operands});
    return nullptr;
  }

  GangBuilder& builder_;
  const CheckCall& check_;
  Value* services_;
};

}  // namespace

void widenCheck(GangBuilder& builder, const CheckCall& check) { GangCheck(builder, check).emit(); }

}  // namespace vernier::compiler
