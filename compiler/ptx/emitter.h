// Turns PTX statements into the IR that clang's front end makes. A register is a variable of an integer type.
#pragma once

#include <llvm/ADT/StringMap.h>

#include <span>

#include "compiler/ptx/parser.h"
#include "compiler/support/ir.h"

namespace vernier::compiler::ptx {

struct DataType {
  enum class Kind : uint8_t { Bits, Unsigned, Signed, Predicate, Float, Half, Bfloat };

  static std::optional<DataType> named(StringRef name);

  bool isSigned() const { return kind == Kind::Signed; }
  bool isReal() const { return kind >= Kind::Float; }
  /// A half type is kept as its bits, and has one or two numbers in them.
  bool isNarrow() const { return kind > Kind::Float; }

  Kind kind;
  unsigned bits;
};

inline constexpr DataType kPredicate{DataType::Kind::Predicate, 1};
inline constexpr DataType kWord{DataType::Kind::Unsigned, 32};
inline constexpr DataType kLong{DataType::Kind::Unsigned, 64};
inline constexpr DataType kFloat{DataType::Kind::Float, 32};

/// Registers that outlive a piece of text, by name, with their widths.
using LastingRegisters = StringMap<unsigned>;

/// With a name after it, a function from a lasting register's initial value to its address.
inline constexpr const char* kLastingRegisterMarker = "vernier.ptx.register.";
inline constexpr const char* kExitMarker = "vernier.ptx.exit";

/// After a first failure its calls give harmless values, so that an instruction's handler needs no checks of its own.
class Emitter : public IRBuilder<> {
 public:
  Emitter(BasicBlock& entry, const LastingRegisters& lasting, bool accessesAreVolatile)
      : IRBuilder(&entry), isVolatile(accessesAreVolatile), lasting_(lasting) {}

  AllocaInst* declareRegister(const std::string& name, unsigned bits);
  void addAlias(const std::string& name, AllocaInst& variable) { scopes_.back()[name].address = &variable; }
  /// Leaves the builder where control falls out of the end.
  Status emit(std::span<const Statement> statements);

  // The rest is for handlers, and concerns the current instruction.

  StringRef opcode() const { return current_->opcode; }
  size_t operandCount() const { return current_->operands.size(); }
  const Operand& operand(size_t index);
  /// An instruction fails if it has a modifier that nothing asked for.
  bool has(StringRef modifier);
  /// The index of the one that it has, or -1.
  int choice(ArrayRef<StringRef> modifiers);
  /// Accepts the modifiers that start with any of these.
  void ignore(ArrayRef<StringRef> prefixes);
  /// The types among its modifiers, in order.
  DataType type(size_t index = 0);
  /// The same, which must be of a kind that the instruction takes.
  DataType integerType(size_t index = 0);
  Type* irType(DataType type);

  Value* read(const Operand& source, DataType type);
  Value* read(size_t index, DataType type) { return read(operand(index), type); }
  /// A narrower value is extended as `type` says.
  void write(const Operand& destination, Value* value, DataType type);
  /// To the first operand.
  void give(Value* value, DataType type) { write(operand(0), value, type); }
  /// To the first operand, which may also name a predicate, as in `d|p`.
  void givePair(Value* value, DataType type, Value* predicate);
  /// Of an operand in brackets.
  Value* address(size_t index, unsigned space);
  /// The flag of add.cc and its kin.
  Value* carry() { return lastingRegister("%carry", 1); }
  BasicBlock* label(const Operand& name);
  /// After a jump.
  void startUnreachableBlock();

  /// A function of the device library, or a primitive.
  Value* call(const Twine& name, Type* result, ArrayRef<Value*> arguments);
  template <typename... Parts>
  void reject(const Parts&... parts) {
    if (problem_.empty()) problem_ = concat(parts...);
  }

  const bool isVolatile;

 private:
  /// One of the three is set.
  struct Symbol {
    Value* address = nullptr;
    Value* variable = nullptr;
    BasicBlock* label = nullptr;
  };

  const Symbol* find(StringRef name) const;
  Value* lastingRegister(StringRef name, unsigned bits);
  /// Null if there is none of that name.
  std::pair<Value*, Type*> findRegister(const Operand& named);
  Value* readName(const Operand& source, DataType type);
  void openScope(std::span<const Statement> rest);
  void declare(const Statement& declaration);
  void emitInstruction(const Statement& instruction);
  BasicBlock* createBlock();

  const LastingRegisters& lasting_;
  std::vector<StringMap<Symbol>> scopes_{1};
  const Statement* current_ = nullptr;
  std::vector<std::string> unusedModifiers_;
  SmallVector<DataType> types_;
  size_t operandsUsed_ = 0;
  std::string problem_;
};

}  // namespace vernier::compiler::ptx
