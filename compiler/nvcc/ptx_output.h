// The step between clang's front end and LLVM's writer of PTX.
#pragma once

#include <filesystem>

#include "common/result.h"

namespace vernier::compiler {

/// Restates what the headers annotate, and what CUDA defines beyond C++, so that it is not lost on the way.
Status prepareForPtx(const std::filesystem::path& frontEndIr, bool willBeOptimised);

}  // namespace vernier::compiler
