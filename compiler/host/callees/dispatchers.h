// A call through a pointer, as a choice between direct calls. A gang then runs each target once, for the lanes that
// name it.
#pragma once

#include "compiler/support/ir.h"

namespace vernier::compiler {

/// Whether some function of the module fits a call of this type, and all that do have bodies.
bool canDispatch(Module& module, const FunctionType& type);

/// A function that takes a pointer and then the parameters of `type`, and calls what the pointer names. It finds that
/// by a number in front of the target's code, and ends the launch with a trap if no function of the type has it.
Function& createDispatcher(Module& module, FunctionType& type);

}  // namespace vernier::compiler
