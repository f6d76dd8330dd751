#pragma once

#include "compiler/host/kernel/context_access.h"

namespace vernier::compiler {

/// The pass `lower-primitives-to-context`.
/// Expects: that the context is published.
/// Leaves: a field of the context, or a call of one of its services, in place of every primitive and marker.
void lowerPrimitivesToContext(Module& module, std::span<const HostKernelCode> kernels);

/// These emit calls that are lowered with the primitives. A failure ends the thread on the general path, and the whole
/// block on the vector path.
void createFailure(IRBuilderBase& builder, Value* condition, abi::Fault fault);
void checkStackOnEntry(Function& function);

/// Whether createFailure made it. Its first operand is the condition.
bool isFailure(const Instruction& instruction);

/// Also lowered with the primitives.
inline constexpr const char* kKeepWaitingMarker = "vernier.keep.waiting";

}  // namespace vernier::compiler
