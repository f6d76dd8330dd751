#pragma once

#include "compiler/support/machine_code.h"

namespace vernier::compiler {

/// A value can be the same for all lanes in a loop, and still differ after it, since lanes leave in different rounds.
/// LLVM keeps it in a scalar register and copies it to a vector one in each round, but may then see through that copy,
/// and give every lane the last round's value. This makes the copy opaque. The same kind of copy keeps the carries
/// of sums wider than 64 bits.
extern const GeneratorStep kKeepLoopResults;

}  // namespace vernier::compiler
