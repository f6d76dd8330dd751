#include "compiler/checks/checks.h"

#include "compiler/checks/access_checks.h"
#include "compiler/checks/order_checks.h"
#include "compiler/checks/source_lines.h"
#include "compiler/lower/matrices/expansion.h"
#include "compiler/lower/primitives.h"
#include "compiler/support/call_graph.h"

namespace vernier::compiler {
namespace {

using abi::CheckTool;

constexpr const char* kRequest = "vernier.checks";

std::optional<CheckTool> requestedTool(const Module& module) {
  const NamedMDNode* request = module.getNamedMetadata(kRequest);
  if (request == nullptr) return std::nullopt;
  const std::string_view name = cast<MDString>(request->getOperand(0)->getOperand(0))->getString();
  return static_cast<CheckTool>(find(abi::kCheckToolNames, name) - abi::kCheckToolNames.begin());
}

/// Into each lane's own accesses, which can then be checked like any others.
void expandTileAccesses(Function& function) {
  for (CallInst* call : allOf<CallInst>(function)) {
    if (!usesTile(*call)) continue;
    const SourceLine place = sourceLineOf(*call);
    const DenseSet<Instruction*> old(from_range, allOf(function));
    expandMatrixOperation(*call);
    for (Instruction& each : instructions(function)) {
      if (!old.contains(&each) && each.mayReadOrWriteMemory()) setSourceLine(each, place);
    }
  }
}

}  // namespace

void askForChecks(Module& module, CheckTool tool) {
  LLVMContext& context = module.getContext();
  module.getOrInsertNamedMetadata(kRequest)->addOperand(
      MDNode::get(context, MDString::get(context, abi::kCheckToolNames[static_cast<size_t>(tool)])));
}

void addChecks(Module& module) {
  const std::optional<CheckTool> tool = requestedTool(module);
  if (!tool) return;
  keepSourceLines(module);
  CheckWriter writer(module);
  unsigned meetingBits = 0;
  for (Function& function : module) {
    if (function.isDeclaration() || isLibrary(function)) continue;
    if (tool == CheckTool::Synccheck) {
      checkMeetings(function, writer, meetingBits);
      continue;
    }
    expandTileAccesses(function);
    if (tool == CheckTool::Racecheck) checkOrdering(function, writer);
    checkAccesses(function, *tool, writer);
  }
}

}  // namespace vernier::compiler
