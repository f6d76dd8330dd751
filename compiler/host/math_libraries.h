// Math on the host: SLEEF for whole vectors, and mostly the C library for single values.
#pragma once

#include "compiler/support/ir.h"

namespace vernier::compiler {

bool hasVectorMath(const Function& function);
Value* callVectorMath(IRBuilderBase& builder, const Function& function, ArrayRef<Value*> arguments);

/// Sends the remaining calls of math functions to the libraries' scalar functions.
void callHostMath(Module& module);

}  // namespace vernier::compiler
