// `asm` statements in device code.
#pragma once

#include "compiler/support/ir.h"

namespace vernier::compiler::ptx {

/// Makes each a call of a function that does what its PTX says. One that cannot be translated stays, since no kernel
/// may reach it.
void translateInlineAssembly(Module& module);
std::string whyNotTranslated(const CallBase& assembly);

/// To be run after inlining. The carry flag, and a register that one statement declares for later ones, become
/// variables of the function that they have ended up in, and `exit` in a kernel becomes a return.
void joinInlineAssembly(Module& module);

}  // namespace vernier::compiler::ptx
