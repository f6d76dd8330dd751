#pragma once

#include <span>

#include "compiler/host/kernel/kernel_code.h"

namespace vernier::compiler {

/// The pass `mark-spare-threads`. The scalar form of a kernel with a vector path serves only old CPUs and rare
/// launches, yet would take a quarter of the time to compile.
/// Expects: threads that have been simplified, and that nothing will be inlined into.
/// Leaves: `optnone` on each such thread. The optimiser then passes it over, and the code generator selects its
/// instructions the quick way, but still keeps its values in registers.
void markSpareThreads(std::span<const HostKernelCode> kernels);

}  // namespace vernier::compiler
