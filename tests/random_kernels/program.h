// A kernel as a tree: what the generator makes, the printer turns into CUDA, and the reference runs.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tests/random_kernels/launch.h"

namespace vernier::random_kernels {

/// Every pointer is to `unsigned`.
enum class Type : uint8_t { U32, I32, U64, I64, U128, I128, Pointer, ConstPointer, VolatilePointer };

enum class Op : uint8_t {
  // These have no operands. `number` is the value, the variable's index or the dimension.
  Constant,
  Variable,
  ThreadIndex,
  BlockSize,
  BlockIndex,
  ActiveMask,

  // As in C++. Only a shift's count, and what is added to a pointer, differs in type from the left side.
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  And,
  Or,
  Xor,
  ShiftLeft,
  ShiftRight,
  Less,
  Equal,
  Unequal,
  Both,
  Either,
  Select,
  Cast,

  Min,
  Max,
  CountOnes,
  FirstOne,
  MultiplyHigh,
  /// A hash of its operand, and a recursive function of a value and a depth.
  Mix,
  Recurse,
  /// The operand as a double, times two to the power of `number`, converted to the expression's type.
  ThroughDouble,

  /// Of a pointer and an index. `number` is the size of an element.
  Load,
  AtomicAdd,
  AtomicOr,
  AtomicExchange,
  AtomicCompareAndSwap,

  // The first operand is the mask. A shuffle then has a value, a lane or distance, and a width. Each of these is the
  // whole right side of an assignment.
  Ballot,
  Shuffle,
  ShuffleUp,
  ShuffleDown,
  ShuffleXor,
};

struct Expression {
  Expression(unsigned constant) : number(constant) {}
  Expression(Op op, Type type, std::vector<Expression> operands, int64_t number = 0);

  Op op = Op::Constant;
  Type type = Type::U32;
  std::vector<Expression> operands;
  int64_t number = 0;
};

/// Each says what a statement of its kind has as operands.
enum class Kind : uint8_t {
  /// A variable, and its value unless it is left unset or is an array.
  Declare,
  /// A variable or a load, and a value.
  Assign,
  /// A pointer, an index counted in fours, and four values.
  StoreFour,
  /// An atomic whose result is dropped.
  Evaluate,
  /// A condition. `other` is the else.
  If,
  /// A condition. `other` is the assignment that ends each round, if there is one.
  Loop,
  /// The same, but it may go round until another thread has done something.
  WaitingLoop,
  // The body is printed as a function, which is passed the variables that it names.
  Helper,
  NoInlineHelper,
  HelperWithoutReturn,
  Break,
  Continue,
  LeaveHelper,
  Return,
  /// `__syncthreads()`, and PTX's barrier, which the lanes of one warp may reach at different places.
  Barrier,
  UnalignedBarrier,
  SyncWarp,
  BlockFence,
  DeviceFence,
  Sleep,
};

struct Statement {
  Kind kind;
  std::vector<Expression> operands = {};
  std::vector<Statement> body = {};
  std::vector<Statement> other = {};
  /// Statements with the same number, other than 0, can be left out together, and the result is still determined.
  unsigned piece = 0;
};

using Statements = std::vector<Statement>;

enum class Storage : uint8_t { Scalar, LocalArray, SharedArray };

struct Variable {
  std::string name;
  Type type;
  Storage storage = Storage::Scalar;
  unsigned length = 0;
};

/// The indices of the kernel's parameters among its variables.
enum Parameter : uint8_t { kIn, kOut, kN };

struct Kernel {
  std::string name;
  std::vector<Variable> variables = {{"in", Type::ConstPointer}, {"out", Type::Pointer}, {"n", Type::U32}};
  Statements body;
  /// The highest number of a piece. One that holds others has a higher number than they have.
  unsigned pieces = 0;
  /// It is launched once with each.
  std::vector<Shape> shapes;
  unsigned outputWords = kArraysStart;
  /// The names of the idioms that it holds.
  std::vector<std::string> idioms;
};

inline bool isPointer(Type type) { return type >= Type::Pointer; }
inline bool isWarpOperation(Op op) { return op >= Op::Ballot; }
inline bool isHelper(Kind kind) { return kind >= Kind::Helper && kind <= Kind::HelperWithoutReturn; }

}  // namespace vernier::random_kernels
