// Symbols beside a kernel, which tell the runtime what the kernel may do with the host's memory.
#pragma once

#include "common/kernel_abi.h"
#include "compiler/support/ir.h"

namespace vernier::compiler {

/// False for shared and local memory, and for the module's own variables.
bool mayBeHostMemory(const Value& pointer);

/// Gives a symbol to each kernel that may reach a function with the property. Returns all functions that may reach one.
std::vector<Function*> markKernels(Module& module, const char* suffix, function_ref<bool(Function&)> hasProperty);

/// Marks the kernels that poll memory, or order their accesses at the system's scope. Needs the loops of the source.
void markConcurrentKernels(Module& module);

}  // namespace vernier::compiler
