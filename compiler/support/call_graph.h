// What a function reaches through calls and constants.
#pragma once

#include <llvm/ADT/SetVector.h>

#include "compiler/support/ir.h"

namespace vernier::compiler {

using Functions = SetVector<Function*>;

/// The symbols that an instruction names, directly, inside constant expressions, or through the initialisers of those.
SetVector<GlobalValue*> symbolsUsedBy(const Instruction& instruction);

/// `root`, and the functions that it may enter. An indirect call may enter any whose address is taken.
Functions reachableFunctions(Function& root);

/// The functions with a body that a call may enter, however deep.
Functions functionsEnteredBy(const CallBase& call);

/// The device library's own functions are not inlined. They keep their memory to themselves, and never wait.
inline bool isLibrary(const Function& function) { return function.hasFnAttribute(Attribute::NoInline); }

/// `root`, and those of the functions that it may enter which are the program's own.
Functions reachableUserFunctions(Function& root);

SetVector<GlobalVariable*> sharedVariablesOf(const Functions& functions);

/// Whether the instruction passes the test, or is a call that may run an instruction that does.
bool mayRun(const Instruction& instruction, function_ref<bool(const Instruction&)> test);
bool mayRun(Function& function, function_ref<bool(const Instruction&)> test);

}  // namespace vernier::compiler
