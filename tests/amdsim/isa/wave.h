// One wavefront: its registers, and the loop that runs it.
#pragma once

#include <array>
#include <bit>
#include <span>

#include "tests/amdsim/gpu/scalar_cache.h"
#include "tests/amdsim/isa/code_cache.h"
#include "tests/amdsim/stop.h"

namespace vernier::amdsim {

template <typename T>
using Lanes = std::array<T, 64>;

struct Wave {
  enum class State : uint8_t { Running, Sleeping, AtBarrier, Ended };

  /// Runs until the state changes or the budget is spent. Returns how many instructions that was.
  uint64_t run(CodeCache& code, uint64_t budget);

  uint64_t pair(unsigned index) const { return uint64_t{scalars[index + 1]} << 32 | scalars[index]; }
  void setPair(unsigned index, uint64_t value) {
    scalars[index] = static_cast<uint32_t>(value);
    scalars[index + 1] = value >> 32;
  }
  /// One bit for each lane.
  uint64_t mask(unsigned index) const { return lanes == 64 ? pair(index) : scalars[index]; }
  void setMask(const Operand& destination, uint64_t value);

  template <typename Body>
  void forActiveLanes(Body body) const {
    for (uint64_t left = mask(kExec); left != 0; left &= left - 1) body(static_cast<unsigned>(std::countr_zero(left)));
  }

  /// One of the registers that an operand spans.
  Lanes<uint32_t>& vector(const Operand& operand, unsigned word = 0) {
    const unsigned index = operand.index + word + (operand.kind == Operand::Kind::Accumulator ? firstAccumulator : 0);
    if (index >= vectors.size()) throw Violation{"a register past those that the kernel's descriptor asks for"};
    return vectors[index];
  }

  const GpuModel* model = nullptr;
  AddressSpace* memory = nullptr;
  ScalarCache* scalarCache = nullptr;
  std::span<char> lds;
  /// This wave's slot of the queue's scratch memory.
  uint64_t scratchAddress = 0;
  std::span<char> scratch;

  unsigned lanes = 0;
  State state = State::Running;
  /// Of the next instruction.
  uint64_t pc = 0;
  /// The rounding and denormal fields of the mode register.
  uint32_t mode = 0;
  bool scc = false;
  /// On gfx9, a bit for each of three sources and the result that m0 is added to.
  unsigned indexedOperands = 0;
  /// Whether anything but a scalar instruction has run.
  bool usedLanes = false;

  std::array<uint32_t, kScalarCount> scalars{};
  std::vector<Lanes<uint32_t>> vectors;
  unsigned firstAccumulator = 0;
};

}  // namespace vernier::amdsim
