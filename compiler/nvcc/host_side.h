// Changes to the application's own IR, between clang's front end and its optimiser.
#pragma once

#include <filesystem>

#include "common/result.h"

namespace vernier::compiler {

/// Rewrites the bitcode file in place. Relocatable code is registered as part of the container at `linkedSymbol`.
Status adaptHostSide(const std::filesystem::path& bitcode, const std::string& linkedSymbol, bool perThreadStream);

}  // namespace vernier::compiler
