// From the front end's NVVM IR to the portable IR that every back end reads. docs/formats.md describes it.
#pragma once

#include <cstdint>

#include "compiler/support/ir.h"
#include "compiler/support/toolkit.h"

namespace vernier::compiler {

inline constexpr uint32_t kPortableIrVersion = 3;

/// For a debugger, the user's functions and variables stay as they were written.
enum class Purpose : uint8_t { Speed, Debugging };

/// Source positions stay in the module, for the back ends' messages.
Status lowerToPortable(Module& module, const Toolkit& toolkit, Purpose purpose = Purpose::Speed);

}  // namespace vernier::compiler
