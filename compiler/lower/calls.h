// Makes calls simple enough for any back end, and most of them disappear.
#pragma once

#include "compiler/support/ir.h"

namespace vernier::compiler {

/// Makes the copy behind each `byval` explicit. A kernel's `byval` parameter is then never written, so all threads can
/// share it. Other functions lose the attribute: AMDGPU would silently take such an argument's stack offset for a flat
/// address.
void copyByValueArguments(Module& module);

/// A module holds every function that its pointers can name. Where few fit a call's type, the call compares the pointer
/// with each and calls it directly, so that it can be inlined.
void expandIndirectCalls(Module& module);

/// Inlines everything but recursion, `noinline` functions, and very large functions with several callers.
void inlineCalls(Module& module);

/// Inlines only the functions that have no debug information, or that ask for it, and simplifies only the former.
void inlineToolkitCalls(Module& module);

}  // namespace vernier::compiler
