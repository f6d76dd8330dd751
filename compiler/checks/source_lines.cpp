#include "compiler/checks/source_lines.h"

#include <llvm/IR/DebugInfoMetadata.h>

#include "compiler/support/source_errors.h"

namespace vernier::compiler {
namespace {

constexpr const char* kLine = "vernier.line";

/// An access that the optimiser has moved or merged has lost its line, and takes that of a neighbour in the data flow.
const DILocation* nearestLocation(const Instruction& instruction) {
  const auto of = [](const Value* value) {
    const auto* other = dyn_cast<Instruction>(value);
    return other != nullptr ? userLocation(*other) : nullptr;
  };
  if (const DILocation* own = of(&instruction)) return own;
  for (const Value* operand : reverse(instruction.operands())) {
    if (const DILocation* place = of(operand)) return place;
  }
  for (const User* user : instruction.users()) {
    if (const DILocation* place = of(user)) return place;
  }
  return nullptr;
}

}  // namespace

void keepSourceLines(Module& module) {
  for (Instruction* instruction : allOf(module)) {
    if (!instruction->mayReadOrWriteMemory() || isa<FenceInst>(instruction)) continue;
    if (const DILocation* place = nearestLocation(*instruction))
      setSourceLine(*instruction, {place->getFilename(), place->getLine()});
  }
}

SourceLine sourceLineOf(const Instruction& instruction) {
  const MDNode* kept = instruction.getMetadata(kLine);
  if (kept == nullptr) return {};
  return {cast<MDString>(kept->getOperand(0))->getString(),
          static_cast<uint32_t>(mdconst::extract<ConstantInt>(kept->getOperand(1))->getZExtValue())};
}

void setSourceLine(Instruction& instruction, const SourceLine& place) {
  LLVMContext& context = instruction.getContext();
  Constant* line = ConstantInt::get(Type::getInt32Ty(context), place.line);
  instruction.setMetadata(kLine,
                          MDNode::get(context, {MDString::get(context, place.file), ConstantAsMetadata::get(line)}));
}

}  // namespace vernier::compiler
