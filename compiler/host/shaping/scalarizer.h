#pragma once

#include "compiler/support/ir.h"

namespace vernier::compiler {

/// The pass `take-vectors-apart`. A gang has one element for each lane, and no room for a thread's own vectors.
/// Expects: the code of one thread.
/// Leaves: scalars in place of vectors, also where they are reduced or taken for other bits. Only calls and structs may
/// still have one.
void takeVectorsApart(Function& function);

}  // namespace vernier::compiler
