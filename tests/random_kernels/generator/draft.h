// A kernel while it is being generated: its variables, its source of chance, and what the idioms must know of each
// other.
#pragma once

#include <optional>
#include <random>

#include "tests/random_kernels/generator/notation.h"

namespace vernier::random_kernels {

/// Which threads agree on a value, or reach a statement together.
enum class Scope : uint8_t { Thread, Warp, Block };

/// Where a statement stands.
struct Place {
  Scope scope = Scope::Block;
  int depth = 0;
  /// The scopes of the bodies that a `break` and a helper's `return` would leave, if they may be left.
  std::optional<Scope> loop;
  std::optional<Scope> helper;
  bool mayReturn = true;
  /// Of the innermost loop. A statement that has none runs at most once.
  std::optional<Expression> counter;

  Place inside(Scope narrower) const;
  /// The same, for statements in the middle of an idiom, which no jump may leave.
  Place enclosed(Scope narrower) const;
};

class Draft;

struct Idiom {
  const char* name;
  /// The narrowest scope at which it can stand.
  Scope scope;
  /// Whether it fails if a thread has returned.
  bool needsAllThreads;
  Statements (*make)(Draft&, const Place&);
};

class Draft {
 public:
  explicit Draft(unsigned seed);
  /// Puts the body between the declarations and the store of each thread's result.
  Kernel finish(const Statements& body);

  // Arguments draw on these in the order that clang evaluates them, so a seed is tied to that compiler.
  unsigned below(size_t limit) { return random_() % limit; }
  bool oneIn(unsigned cases) { return below(cases) == 0; }
  template <typename T = Expression>
  T pick(std::initializer_list<std::type_identity_t<T>> choices) {
    return choices.begin()[below(choices.size())];
  }

  /// Marks statements that no others depend on.
  Statements piece(Statements statements);

  /// A new variable, which the caller declares.
  Expression fresh(const std::string& stem, Type type = Type::U32);
  /// A new variable that the whole kernel sees.
  Expression atStart(const std::string& name, const Expression& value);
  void clearAtStart(const Expression& word) { start_ += assign(word, 0); }
  Expression localArray(unsigned length);
  /// Words for the block. Shared ones start unset, and global ones start as zeros and are part of the result.
  Expression sharedArray(Type type, unsigned length = kLargestBlock);
  Expression globalArray(Type type, unsigned length = kLargestBlock);
  Expression anyArray(Type type, unsigned length = kLargestBlock);
  /// Words for the whole grid, in global memory.
  Expression gridArray(unsigned length);

  /// One of a, b and c, which any statement may change.
  Expression variable() { return pick({a, b, c}); }
  /// One of the thread's own words of the result.
  Expression ownWord() { return at(out, g * 4 + below(4)); }
  Expression value(Scope scope, const Place& place);
  Expression condition(Scope scope, const Place& place);
  /// A thread of the same warp. A compiler cannot tell a hidden one from the thread itself.
  Expression partner();
  Expression hiddenPartner();

 private:
  Expression add(Variable variable);
  Expression threadValue(const Place& place);
  Expression inputIndex(const Place& place);
  Expression presentThread(const Expression& thread) const;

  std::mt19937 random_;
  Kernel kernel_;
  Statements start_;

 public:
  const bool hasPartialWarps;
  const Expression in{Op::Variable, Type::ConstPointer, {}, kIn};
  const Expression out{Op::Variable, Type::Pointer, {}, kOut};
  const Expression n{Op::Variable, Type::U32, {}, kN};
  /// The size of the block, and the thread's index in the block and in the grid.
  const Expression size, t, g;
  /// The thread's lane and warp, the warp's first thread, and how many lanes it has.
  const Expression lane, warp, base, lanes;
  /// All threads of a block agree on u.
  const Expression a, b, c, u;

  /// Pointers to four words of the thread's own, and a wide integer, once an idiom has brought them in.
  std::vector<Expression> pointers;
  std::optional<Expression> wide;

  /// The idioms that this kernel draws on, and how many more statements and idioms it has room for.
  std::vector<const Idiom*> idioms;
  int statementsLeft = 0;
  int idiomsLeft = 0;
  std::vector<std::string> idiomsUsed;

  bool someMayHaveReturned = false;
  /// The loop being generated holds an idiom that needs all threads.
  bool loopNeedsAllThreads = false;
  /// Lanes have waited for each other, after which a GPU does not bring them together unasked.
  bool lanesMayBeApart = false;
};

}  // namespace vernier::random_kernels
