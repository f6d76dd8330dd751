// Where lanes would gather nearly everything, or mostly wait for each other, one thread at a time is faster.
#pragma once

#include "compiler/host/kernel/kernel_code.h"

namespace vernier::compiler {

/// Whether the threads can run one after another, and estimates say that this clearly beats gangs of `lanes`.
/// `thread` has canonical control flow, and its lanes share no memory.
bool isFasterAsScalar(Function& thread, unsigned lanes);

/// For such a thread, a variant for AVX2 whose gangs have one lane.
VectorVariant makeScalarVariant(Function& thread, abi::JoinedAxis joined);

}  // namespace vernier::compiler
