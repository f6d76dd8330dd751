// -ftz=true. It is done in code, since the CPU's own mode would flush doubles too.
#pragma once

#include "compiler/support/ir.h"

namespace vernier::compiler {

/// A zero of the value's sign if its magnitude is below `smallestNormal`, and otherwise the value.
Value* flushedBelow(IRBuilderBase& builder, Value* value, double smallestNormal);

/// In each function that clang has marked for it, flushes the `float` operands and results of arithmetic, comparisons,
/// conversions and math functions, and removes the mark. To be run before the device library is linked.
void flushDenormals(Module& module);

}  // namespace vernier::compiler
