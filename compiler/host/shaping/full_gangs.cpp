#include "compiler/host/shaping/full_gangs.h"

#include "compiler/analysis/values/divergence.h"

namespace vernier::compiler {

bool gainsFromFullGangs(Function& thread, unsigned lanes) {
  const Divergence full(thread, {lanes, abi::GangLayout::WholeRows});
  const Divergence any(thread, {lanes, abi::GangLayout::Rows});
  const auto varies = [&](const Value* value) { return !full.shapeOf(value).isUniform(); };
  for (const Divergence::Step& step : full.steps()) {
    for (const Instruction& instruction : *step.block) {
      if (full.shapeOf(&instruction) != any.shapeOf(&instruction)) return true;
      if (step.deferred.empty() && instruction.mayReadOrWriteMemory() && any_of(instruction.operands(), varies))
        return true;
    }
  }
  return false;
}

}  // namespace vernier::compiler
