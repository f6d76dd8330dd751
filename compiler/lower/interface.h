// What the runtime needs to know of a module's kernels and variables, on every device.
#pragma once

#include "common/abi/container.h"
#include "compiler/support/ir.h"

namespace vernier::compiler {

/// Attributes of a kernel that was written in PTX: its module's .target as a number, and its .reqntid as "x,y,z".
inline constexpr const char* kArchitectureAttribute = "vernier.architecture";
inline constexpr const char* kRequiredBlockAttribute = "nvvm.reqntid";
/// The error that a launch gives, on a function whose PTX needs what Vernier lacks.
inline constexpr const char* kRefusalAttribute = "vernier.refusal";

Align parameterAlignment(const Argument& parameter);

/// Parameters lie one after another at their natural alignment.
std::vector<KernelParameter> parameterLayout(const Function& kernel);

/// From __launch_bounds__, or the device's limit.
uint32_t maxBlockThreads(const Function& kernel);

/// The local variables of one thread, with each function counted once.
uint64_t localBytes(Function& kernel);

/// A container with no images yet. Fails where the module exceeds one of CUDA's limits.
Result<Container> describeInterface(Module& module);

}  // namespace vernier::compiler
