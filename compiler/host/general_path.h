// The general path runs each thread as a fiber, and is right for any kernel. Barriers and warp operations are calls
// into the device's scheduler already, so little is left for the compiler.
#pragma once

#include "compiler/support/ir.h"

namespace vernier::compiler {

/// Makes spin loops give way to other threads, and calls check their stack, in all that the thread can reach. Returns
/// whether there is a spin loop.
bool prepareGeneralPath(Function& thread);

}  // namespace vernier::compiler
