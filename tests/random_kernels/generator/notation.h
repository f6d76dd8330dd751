// Lets the generator write a tree much as the CUDA that it stands for.
#pragma once

#include "tests/random_kernels/program.h"

namespace vernier::random_kernels {

constexpr unsigned kAllLanes = ~0U;

Expression cast(Type type, const Expression& value);
/// Converts the right side to the type of the left, where the operation needs that.
Expression binary(Op op, const Expression& left, const Expression& right);

Expression operator+(const Expression& left, const Expression& right);
Expression operator-(const Expression& left, const Expression& right);
Expression operator*(const Expression& left, const Expression& right);
Expression operator/(const Expression& left, const Expression& right);
Expression operator%(const Expression& left, const Expression& right);
Expression operator&(const Expression& left, const Expression& right);
Expression operator|(const Expression& left, const Expression& right);
Expression operator^(const Expression& left, const Expression& right);
Expression operator<<(const Expression& left, const Expression& right);
Expression operator>>(const Expression& left, const Expression& right);
Expression operator<(const Expression& left, const Expression& right);
Expression operator==(const Expression& left, const Expression& right);
Expression operator!=(const Expression& left, const Expression& right);
Expression operator&&(const Expression& left, const Expression& right);
Expression operator||(const Expression& left, const Expression& right);

Expression select(const Expression& condition, const Expression& yes, const Expression& no);
/// An operation that gives an `unsigned`.
Expression call(Op op, std::vector<Expression> operands);
Expression mix(const Expression& value);
Expression at(const Expression& pointer, const Expression& index, unsigned elementBytes = 4);
Expression atomic(Op op, const Expression& pointer, std::vector<Expression> values);
Expression shuffle(Op op, const Expression& value, const Expression& lane, unsigned width = kWarp);

Statement declare(const Expression& variable);
Statement declare(const Expression& variable, const Expression& value);
Statement assign(const Expression& target, const Expression& value);
Statement addTo(const Expression& target, const Expression& value);
Statement evaluate(const Expression& value);
Statement when(const Expression& condition, Statements body, Statements otherwise = {});
/// Declares the counter, and runs it from 0 up to `end`.
Statements countTo(const Expression& counter, const Expression& end, Statements body);

Statements& operator+=(Statements& list, const Statements& more);
Statements& operator+=(Statements& list, const Statement& one);

}  // namespace vernier::random_kernels
