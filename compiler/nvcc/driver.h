// Turns options into runs of the front end, the back ends and the linker.
#pragma once

#include "compiler/nvcc/options.h"
#include "compiler/support/toolkit.h"

namespace vernier::compiler {

Status build(const Options& options, const Toolkit& toolkit);

}  // namespace vernier::compiler
