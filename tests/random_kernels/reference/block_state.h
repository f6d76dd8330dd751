// The variables and memory of one block in the reference, and what expressions and statements do with them.
#pragma once

#include <deque>
#include <optional>

#include "tests/random_kernels/reference/arithmetic.h"

namespace vernier::random_kernels {

/// Empty while it is unset.
using Value = std::optional<Bits>;
using Memory = std::vector<std::optional<uint32_t>>;

/// Lanes of one warp that take a step together.
struct Group {
  unsigned warp = 0;
  uint32_t lanes = 0;

  bool has(unsigned lane) const { return (lanes >> lane & 1) != 0; }
};

/// Throws if a thread uses an unset value or goes outside an array. It refers to the kernel and to global memory.
class BlockState {
 public:
  BlockState(const Kernel& kernel, Shape shape, unsigned block, Memory& in, Memory& out);

  Bits valueOf(const Expression& expression, const Group& group, unsigned lane);
  /// All lanes read before any of them writes.
  void execute(const Statement& statement, const Group& group);

 private:
  /// Only a copy or a shuffle may pass on an unset value.
  Value copyOf(const Expression& expression, const Group& group, unsigned lane);
  Value shuffled(const Expression& shuffle, const Group& group, unsigned lane);
  Bits ballot(const Expression& vote, const Group& group, unsigned lane);
  Bits atomic(const Expression& update, const Group& group, unsigned lane);
  Bits addressOf(const Expression& load, const Group& group, unsigned lane);
  std::optional<uint32_t>& wordAt(Bits address);
  Value& variable(int64_t index, const Group& group, unsigned lane);
  Bits pointerTo(Memory& memory);

  const Kernel& kernel_;
  Shape shape_;
  unsigned block_;
  /// By thread, and then by index.
  std::vector<std::vector<Value>> variables_;
  std::deque<Memory> arrays_;
  /// A pointer has a place in this list in its upper half, and counts bytes in its lower.
  std::vector<Memory*> objects_;
};

}  // namespace vernier::random_kernels
