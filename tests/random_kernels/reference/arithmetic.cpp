#include "tests/random_kernels/reference/arithmetic.h"

#include <bit>
#include <cmath>
#include <stdexcept>

namespace vernier::random_kernels {
namespace {

using Signed = __int128;

bool isSigned(Type type) { return type == Type::I32 || type == Type::I64 || type == Type::I128; }

unsigned widthOf(Type type) {
  if (type == Type::U32 || type == Type::I32) return 32;
  return type == Type::U64 || type == Type::I64 ? 64 : 128;
}

Bits fit(Type type, Bits value) {
  const unsigned spare = 128 - widthOf(type);
  return isSigned(type) ? static_cast<Signed>(value << spare) >> spare : value << spare >> spare;
}

uint32_t mixed(uint32_t x) {
  x *= 0x9e3779b1U;
  return x ^ x >> 15;
}

uint32_t recursed(uint32_t x, uint32_t depth) { return depth != 0 ? mixed(recursed(x + depth, depth - 1)) : x; }

/// `Number` has the sign of the operands.
template <typename Number>
Bits computeAs(const Expression& operation, Number left, Number right) {
  const Op op = operation.op;
  if ((op == Op::Divide || op == Op::Remainder) && right == 0) throw std::logic_error("a division by zero");
  if ((op == Op::ShiftLeft || op == Op::ShiftRight) && static_cast<Bits>(right) >= widthOf(operation.type))
    throw std::logic_error("a shift by too much");
  switch (op) {
    case Op::Add: return left + right;
    case Op::Subtract: return left - right;
    case Op::Multiply: return left * right;
    case Op::Divide: return left / right;
    case Op::Remainder: return left % right;
    case Op::And: return left & right;
    case Op::Or: return left | right;
    case Op::Xor: return left ^ right;
    case Op::ShiftLeft: return left << right;
    case Op::ShiftRight: return left >> right;
    case Op::Less: return left < right;
    case Op::Equal: return left == right;
    case Op::Unequal: return left != right;
    case Op::Cast: return left;
    case Op::Min: return std::min(left, right);
    case Op::Max: return std::max(left, right);
    case Op::CountOnes: return std::popcount(static_cast<uint32_t>(left));
    case Op::FirstOne: return left == 0 ? 0 : std::countr_zero(static_cast<uint32_t>(left)) + 1;
    case Op::MultiplyHigh: return left * right >> 64;
    case Op::Mix: return mixed(left);
    case Op::Recurse: return recursed(left, right);
    case Op::ThroughDouble: return static_cast<Number>(std::ldexp(static_cast<double>(left), operation.number));
    default: throw std::logic_error("not arithmetic");
  }
}

}  // namespace

Bits compute(const Expression& operation, Bits left, Bits right) {
  return fit(operation.type, isSigned(operation.operands[0].type) ? computeAs<Signed>(operation, left, right)
                                                                  : computeAs<Bits>(operation, left, right));
}

}  // namespace vernier::random_kernels
