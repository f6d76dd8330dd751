// Math on the host: SLEEF for whole vectors, and the C library for single values.
#pragma once

#include "compiler/support/ir.h"

namespace vernier::compiler {

bool hasVectorMath(const Function& function);
Value* callVectorMath(IRBuilderBase& builder, const Function& function, ArrayRef<Value*> arguments);

/// Sends the remaining calls of math functions to the C library.
void callHostMath(Module& module);

}  // namespace vernier::compiler
