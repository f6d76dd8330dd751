#include "tests/random_kernels/generator/notation.h"

namespace vernier::random_kernels {

Expression::Expression(Op op, Type type, std::vector<Expression> operands, int64_t number)
    : op(op), type(type), operands(std::move(operands)), number(number) {}

Expression cast(Type type, const Expression& value) {
  return value.type == type ? value : Expression(Op::Cast, type, {value});
}

Expression binary(Op op, const Expression& left, const Expression& right) {
  const bool keepsType = op == Op::ShiftLeft || op == Op::ShiftRight || isPointer(left.type);
  const bool isTest = op == Op::Less || op == Op::Equal || op == Op::Unequal;
  return {op, isTest ? Type::U32 : left.type, {left, keepsType ? right : cast(left.type, right)}};
}

Expression operator+(const Expression& left, const Expression& right) { return binary(Op::Add, left, right); }
Expression operator-(const Expression& left, const Expression& right) { return binary(Op::Subtract, left, right); }
Expression operator*(const Expression& left, const Expression& right) { return binary(Op::Multiply, left, right); }
Expression operator/(const Expression& left, const Expression& right) { return binary(Op::Divide, left, right); }
Expression operator%(const Expression& left, const Expression& right) { return binary(Op::Remainder, left, right); }
Expression operator&(const Expression& left, const Expression& right) { return binary(Op::And, left, right); }
Expression operator|(const Expression& left, const Expression& right) { return binary(Op::Or, left, right); }
Expression operator^(const Expression& left, const Expression& right) { return binary(Op::Xor, left, right); }
Expression operator<<(const Expression& left, const Expression& right) { return binary(Op::ShiftLeft, left, right); }
Expression operator>>(const Expression& left, const Expression& right) { return binary(Op::ShiftRight, left, right); }
Expression operator<(const Expression& left, const Expression& right) { return binary(Op::Less, left, right); }
Expression operator==(const Expression& left, const Expression& right) { return binary(Op::Equal, left, right); }
Expression operator!=(const Expression& left, const Expression& right) { return binary(Op::Unequal, left, right); }
Expression operator&&(const Expression& left, const Expression& right) { return binary(Op::Both, left, right); }
Expression operator||(const Expression& left, const Expression& right) { return binary(Op::Either, left, right); }

Expression select(const Expression& condition, const Expression& yes, const Expression& no) {
  return {Op::Select, yes.type, {condition, yes, cast(yes.type, no)}};
}

Expression call(Op op, std::vector<Expression> operands) { return {op, Type::U32, std::move(operands)}; }

Expression mix(const Expression& value) { return call(Op::Mix, {value}); }

Expression at(const Expression& pointer, const Expression& index, unsigned elementBytes) {
  return {Op::Load, Type::U32, {pointer, index}, elementBytes};
}

Expression atomic(Op op, const Expression& pointer, std::vector<Expression> values) {
  values.insert(values.begin(), cast(Type::Pointer, pointer));
  return call(op, std::move(values));
}

Expression shuffle(Op op, const Expression& value, const Expression& lane, unsigned width) {
  return {op, value.type, {kAllLanes, value, lane, width}};
}

Statement declare(const Expression& variable) { return {Kind::Declare, {variable}}; }

Statement declare(const Expression& variable, const Expression& value) {
  return {Kind::Declare, {variable, cast(variable.type, value)}};
}

Statement assign(const Expression& target, const Expression& value) {
  return {Kind::Assign, {target, cast(target.type, value)}};
}

Statement addTo(const Expression& target, const Expression& value) { return assign(target, target + value); }

Statement evaluate(const Expression& value) { return {Kind::Evaluate, {value}}; }

Statement when(const Expression& condition, Statements body, Statements otherwise) {
  return {Kind::If, {condition}, std::move(body), std::move(otherwise)};
}

Statements countTo(const Expression& counter, const Expression& end, Statements body) {
  return {declare(counter, 0), {Kind::Loop, {counter < end}, std::move(body), {addTo(counter, 1)}}};
}

Statements& operator+=(Statements& list, const Statements& more) {
  list.insert(list.end(), more.begin(), more.end());
  return list;
}

Statements& operator+=(Statements& list, const Statement& one) {
  list.push_back(one);
  return list;
}

}  // namespace vernier::random_kernels
