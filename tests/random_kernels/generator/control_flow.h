// Random branches, loops, jumps and helpers, with plain statements and the draft's idioms inside them.
#pragma once

#include "tests/random_kernels/generator/draft.h"

namespace vernier::random_kernels {

/// Up to `most`, while the draft has room. Lanes that reach them together also leave them together.
Statements randomStatements(Draft& draft, const Place& place, unsigned most);
/// One that concerns only its own thread.
Statement plainStatement(Draft& draft, const Place& place);
/// One of the draft's idioms, or nothing if none can stand here.
Statements randomIdiom(Draft& draft, const Place& place);
/// A call of a new function with this body.
Statement inHelper(Draft& draft, Statements body);

}  // namespace vernier::random_kernels
