// Atomics on coherent host memory cross PCI Express, which has only add, exchange and compare-and-swap, and on some
// machines not even those. Only the address tells whether one has to cross, so each launch lists the host's ranges.
#pragma once

#include "compiler/support/ir.h"

namespace llvm {
class TargetMachine;
}

namespace vernier::compiler {

/// Sends the other operations through compare-and-swap where their address may be the host's, and has each atomic
/// report it if the machine would lose it. For optimised code, whose address spaces are known. Returns whether it has
/// left calls of devicelib/amdgpu/host_atomics.cpp.
bool guardHostAtomics(Module& module, const TargetMachine& machine);

}  // namespace vernier::compiler
