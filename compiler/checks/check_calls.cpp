#include "compiler/checks/check_calls.h"

#include <cstddef>

#include "compiler/checks/source_lines.h"
#include "compiler/lower/primitives.h"

namespace vernier::compiler {
namespace {

constexpr StringRef kCheck = "vernier.check";

enum CheckArgument : uint8_t { kSite, kThread, kValue, kTest, kRoom, kSlot, kAlignment, kOperand };

}  // namespace

std::optional<CheckCall> CheckCall::of(const Value& value) {
  const auto* call = dyn_cast<CallInst>(&value);
  if (call == nullptr || call->getCalledOperand()->getName() != kCheck) return std::nullopt;
  const auto number = [&](CheckArgument argument) -> uint32_t {
    return cast<ConstantInt>(call->getArgOperand(argument))->getZExtValue();
  };
  return CheckCall{call->getArgOperand(kSite),
                   call->getArgOperand(kThread),
                   call->getArgOperand(kValue),
                   call->arg_size() > kOperand ? call->getArgOperand(kOperand) : nullptr,
                   static_cast<QuickTest>(number(kTest)),
                   call->getArgOperand(kRoom),
                   number(kSlot),
                   number(kAlignment)};
}

Constant* CheckWriter::textOf(StringRef text) {
  if (text.empty()) return ConstantPointerNull::get(PointerType::getUnqual(module_.getContext()));
  Constant*& global = texts_[text];
  if (global == nullptr) global = IRBuilder<>(module_.getContext()).CreateGlobalString(text, "check.text", 0, &module_);
  return global;
}

Constant* CheckWriter::define(const abi::CheckSite& site, StringRef file, StringRef variable) {
  static_assert(offsetof(abi::CheckSite, tellsValue) == 75, "the list below has each member, in order");
  IRBuilder<> b(module_.getContext());
  Constant* contents = ConstantStruct::getAnon(
      {textOf(file), textOf(variable), b.getInt64(site.meetings), b.getInt64(site.constant),
       b.getInt64(site.writtenParameters), b.getInt64(site.variableBytes), b.getInt32(site.line),
       b.getInt32(site.bytes), b.getInt32(site.count), b.getInt32(site.step), b.getInt32(site.alignment),
       b.getInt32(site.slot), b.getInt8(static_cast<uint8_t>(site.event)), b.getInt8(static_cast<uint8_t>(site.space)),
       b.getInt8(site.isStrong ? 1 : 0), b.getInt8(site.tellsValue ? 1 : 0)});
  return new GlobalVariable(module_, contents->getType(), true, GlobalValue::PrivateLinkage, contents, "check.site");
}

Value* CheckWriter::threadIn(Function& function) {
  Value*& thread = threads_[&function];
  if (thread != nullptr) return thread;
  IRBuilder<> builder(&function.getEntryBlock(), function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  const auto read = [&](Primitive primitive, unsigned dimension) {
    return createPrimitive(builder, primitive, builder.getInt32Ty(), builder.getInt32(dimension));
  };
  thread = read(Primitive::ThreadIndex, 2);
  for (const unsigned dimension : {1, 0}) {
    Value* rows = builder.CreateMul(thread, read(Primitive::BlockSize, dimension));
    thread = builder.CreateAdd(rows, read(Primitive::ThreadIndex, dimension));
  }
  return thread;
}

void CheckWriter::add(const Instruction& subject, Instruction& before, Check check) {
  const SourceLine place = sourceLineOf(subject);
  check.site.line = place.line;
  check.site.slot = slots_++ % abi::kCheckSlots;
  Value* thread = threadIn(*before.getFunction());
  IRBuilder<> builder(&before);
  const auto orZero = [&](Value* value) { return value != nullptr ? value : builder.getInt32(0); };
  SmallVector<Value*, 8> arguments{define(check.site, place.file, check.variable),
                                   thread,
                                   orZero(check.value),
                                   builder.getInt32(static_cast<uint32_t>(check.test)),
                                   orZero(check.room),
                                   builder.getInt32(check.site.slot),
                                   builder.getInt32(check.site.alignment)};
  if (check.operand != nullptr) arguments.push_back(check.operand);
  // As far as the optimiser knows it touches any memory, so that no access is moved past it.
  CallInst* call =
      builder.CreateCall(module_.getOrInsertFunction(kCheck, FunctionType::get(builder.getVoidTy(), true)), arguments);
  call->setDoesNotThrow();
  call->setCannotMerge();
}

}  // namespace vernier::compiler
