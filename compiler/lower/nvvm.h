// Removes what is particular to NVIDIA's flavour of the IR.
#pragma once

#include "compiler/support/ir.h"

namespace vernier::compiler {

/// Scopes of atomics and fences in the portable IR. The empty scope is the whole system.
inline constexpr const char* kBlockScope = "block";
inline constexpr const char* kDeviceScope = "device";

/// Leaves kernels and host-visible variables as the only external symbols, and drops what nothing reaches.
void keepOnlyEntryPoints(Module& module);

/// Gives each atomic the scope that the headers annotated its function with.
void applyAtomicScopes(Module& module);

/// Calls __vernier_nvvm_a_b instead of llvm.nvvm.a.b, where `library` has it.
void redirectIntrinsics(Module& module, const Module& library);

/// Turns the membar intrinsics into fence instructions.
void lowerFences(Module& module);

}  // namespace vernier::compiler
