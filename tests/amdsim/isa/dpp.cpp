#include "tests/amdsim/isa/dpp.h"

#include "tests/amdsim/isa/operands.h"

namespace vernier::amdsim {

void executeWithDpp(Wave& wave, Instruction instruction) {
  const Dpp& dpp = *instruction.dpp;
  Operand& source = instruction.operands[instruction.firstSource()];
  const U64 active = wave.mask(kExec);
  U64 writing = 0;
  Lanes<U32> moved{};
  wave.forActiveLanes([&](unsigned lane) {
    const int column = dpp.columns[lane % 16];
    const unsigned from = lane / 16 * 16 + column;
    const bool isThere = column >= 0 && column < 16 && (active >> from & 1) != 0;
    if (isThere) moved[lane] = wave.vector(source)[from];
    const bool isEnabled = (dpp.rows >> lane / 16 & 1) != 0 && (dpp.banks >> lane % 16 / 4 & 1) != 0;
    writing |= U64{isEnabled && (isThere || dpp.readsZero)} << lane;
  });

  source.index = wave.vectors.size();
  wave.vectors.push_back(moved);
  wave.setMask(kExecOperand, writing);
  (*instruction.execute)(wave, instruction);
  wave.setMask(kExecOperand, active);
  wave.vectors.pop_back();
}

}  // namespace vernier::amdsim
