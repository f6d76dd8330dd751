// `asm` statements in device code.
#pragma once

#include "compiler/support/ir.h"

namespace vernier::compiler::ptx {

/// Marks an `exit` that a `trap` follows, which is how LLVM writes a place that cannot be reached.
inline constexpr const char* kExitBeforeTrap = "vernier.ptx.before.trap";

/// Makes each a call of a function that does what its PTX says. One that cannot be translated stays, since no kernel
/// may reach it.
void translateInlineAssembly(Module& module);
std::string whyNotTranslated(const CallBase& assembly);

/// To be run after inlining. The carry flag, and a register that one statement declares for later ones, become
/// variables of the function that they have ended up in, and `exit` in a kernel becomes a return. Elsewhere it gives
/// way to a `trap` that follows it.
void joinInlineAssembly(Module& module);

}  // namespace vernier::compiler::ptx
