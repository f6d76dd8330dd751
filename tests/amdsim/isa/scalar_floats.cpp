// gfx12's floating-point operations on scalar registers. Each is a vector operation, done on one lane.

#include "tests/amdsim/isa/lanewise.h"

namespace vernier::amdsim {
namespace {

void executeOnOneLane(Wave& wave, const Semantics& semantics, const Instruction& instruction) {
  const U64 active = wave.mask(kExec);
  wave.setMask(kExecOperand, 1);
  semantics(wave, instruction);
  wave.setMask(kExecOperand, active);
}

Semantics arithmetic(const Semantics& semantics) {
  return [semantics](Wave& wave, Instruction instruction) {
    const Operand spare{.kind = Operand::Kind::Vector, .index = static_cast<unsigned>(wave.vectors.size())};
    const Operand result = std::exchange(instruction.operands[0], spare);
    wave.vectors.push_back({scalarSource<U32>(wave, result)});
    executeOnOneLane(wave, semantics, instruction);
    writeScalar(wave, result, 32, wave.vectors.back()[0]);
    wave.vectors.pop_back();
  };
}

Semantics comparison(const Semantics& semantics) {
  return [semantics](Wave& wave, Instruction instruction) {
    instruction.operands.insert(instruction.operands.begin(), kExecOperand);
    const auto intoScc = [&](Wave& narrowed, const Instruction& compare) {
      semantics(narrowed, compare);
      narrowed.scc = narrowed.mask(kExec) != 0;
    };
    executeOnOneLane(wave, intoScc, instruction);
  };
}

}  // namespace

void addScalarFloats(SemanticsTable& table) {
  const auto add = [&](const char* scalar, const char* vector, const char* names, auto adapt) {
    for (const std::string& name : splitList(names, " "))
      table.add(withSuffix(scalar, name), adapt(*table.find(withSuffix(vector, name))));
  };
  add("s_%_f32", "v_%_f32",
      "add sub mul fmac fmaak fmamk min_num max_num minimum maximum ceil floor trunc rndne cvt_i32 cvt_u32",
      arithmetic);
  add("s_cvt_f32_%", "v_cvt_f32_%", "i32 u32", arithmetic);
  add("v_s_%_f32", "v_%_f32", "exp log rcp rsq sqrt", arithmetic);
  add("s_cmp_%_f32", "v_cmp_%_f32", "eq lt le gt ge lg o u neq nlt nle ngt nge nlg", comparison);
}

}  // namespace vernier::amdsim
