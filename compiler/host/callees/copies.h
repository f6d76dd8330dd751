// The vector path has its own copies of the functions that were not inlined. The program's own stay as they are, for
// the general path and for pointers to name.
#pragma once

#include "compiler/support/call_graph.h"

namespace vernier::compiler {

/// Makes a thread call copies, and returns those. A call stays as it is if it may lead to a barrier, a warp operation
/// or a wait, or if the module has too many large copies. A copy finds nothing for itself that differs between lanes,
/// and never leaves but by returning or by ending the whole block. So it has further parameters:
/// - the context;
/// - how much of the thread's stack is left, which is counted and so is the same however the copy is compiled;
/// - the indices of the thread, if some copy reads them;
/// - a flag that tells the caller that the thread has ended, if some copy can end it.
Functions copyCallees(Function& thread);

}  // namespace vernier::compiler
