// PTX computes addresses as integers. The optimiser can follow only pointers, and without them no local variable would
// reach a register, and no generic access would learn its address space.
#pragma once

#include "compiler/support/ir.h"

namespace vernier::compiler {

/// Named metadata of a module that has code from PTX.
inline constexpr const char* kIntegerAddressesMark = "vernier.integer.addresses";

/// Rewrites each sum of one pointer and some integers as pointer arithmetic. As in C, such a sum is taken to stay in
/// the object that it started in. Does nothing to a module without the mark.
void recoverPointers(Module& module);

}  // namespace vernier::compiler
