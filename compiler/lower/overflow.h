#pragma once

#include "compiler/support/ir.h"

namespace vernier::compiler {

/// Makes signed arithmetic wrap around, as hashes and random number generators expect. NVIDIA's compiler may assume
/// that it does not, but it knows too little, such as the sign of a thread's index, to make much of that.
///
/// An index and a loop's counter keep the assumption, since strides and trip counts follow from it. They are found by
/// their uses, so this is to be run after inlining, once variables are in registers.
void wrapSignedOverflow(Module& module);

}  // namespace vernier::compiler
