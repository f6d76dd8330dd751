#include "compiler/host/kernel/shared_layout.h"

#include <llvm/IR/ReplaceConstant.h>

#include <cstddef>

#include "compiler/host/kernel/callee_kinds.h"
#include "compiler/host/kernel/debug_info.h"
#include "compiler/support/call_graph.h"

namespace vernier::compiler {
namespace {

constexpr Align kDynamicAlignment = Align::Constant<1024>();

struct Layout {
  void add(const SetVector<GlobalVariable*>& variables) {
    for (const GlobalVariable* variable : variables) {
      if (variable->isDeclaration() || offsets.contains(variable)) continue;
      // An array that starts on a cache line is read without split accesses.
      const uint64_t preferred = std::min<uint64_t>(PowerOf2Ceil(sizeOf(*variable) + 1) / 2, 64);
      const uint64_t offset = alignTo(end, std::max(variable->getAlign().valueOrOne().value(), preferred));
      offsets[variable] = offset;
      end = offset + sizeOf(*variable);
    }
  }

  DenseMap<const GlobalVariable*, uint64_t> offsets;
  uint64_t end = 0;
};

void applyLayout(Function& function, const Layout& layout, ContextAccess& contexts) {
  BasicBlock& entry = function.getEntryBlock();
  IRBuilder<> builder(&entry, entry.getFirstNonPHIOrDbgOrAlloca());
  Functions self;
  self.insert(&function);
  for (GlobalVariable* variable : sharedVariablesOf(self)) {
    Value* context = contexts.context(builder);
    Value* offset =
        variable->isDeclaration()
            ? readContext(builder, context, offsetof(abi::BlockContext, dynamicSharedOffset), builder.getInt32Ty())
            : builder.getInt32(layout.offsets.at(variable));
    Value* address = builder.CreatePtrAdd(
        readContext(builder, context, offsetof(abi::BlockContext, shared), variable->getType()), offset);
    describeSharedVariable(builder, *variable, address);
    variable->replaceUsesWithIf(address, [&](const Use& use) {
      const auto* user = dyn_cast<Instruction>(use.getUser());
      return user != nullptr && user->getFunction() == &function;
    });
  }
}

}  // namespace

void placeSharedVariables(Module& module, std::span<HostKernelCode> kernels) {
  ContextAccess contexts(module, kernels);
  SmallVector<Constant*> shared;
  for (GlobalVariable& variable : module.globals()) {
    if (variable.getAddressSpace() == kSharedSpace) shared.push_back(&variable);
  }
  convertUsersOfConstantsToInstructions(shared);

  // Kernels share the functions that were not inlined, so the variables of those come first and lie alike in all.
  Functions callees;
  for (const HostKernelCode& kernel : kernels) {
    const Functions reached = reachableFunctions(*kernel.thread);
    callees.insert_range(drop_begin(reached));
  }
  Layout common;
  common.add(sharedVariablesOf(callees));

  for (HostKernelCode& kernel : kernels) {
    Layout layout = common;
    layout.add(sharedVariablesOf(reachableFunctions(*kernel.thread)));
    kernel.dynamicSharedOffset = alignTo(layout.end, kDynamicAlignment);
    applyLayout(*kernel.thread, layout, contexts);
    for (const VectorVariant& variant : kernel.variants) applyLayout(*variant.function, layout, contexts);
  }
  callees.insert_range(make_pointer_range(make_filter_range(module, isCallee)));
  for (Function* callee : callees) applyLayout(*callee, common, contexts);
}

}  // namespace vernier::compiler
