// PTX text as a list of statements. Their meaning is left to the emitter.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/result.h"

namespace vernier::compiler::ptx {

struct Operand {
  /// A Pair is `a|b`. An Address has one part, its base, and `bits` as an offset.
  enum class Kind : uint8_t { Name, Integer, Real, Address, Vector, Pair };

  Kind kind = Kind::Name;
  std::string name;
  /// What follows a dot, as in %tid.x and a.b0.
  std::string selector;
  /// A Real has a double's.
  uint64_t bits = 0;
  /// By `!` or `-`.
  bool isNegated = false;
  std::vector<Operand> parts;
};

struct Statement {
  enum class Kind : uint8_t { Instruction, Label, Declaration, OpenScope, CloseScope };

  Kind kind = Kind::Instruction;
  std::string text;
  std::optional<Operand> guard;
  /// An instruction's name, a label, or a declaration's state space.
  std::string opcode;
  std::vector<std::string> modifiers;
  /// Of a declaration, the names. For an array `bits` is its length, and otherwise 0.
  std::vector<Operand> operands;
  uint64_t alignment = 0;
};

Result<std::vector<Statement>> parseStatements(std::string_view text);

}  // namespace vernier::compiler::ptx
