#pragma once

#include <set>

#include "tests/random_kernels/program.h"

namespace vernier::random_kernels {

/// What some statements do with variables, each given by its index.
struct Uses {
  std::set<int64_t> named;
  std::set<int64_t> assigned;
  std::set<int64_t> declared;

  void add(const Expression& expression) {
    if (expression.op == Op::Variable) named.insert(expression.number);
    for (const Expression& operand : expression.operands) add(operand);
  }

  void add(const Statements& statements) {
    for (const Statement& statement : statements) {
      for (const Expression& operand : statement.operands) add(operand);
      if (statement.kind == Kind::Declare) declared.insert(statement.operands[0].number);
      if (statement.kind == Kind::Assign && statement.operands[0].op == Op::Variable)
        assigned.insert(statement.operands[0].number);
      add(statement.body);
      add(statement.other);
    }
  }
};

}  // namespace vernier::random_kernels
