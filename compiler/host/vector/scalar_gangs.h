// Where lanes would gather nearly everything, or mostly wait for each other, one thread at a time is faster.
#pragma once

#include "compiler/host/kernel/kernel_code.h"

namespace llvm {
class TargetMachine;
}

namespace vernier::compiler {

/// Whether the threads can run one after another, and estimates say that this clearly beats gangs of `lanes`.
/// `thread` has canonical control flow, and its lanes share no memory.
bool isFasterAsScalar(Function& thread, unsigned lanes);

/// The same for a thread that only goes along rows of its own, in rounds that are light and independent of each other.
/// SIMD lanes are then better spent on the rounds.
bool isFasterAlongRows(Function& thread, unsigned lanes);

/// For such a thread, a variant for AVX2 whose gangs have one lane.
VectorVariant makeScalarVariant(Function& thread, abi::JoinedAxis joined);

/// The pass `vectorize-rows`.
/// Expects: optimised block entries.
/// Leaves: in a variant with one lane, the innermost loops and neighbouring fields as LLVM's vectorisers make them.
void vectorizeRows(const VectorVariant& variant, TargetMachine* machine);

}  // namespace vernier::compiler
