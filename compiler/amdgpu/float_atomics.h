#pragma once

#include "compiler/support/machine_code.h"

namespace vernier::compiler {

/// LLVM sums what a wave's lanes add to one address, and then adds the sum. For floats, no order of single additions
/// rounds like that. So this leaves them to the hardware one by one. Where the hardware has only compare-and-swap, the
/// wave makes its lanes' additions in turn, and swaps once.
extern const GeneratorStep kAddFloatsInTurn;

}  // namespace vernier::compiler
