#include "tests/random_kernels/reference/block_state.h"

#include <array>
#include <stdexcept>

namespace vernier::random_kernels {
namespace {

template <typename T>
T mustBeSet(const std::optional<T>& value) {
  if (!value) throw std::logic_error("a use of an unset value");
  return *value;
}

unsigned sourceLane(Op op, unsigned lane, unsigned argument, unsigned width) {
  const unsigned first = lane / width * width;
  switch (op) {
    case Op::ShuffleUp: return lane >= first + argument ? lane - argument : lane;
    case Op::ShuffleDown: return lane + argument < first + width ? lane + argument : lane;
    case Op::ShuffleXor: return (lane ^ argument) < first + width ? lane ^ argument : lane;
    default: return first + argument % width;
  }
}

}  // namespace

BlockState::BlockState(const Kernel& kernel, Shape shape, unsigned block, Memory& in, Memory& out)
    : kernel_(kernel), shape_(shape), block_(block) {
  std::vector<Value> common(kernel.variables.size());
  common[kIn] = pointerTo(in);
  common[kOut] = pointerTo(out);
  common[kN] = kParameter;
  const auto allocate = [&](Storage storage, std::vector<Value>& values) {
    for (size_t index = 0; index < values.size(); ++index) {
      const Variable& array = kernel.variables[index];
      if (array.storage == storage) values[index] = pointerTo(arrays_.emplace_back(array.length));
    }
  };
  allocate(Storage::SharedArray, common);
  variables_.assign(shape.threads(), common);
  for (std::vector<Value>& own : variables_) allocate(Storage::LocalArray, own);
}

Bits BlockState::pointerTo(Memory& memory) {
  objects_.push_back(&memory);
  return Bits{objects_.size() - 1} << 64;
}

std::optional<uint32_t>& BlockState::wordAt(Bits address) {
  Memory& memory = *objects_.at(address >> 64);
  const uint64_t index = static_cast<uint64_t>(address) / 4;
  if (index >= memory.size()) throw std::logic_error("an access outside an array");
  return memory[index];
}

Value& BlockState::variable(int64_t index, const Group& group, unsigned lane) {
  return variables_[group.warp * kWarp + lane][index];
}

Bits BlockState::addressOf(const Expression& load, const Group& group, unsigned lane) {
  return valueOf(load.operands[0], group, lane) + load.number * valueOf(load.operands[1], group, lane);
}

Bits BlockState::atomic(const Expression& update, const Group& group, unsigned lane) {
  const auto operand = [&](size_t index) { return valueOf(update.operands[index], group, lane); };
  std::optional<uint32_t>& word = wordAt(operand(0));
  const uint32_t old = mustBeSet(word);
  switch (update.op) {
    case Op::AtomicAdd: word = old + operand(1); break;
    case Op::AtomicOr: word = old | operand(1); break;
    case Op::AtomicExchange: word = operand(1); break;
    default: word = old == operand(1) ? operand(2) : old;
  }
  return old;
}

Bits BlockState::ballot(const Expression& vote, const Group& group, unsigned lane) {
  const Group voters{group.warp, group.lanes & static_cast<uint32_t>(valueOf(vote.operands[0], group, lane))};
  uint32_t votes = 0;
  for (unsigned voter = 0; voter < kWarp; ++voter) {
    if (voters.has(voter) && valueOf(vote.operands[1], group, voter) != 0) votes |= 1U << voter;
  }
  return votes;
}

Value BlockState::shuffled(const Expression& shuffle, const Group& group, unsigned lane) {
  const unsigned source = sourceLane(shuffle.op, lane, valueOf(shuffle.operands[2], group, lane),
                                     valueOf(shuffle.operands[3], group, lane));
  return group.has(source) ? copyOf(shuffle.operands[1], group, source) : std::nullopt;
}

Value BlockState::copyOf(const Expression& expression, const Group& group, unsigned lane) {
  if (expression.op == Op::Variable) return variable(expression.number, group, lane);
  if (expression.op >= Op::Shuffle) return shuffled(expression, group, lane);
  return valueOf(expression, group, lane);
}

Bits BlockState::valueOf(const Expression& expression, const Group& group, unsigned lane) {
  const auto operand = [&](size_t index) { return valueOf(expression.operands[index], group, lane); };
  const unsigned thread = group.warp * kWarp + lane;
  switch (expression.op) {
    case Op::Constant: return expression.number;
    case Op::Variable: return mustBeSet(variable(expression.number, group, lane));
    case Op::ThreadIndex:
      return std::array{thread % shape_.x, thread / shape_.x % shape_.y,
                        thread / shape_.x / shape_.y}[expression.number];
    case Op::BlockSize: return std::array{shape_.x, shape_.y, shape_.z}[expression.number];
    case Op::BlockIndex: return block_;
    case Op::ActiveMask: return group.lanes;
    case Op::Both: return operand(0) != 0 && operand(1) != 0;
    case Op::Either: return operand(0) != 0 || operand(1) != 0;
    case Op::Select: return operand(operand(0) != 0 ? 1 : 2);
    case Op::Load: {
      const Bits address = addressOf(expression, group, lane);
      return (mustBeSet(wordAt(address)) >> address % 4 * 8) % (Bits{1} << expression.number * 8);
    }
    case Op::AtomicAdd:
    case Op::AtomicOr:
    case Op::AtomicExchange:
    case Op::AtomicCompareAndSwap: return atomic(expression, group, lane);
    case Op::Ballot: return ballot(expression, group, lane);
    default:
      const Bits left = operand(0);
      const Bits right = expression.operands.size() > 1 ? operand(1) : 0;
      return isPointer(expression.type) ? left + 4 * right : compute(expression, left, right);
  }
}

void BlockState::execute(const Statement& statement, const Group& group) {
  const std::vector<Expression>& operands = statement.operands;
  if (operands.empty()) return;
  const Expression& target = operands[0];
  std::vector<std::pair<Value*, Value>> assignments;
  std::vector<std::pair<Bits, uint32_t>> stores;
  for (unsigned lane = 0; lane < kWarp; ++lane) {
    if (!group.has(lane)) continue;
    const auto operand = [&](size_t index) { return valueOf(operands[index], group, lane); };
    if (statement.kind == Kind::Evaluate) {
      operand(0);
    } else if (statement.kind == Kind::StoreFour) {
      for (size_t word = 0; word < 4; ++word)
        stores.emplace_back(operand(0) + 16 * operand(1) + 4 * word, operand(2 + word));
    } else if (target.op == Op::Load) {
      stores.emplace_back(addressOf(target, group, lane), operand(1));
    } else if (kernel_.variables[target.number].storage == Storage::Scalar) {
      assignments.emplace_back(&variable(target.number, group, lane),
                               operands.size() > 1 ? copyOf(operands[1], group, lane) : std::nullopt);
    }
  }
  for (const auto& [variable, value] : assignments) *variable = value;
  for (const auto& [address, word] : stores) wordAt(address) = word;
}

}  // namespace vernier::random_kernels
