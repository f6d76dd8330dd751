// Prepares a kernel's copies and local arrays, so that a gang can access them as vectors.
#pragma once

#include "compiler/support/ir.h"

namespace vernier::compiler {

/// The pass `expand-copies`. As a call, a copy or a fill would run once for each lane.
/// Expects: the code of one thread.
/// Leaves: loads and stores in place of those of a known size that are small or touch a local array. A copy of some
/// fields of a struct is made in pieces of the size of the other stores to it.
void expandCopies(Function& function);

/// The pass `interleave-local-arrays`.
/// Expects: the code of one thread, with its copies expanded, which only the vectorizer will read.
/// Leaves: each local array that allows it laid out with all lanes' copies of one element side by side. Where
/// its accesses differ in size, as a struct's do, they are all made by words.
void interleaveLocalArrays(Function& function, unsigned lanes);

}  // namespace vernier::compiler
