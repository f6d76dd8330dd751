// Runs LLVM's own passes, named as for `opt -passes`.
#pragma once

#include <string_view>

#include "compiler/support/ir.h"

namespace llvm {
class TargetMachine;
}

namespace vernier::compiler {

/// With no machine, the passes assume a GPU in general: branches may diverge, and address space 0 is the generic one.
void runPasses(Module& module, std::string_view pipeline, TargetMachine* machine = nullptr);
void runPasses(Function& function, std::string_view pipeline, TargetMachine* machine = nullptr);

/// Catches a fault of ours before it becomes wrong code.
Status verify(const Module& module, std::string_view stage);

}  // namespace vernier::compiler
