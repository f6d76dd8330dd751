// A check is one call in a thread's code. The CPU's back end makes it one call for a whole gang, behind a quick test.
#pragma once

#include <llvm/ADT/StringMap.h>

#include "common/abi/checks.h"
#include "compiler/support/ir.h"

namespace vernier::compiler {

/// What lets a lane go on without a call of the runtime.
enum class QuickTest : uint8_t {
  None,
  /// The value is aligned, and lies in the site's abi::CheckedRange.
  KnownRange,
  /// It is aligned, and less than `room`.
  Room,
};

/// The arguments of such a call.
struct CheckCall {
  static std::optional<CheckCall> of(const Value& value);

  Value* site;
  /// Its number in the block.
  Value* thread;
  /// A pointer or an integer. An integer is extended with its sign.
  Value* value;
  /// Null if there is none.
  Value* operand;
  QuickTest test;
  /// Of the value's type, and the same for all threads.
  Value* room;
  uint32_t slot;
  uint32_t alignment;
};

/// Adds checks to one module, and owns the numbers of their sites.
class CheckWriter {
 public:
  struct Check {
    abi::CheckSite site;
    Value* value = nullptr;
    Value* operand = nullptr;
    QuickTest test = QuickTest::None;
    Value* room = nullptr;
    StringRef variable{};
  };

  explicit CheckWriter(Module& module) : module_(module) {}

  /// The site gets the line of `subject`.
  void add(const Instruction& subject, Instruction& before, Check check);

 private:
  Constant* textOf(StringRef text);
  Constant* define(const abi::CheckSite& site, StringRef file, StringRef variable);
  Value* threadIn(Function& function);

  Module& module_;
  StringMap<Constant*> texts_;
  DenseMap<Function*, Value*> threads_;
  uint32_t slots_ = 0;
};

}  // namespace vernier::compiler
