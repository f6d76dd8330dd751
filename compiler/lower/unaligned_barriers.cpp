#include "compiler/lower/unaligned_barriers.h"

#include "compiler/lower/counted_barriers.h"

namespace vernier::compiler {
namespace {

constexpr const char* kMark = "vernier-unaligned-barriers";

}  // namespace

void markUnalignedBarriers(Module& module) {
  SmallVector<Function*> reached;
  for (Function& function : module) {
    if (isBarrierIntrinsic(function) && !function.getName().contains(".aligned")) reached.push_back(&function);
  }
  while (!reached.empty()) {
    for (User* user : reached.pop_back_val()->users()) {
      auto* call = dyn_cast<CallBase>(user);
      if (call == nullptr || hasUnalignedBarriers(*call->getFunction())) continue;
      call->getFunction()->addFnAttr(kMark);
      reached.push_back(call->getFunction());
    }
  }
}

bool hasUnalignedBarriers(const Function& function) { return function.hasFnAttribute(kMark); }

}  // namespace vernier::compiler
