// The libraries that the toolkit has under CUDA's names.
#pragma once

#include <optional>
#include <string>

namespace vernier::compiler {

/// For a file name such as libcudart.so.12 or libcufft_static.a, the name that -l takes for ours.
std::optional<std::string> ownLibraryLike(const std::string& file);

/// Whether a program that is linked with -lNAME loads a shared library of the toolkit's.
bool needsSharedLibrary(std::string_view name);

}  // namespace vernier::compiler
