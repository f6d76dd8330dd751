// Giving a function a new signature.
#pragma once

#include "compiler/support/ir.h"

namespace vernier::compiler {

/// A new void function with `old`'s body, linkage and function attributes. The caller replaces the uses of `old`'s
/// arguments, and then calls replaceFunction.
Function& moveBody(Function& old, ArrayRef<Type*> parameters);

void replaceFunction(Function& old, Function& replacement);

}  // namespace vernier::compiler
