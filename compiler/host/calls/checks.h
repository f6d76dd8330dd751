// What the checks of compute-sanitizer become for one thread, and the parts of that which a gang uses too.
#pragma once

#include "compiler/checks/check_calls.h"
#include "compiler/host/kernel/context_builder.h"

namespace vernier::compiler {

/// The parameters of an abi::CheckEntry after the first. A null list becomes a null pointer.
struct CheckArguments {
  Value* site;
  Value* lanes;
  Value* firstThread;
  Value* first;
  int64_t stride = 0;
  Value* values = nullptr;
  Value* operands = nullptr;
};

/// The abi::CheckServices of the context.
Value* readCheckServices(IRBuilderBase& builder, Value* context);
Value* callCheckEntry(IRBuilderBase& builder, Value* services, const CheckArguments& arguments);

/// A value or an operand, of one lane or of all, in 64 bits.
Value* asCheckedWord(IRBuilderBase& builder, Value* value, bool isSigned);

/// Whether the value, of one lane or of each, passes the check's quick test. `room` stands for that of the check.
Value* passesQuickTest(IRBuilderBase& builder, const CheckCall& check, Value* services, Value* room, Value* value);

/// Emits what is to replace the call, for the general path.
Value* lowerCheck(ContextBuilder& builder, const CheckCall& check);

}  // namespace vernier::compiler
