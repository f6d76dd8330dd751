// Changes to the application's own IR, between clang's front end and its optimiser.
#pragma once

#include <filesystem>

#include "common/result.h"

namespace vernier::compiler {

/// clang registers a file's kernels after that file's static constructors have run. This moves the registration first,
/// so that constructors and destructors can launch kernels. The bitcode file is rewritten in place.
Status registerKernelsFirst(const std::filesystem::path& bitcode);

}  // namespace vernier::compiler
