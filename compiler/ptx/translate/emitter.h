// Turns PTX statements into the IR that clang's front end makes. A register is a variable of an integer type.
#pragma once

#include <span>

#include "compiler/ptx/syntax/source_text.h"
#include "compiler/ptx/translate/symbols.h"

namespace vernier::compiler::ptx {

class LineTable;

/// A function that gives the address of the carry flag, which lasts from one piece of inline assembly to the next.
inline constexpr const char* kCarryMarker = "vernier.ptx.carry";
inline constexpr const char* kExitMarker = "vernier.ptx.exit";

/// What lies around the statements.
struct Surroundings {
  const SourceText& source;
  const Symbols* moduleSymbols = nullptr;
  LineTable* lines = nullptr;
  /// Where `ret` goes.
  BasicBlock* returnBlock = nullptr;
  /// For inline assembly.
  bool isInKernel = false;
  /// Whether the module is for a later GPU than ours, whose instructions have forms that we do not know.
  bool isForLaterTarget = false;
};

/// Writes one function, on one thread, and owns its scopes. After a first failure its calls give harmless values, so
/// that an instruction's handler needs no checks of its own.
class Emitter : public IRBuilder<> {
 public:
  Emitter(BasicBlock& entry, const Surroundings& surroundings)
      : IRBuilder(&entry), around(surroundings), scopes_(*entry.getParent()) {}

  /// The declaration must outlive the emitter.
  void declare(const Variable& declaration);
  void bind(std::string_view name, const Symbol& symbol);
  /// An operand of inline assembly. It belongs to no scope, and the next piece's takes its place.
  void bindOperand(std::string_view name, AllocaInst& storage) { scopes_.setOutermost(name, {.lanes = {&storage}}); }
  /// Null if there is none.
  const Symbol* find(StringRef name);
  /// Leaves the builder where control falls out of the end.
  Status emit(std::span<const Statement> statements);
  /// The same in steps, between which the caller may move the builder.
  void begin(std::span<const Statement> statements);
  Status emitNext(size_t count);
  /// After a failure: what to tell of the statement, if it may be sound PTX that needs what Vernier lacks.
  std::optional<Error> missingFeature() const;

  // The rest is for handlers, and concerns the current instruction.

  bool inModule() const { return around.moduleSymbols != nullptr; }
  StringRef opcode() const { return current_->opcode; }
  std::span<const std::string_view> modifiers() const { return current_->modifiers; }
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
  /// From its .v2 or .v4, or 1.
  unsigned vectorLanes();

  /// The parts of a vector, which is in braces or is a vector register. One value needs no braces.
  SmallVector<Operand, 4> lanesOf(const Operand& whole, unsigned count);
  Value* read(const Operand& source, DataType type);
  Value* read(size_t index, DataType type) { return read(operand(index), type); }
  /// A narrower value is extended as `type` says.
  void write(const Operand& destination, Value* value, DataType type);
  /// To the first operand.
  void writeResult(Value* value, DataType type) { write(operand(0), value, type); }
  /// To the first operand, which may also name a predicate, as in `d|p`.
  void writeResultPair(Value* value, DataType type, Value* predicate);
  /// Of an operand in brackets.
  Value* address(size_t index, unsigned space);
  /// The flag of add.cc and its kin.
  Value* carry();
  BasicBlock* label(const Operand& name);
  /// After a jump.
  void startUnreachableBlock();
  /// After what never returns.
  void endPath();

  /// A function of the device library, or a primitive.
  Value* call(const Twine& name, Type* result, ArrayRef<Value*> arguments);
  template <typename... Values>
  void reject(Format<Values...> format, const Values&... values) {
    rejectAt(current_->where, format, values...);
  }
  template <typename... Values>
  void rejectAt(Where where, Format<Values...> format, const Values&... values) {
    if (problem_.ok())
      problem_ = around.source.errorAt(where.start != nullptr ? where : current_->where, format, values...);
  }

  const Surroundings around;
  bool accessesAreVolatile = false;
  /// The choices by which .ftz has flushed floats, and whether any instruction needs a denormal float.
  SmallVector<SelectInst*> flushes;
  bool needsDenormals = false;

 private:
  struct Register {
    Value* address = nullptr;
    unsigned bits = 0;
  };

  template <typename... Values>
  void rejectName(Where where, Format<Values...> format, const Values&... values) {
    failedAtName_ = failedAtName_ || problem_.ok();
    rejectAt(where, format, values...);
  }
  /// With no address if there is none of that name.
  Register findRegister(const Operand& named);
  unsigned lanesOfRegister(const Operand& named);
  Value* addressOfSymbol(const Operand& named);
  Value* addressOfElement(const Operand& element);
  Value* readAddress(Value* pointer, const Operand& source, DataType type);
  Value* readName(const Operand& source, DataType type);
  Value* readBits(const Operand& source, DataType type);
  void openScope(std::span<const Statement> rest);
  void declareTargets(const Statement& statement);
  void emitStatement(const Statement& statement);
  void emitInstruction(const Statement& instruction);
  BasicBlock* createBlock();

  Scopes scopes_;
  std::span<const Statement> remaining_;
  size_t outermost_ = 0;
  AllocaInst* carry_ = nullptr;
  const Statement* current_ = nullptr;
  std::vector<std::string_view> unusedModifiers_;
  SmallVector<DataType> types_;
  size_t operandsUsed_ = 0;
  Status problem_;
  /// Whether the problem is a name that nothing declares, which no later GPU would take either.
  bool failedAtName_ = false;
};

}  // namespace vernier::compiler::ptx
