// Whole-function vectorisation: turns the function of one thread into that of a gang, with a thread on each SIMD lane.
#pragma once

#include "compiler/analysis/values/divergence.h"
#include "compiler/host/kernel/kernel_code.h"

namespace vernier::compiler {

/// An empty function for VectorVariant::function.
Function* createGangFunction(Function& thread);

/// `thread` is an abi::ThreadEntry with no obstacle to lockstep. Its barriers stay as calls in the result.
VectorVariant vectorize(Function& thread, const Divergence& divergence, abi::HostIsa isa, abi::JoinedAxis joined);

}  // namespace vernier::compiler
