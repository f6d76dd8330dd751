// PTX as it was written. Every name is a view of the source text, and so tells its own place.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/abi/container.h"
#include "compiler/ptx/syntax/data_type.h"

namespace vernier::compiler::ptx {

struct Operand {
  enum class Kind : uint8_t {
    /// With `bits` as an offset, as in `table+4`.
    Name,
    Integer,
    /// These two have the bits of a double and of a float.
    Real,
    Single,
    /// The rest are made of parts: `[a]` or `[a, b]`, `a[b]`, `{a, b}`, `a|b` and `(a, b)`.
    Address,
    Element,
    Vector,
    Pair,
    List,
  };

  bool isNumber() const { return kind >= Kind::Integer && kind <= Kind::Single; }

  Kind kind = Kind::Name;
  /// By `!` or `-`.
  bool isNegated = false;
  bool isUnsigned = false;
  const char* where = nullptr;
  std::string_view name;
  /// What follows a dot, as in %tid.x and a.b0.
  std::string_view selector;
  uint64_t bits = 0;
  std::vector<Operand> parts;
};

enum class Space : uint8_t { Register, Parameter, Local, Shared, Global, Constant };
enum class Linkage : uint8_t { Internal, Visible, Extern, Weak, Common };

/// A piece of an initialiser: bytes, or the address of a symbol. What no piece covers is zero.
struct InitialValue {
  uint64_t offset = 0;
  std::string bytes;
  std::string_view symbol;
  uint64_t addend = 0;
};

struct Variable {
  uint64_t elementBytes() const { return uint64_t{lanes} * type.bytes(); }
  uint64_t bytes() const { return elements * elementBytes(); }

  std::string_view name;
  Space space = Space::Register;
  Linkage linkage = Linkage::Internal;
  DataType type;
  unsigned lanes = 1;
  uint64_t elements = 1;
  uint64_t alignment = 1;
  /// The N of `name<N>`.
  std::optional<uint64_t> numbered;
  bool isManaged = false;
  VariableKind kind = VariableKind::Plain;
  /// A kernel's parameter that holds a generic or global address.
  bool isPointer = false;
  std::vector<InitialValue> initialiser;
};

struct Signature {
  std::vector<Variable> results;
  std::vector<Variable> parameters;
  bool returns = true;
};

struct Statement {
  enum class Kind : uint8_t {
    Instruction,
    Label,
    Declaration,
    OpenScope,
    CloseScope,
    /// Its operands are a file, a line and a column, and those of the call if it was inlined.
    Location,
    /// These three have a label.
    Prototype,
    BranchTargets,
    CallTargets,
  };

  Kind kind = Kind::Instruction;
  const char* where = nullptr;
  std::optional<Operand> guard;
  /// An instruction's name, or a label.
  std::string_view opcode;
  std::vector<std::string_view> modifiers;
  std::vector<Operand> operands;
  std::vector<Variable> variables;
  Signature prototype;
};

struct FunctionSyntax {
  std::string_view name;
  Linkage linkage = Linkage::Internal;
  bool isKernel = false;
  Signature signature;
  /// From .maxntid or .reqntid, or 0.
  uint64_t mostThreads = 0;
  /// From .reqntid, or empty.
  std::vector<std::string> requiredBlock;
  /// Where it asks to run in clusters, or null.
  const char* clusterDirective = nullptr;
  std::optional<std::vector<Statement>> body;
};

struct ModuleSyntax {
  struct Alias {
    std::string_view name;
    std::string_view target;
  };

  /// The number in .target, or 0.
  unsigned architecture = 0;
  std::vector<Variable> variables;
  std::vector<FunctionSyntax> functions;
  std::vector<Alias> aliases;
  /// By the numbers that .loc uses.
  std::map<uint64_t, std::string> files;
};

}  // namespace vernier::compiler::ptx
