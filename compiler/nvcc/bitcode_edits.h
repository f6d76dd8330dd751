// Our changes to a file of bitcode, between clang's front end and its optimiser.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "common/result.h"

namespace vernier::compiler {

/// Runs a pass or a pipeline, and writes the result back. Relocatable code is to be part of the container at
/// `linkedSymbol`.
Status editBitcode(const std::filesystem::path& file, std::string_view pipeline, const std::string& linkedSymbol = "");

/// Adds to the host's IR what a debugger has to know of the device's before that is loaded.
Status addOutlineForDebugger(const std::filesystem::path& hostFile, const std::filesystem::path& deviceFile);

/// Writes the IR of a file that defines nothing.
Status writeEmptyBitcode(const std::filesystem::path& file);

/// The PTX of the front end's IR, optimised at a level from 0 to 3.
Result<std::string> ptxOfBitcode(const std::filesystem::path& file, unsigned level);

}  // namespace vernier::compiler
