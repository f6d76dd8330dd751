#include "compiler/ptx/translate/missing_features.h"

#include <llvm/ADT/MapVector.h>

#include "compiler/lower/interface.h"

namespace vernier::compiler::ptx {
namespace {

constexpr std::array<StringRef, 9> kInstructions{
    "clusterlaunchcontrol", "getctarank", "istypep", "mapa", "multimem", "stmatrix", "tcgen05", "tensormap", "wgmma"};
/// These two are the starts of names.
constexpr std::array<StringRef, 14> kModifiers{"2dms", "a2dms",       "bulk", "cluster",        "complete_tx",
                                               "e2m",  "e3m",         "e4m3", "e5m2",           "expect_tx",
                                               "ue",   "num_samples", "kind", "shared::cluster"};
constexpr std::array<StringRef, 7> kRegisters{"%aggr_smem_size",      "%cluster",  "%current_graph_exec",
                                              "%is_explicit_cluster", "%ncluster", "%reserved_smem_offset",
                                              "%total_smem_size"};

bool startsWithAny(StringRef word, ArrayRef<StringRef> starts) {
  return any_of(starts, [&](StringRef start) { return word.starts_with(start); });
}

}  // namespace

bool namesMissingFeature(const Statement& instruction) {
  return is_contained(kInstructions, StringRef(instruction.opcode)) ||
         any_of(instruction.modifiers, [](StringRef modifier) { return startsWithAny(modifier, kModifiers); }) ||
         any_of(instruction.operands, [](const Operand& operand) { return startsWithAny(operand.name, kRegisters); });
}

void refuseFunction(Function& function, StringRef cause) {
  const GlobalValue::LinkageTypes linkage = function.getLinkage();
  function.deleteBody();
  function.setLinkage(linkage);
  function.addFnAttr(kRefusalAttribute, cause);
  IRBuilder<> body(BasicBlock::Create(function.getContext(), "", &function));
  body.CreateCall(function.getParent()->getOrInsertFunction("__vernier_trap", body.getVoidTy()))->setConvergent();
  body.CreateUnreachable();
}

void refuseCallers(Module& linked) {
  MapVector<User*, StringRef> causes;
  for (Function& function : linked) {
    if (function.hasFnAttribute(kRefusalAttribute))
      causes[&function] = function.getFnAttribute(kRefusalAttribute).getValueAsString();
  }
  SmallVector<std::pair<Function*, StringRef>> kernels;
  for (size_t next = 0; next < causes.size(); ++next) {
    const auto [used, cause] = causes.begin()[static_cast<ptrdiff_t>(next)];
    if (auto* function = dyn_cast<Function>(used); function != nullptr && isKernel(*function))
      kernels.emplace_back(function, cause);
    for (User* user : used->users()) {
      auto* instruction = dyn_cast<Instruction>(user);
      causes.try_emplace(instruction != nullptr ? instruction->getFunction() : user, cause);
    }
  }
  for (const auto& [kernel, cause] : kernels) refuseFunction(*kernel, cause);
}

}  // namespace vernier::compiler::ptx
