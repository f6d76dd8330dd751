// From the front end's NVVM IR to the portable IR that every back end reads. docs/formats.md describes it.
#pragma once

#include <cstdint>

#include "compiler/support/ir.h"
#include "compiler/support/toolkit.h"

namespace vernier::compiler {

inline constexpr uint32_t kPortableIrVersion = 2;

/// Source positions stay in the module, for the back ends' messages.
Status lowerToPortable(Module& module, const Toolkit& toolkit);

}  // namespace vernier::compiler
