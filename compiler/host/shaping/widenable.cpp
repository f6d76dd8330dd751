#include "compiler/host/shaping/widenable.h"

#include <llvm/Demangle/Demangle.h>

#include "compiler/host/kernel/callee_kinds.h"
#include "compiler/host/lanes/lanes.h"
#include "compiler/support/call_graph.h"

namespace vernier::compiler {
namespace {

/// Each block has a mask, so the time to compile grows with the square of their number.
constexpr size_t kMostBlocks = 2000;
/// Each is a loop over the lanes, which gains little and is slow to compile. A large struct of bytes leaves thousands.
constexpr ptrdiff_t kMostByteStores = 768;

bool isByteStore(const Instruction& instruction) {
  const auto* store = dyn_cast<StoreInst>(&instruction);
  return store != nullptr && store->getDataLayout().getTypeStoreSize(store->getAccessType()) == 1;
}

std::optional<Obstacle> findInCall(const CallBase& call) {
  const Function* callee = call.getCalledFunction();
  if (callee == nullptr)
    return Obstacle{&call, "a call through a pointer, to unknown code or code that may wait or is too large,"};
  const auto because = [&](const char* reason) {
    return Obstacle{&call,
                    formatted("a call of '{}', which {},", demangle(callee->getName().split('.').first), reason)};
  };
  if (calleeKindOf(*callee) == CalleeKind::Refused) return because("shares memory and cannot be vectorised");
  if (callee->isDeclaration() || isLibrary(*callee) || isCallee(*callee)) return std::nullopt;
  return because("is not inlined and may wait or is too large");
}

}  // namespace

std::optional<Obstacle> findUnwidenable(Function& function) {
  const auto widens = [](const Value* value) { return canWiden(*value->getType()); };
  if (!all_of(make_pointer_range(function.args()), widens))
    return Obstacle{&function.front().front(), "a value of vector type"};
  for (const Instruction& instruction : instructions(function)) {
    if (const auto* call = dyn_cast<CallBase>(&instruction)) {
      if (std::optional<Obstacle> obstacle = findInCall(*call)) return obstacle;
    }
    if (const auto* variable = dyn_cast<AllocaInst>(&instruction); variable != nullptr && !variable->isStaticAlloca())
      return Obstacle{variable, "a local array of variable size"};
    if (!widens(&instruction) || !all_of(instruction.operands(), widens))
      return Obstacle{&instruction, "a value of vector type"};
  }
  return std::nullopt;
}

std::optional<std::string> findExcess(const Function& function) {
  if (function.size() > kMostBlocks)
    return formatted("{} basic blocks, which is more than {}", function.size(), kMostBlocks);
  if (const ptrdiff_t stores = count_if(instructions(function), isByteStore); stores > kMostByteStores)
    return formatted("{} stores of single bytes, which is more than {}", stores, kMostByteStores);
  return std::nullopt;
}

}  // namespace vernier::compiler
