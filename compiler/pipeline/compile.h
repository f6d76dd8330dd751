// The three stages of compiling device code. Each runs one of the lists in pipelines.cpp.
#pragma once

#include <cstdint>

#include "common/abi/container.h"
#include "compiler/support/backend.h"
#include "compiler/support/ir.h"

namespace vernier::compiler {

/// docs/formats.md describes it.
inline constexpr uint32_t kPortableIrVersion = 3;

/// For a debugger, the user's functions and variables stay as they were written.
enum class Purpose : uint8_t { Speed, Debugging };

/// From the front end's NVVM IR to the portable IR. Adds the places where the module can fail to `sites`.
Status lowerToPortable(Module& module, const Toolkit& toolkit, FaultSites& sites, Purpose purpose = Purpose::Speed);

/// From the portable IR to an AMDGPU code object, version 5. Uses up the module.
Result<TargetCode> compileForAmd(Module& module, const BackendJob& job);

/// From the portable IR to an x86-64 shared object, in the form of common/abi/host_abi.h. Uses up the module.
Result<TargetCode> compileForHost(Module& module, const BackendJob& job);

/// The same for a module that was lowered for Purpose::Debugging. `optimised` is the portable IR of the same source.
/// Uses up both.
Result<TargetCode> compileForDebugger(Module& module, Module& optimised, const BackendJob& job);

}  // namespace vernier::compiler
