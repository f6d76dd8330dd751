// Code for the driver API has no host side that could tell which static variables the host uses.
#pragma once

#include <filesystem>

#include "common/result.h"

namespace vernier::compiler {

/// Lets the host find a file's static device variables by their plain names, as with NVIDIA's nvcc.
Status exposeStaticVariables(const std::filesystem::path& frontEndIr);

}  // namespace vernier::compiler
