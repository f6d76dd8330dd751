// Prepares the functions that a kernel calls for the vector path, and decides how a gang is to call each.
#pragma once

#include <span>

#include "compiler/host/kernel/kernel_code.h"

namespace vernier::compiler {

/// The pass `prepare-callees`.
/// Expects: the code of one thread, which only the vectorizer will read.
/// Leaves: calls of simplified copies, each with its CalleeKind, wherever copyCallees allows.
void prepareCallees(Function& thread, unsigned lanes);

/// The instructions that each variant of a thread has to widen.
unsigned sizeWithCallees(Function& thread);

/// Once all variants are built: erases the callees that none needs, makes the others check the stack, and sets each
/// kernel's gangsMakeCalls.
void finishCallees(std::span<HostKernelCode> kernels);

}  // namespace vernier::compiler
