// The two ways between PTX text and the rest of the compiler.
#pragma once

#include "common/container.h"
#include "compiler/nvcc/device_code.h"

namespace vernier::compiler {

/// Links images of PTX and of relocatable IR, and compiles them. The link is written to the job's `frontEndIr`.
Result<DeviceCode> linkAndCompile(const Container& inputs, const DeviceCodeJob& job);

/// Restates what the headers annotate, and what CUDA defines beyond C++, so that LLVM writes it into PTX.
Status prepareForPtx(const std::filesystem::path& frontEndIr);

}  // namespace vernier::compiler
