// Decodes machine code, each instruction once.
#pragma once

#include <unordered_map>

#include "tests/amdsim/gpu/address_space.h"
#include "tests/amdsim/isa/instruction.h"
#include "tests/amdsim/machine.h"

namespace vernier::amdsim {

class CodeCache {
 public:
  CodeCache(const GpuModel& model, AddressSpace& memory) : model_(model), memory_(memory) {}

  /// Stops the run at an instruction that the interpreter does not know.
  const Instruction& at(uint64_t address, unsigned lanes);
  /// As on hardware, code that has been replaced goes on running until this is called.
  void clear();

 private:
  /// The same bits name other registers in a wave of another size.
  struct ForWaveSize {
    std::shared_ptr<void> disassembler;
    std::unordered_map<uint64_t, Instruction> decoded;
  };

  Instruction decode(void* disassembler, uint64_t address);

  const GpuModel& model_;
  AddressSpace& memory_;
  ForWaveSize wave32_;
  ForWaveSize wave64_;
};

}  // namespace vernier::amdsim
