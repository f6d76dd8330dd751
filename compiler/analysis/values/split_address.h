// Finds the addresses that lie a constant distance apart, such as those of `p[3 * i]` and `p[3 * i + 1]`.
#pragma once

#include <tuple>
#include <vector>

#include "compiler/support/ir.h"

namespace vernier::compiler {

struct SplitAddress {
  /// A value and its factor, within the index of that number, or else at 0.
  using Term = std::tuple<unsigned, const Value*, int64_t>;

  /// An index of 32 bits, and the constant that is part of it.
  struct NarrowIndex {
    Value* value;
    int64_t constant;
  };

  /// All that is not constant. Two addresses with the same terms differ as their offsets do, unless an index wraps.
  std::vector<Term> terms;
  int64_t offset = 0;
  SmallVector<NarrowIndex, 2> indices;
  /// The parts of the indices that may wrap around. Two addresses that have the same wrap alike.
  std::vector<Term> wrapping;
};

SplitAddress splitAddress(Value& address);

}  // namespace vernier::compiler
