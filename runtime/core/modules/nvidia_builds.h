// What NVIDIA's nvcc has built. Its PTX runs here, but not its machine code or its static runtime. Such a program could
// say only that CUDA failed, so the cause is printed once, whatever the exception mode.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "common/result.h"

namespace vernier::core {

/// A container for the PTX of each fat binary. Each view starts with one, and may go on after it.
Result<std::vector<std::string>> containersOfFatBinaries(const std::string& name,
                                                         std::span<const std::string_view> fatBinaries);

/// Prints the error, unless it has been printed before or the exception mode is about to.
Error reportedOnce(Error error);
bool hasBeenReported(const Error& error);

/// For a cubin, or a fat binary with no PTX.
Error refuseMachineCode(int code);

/// NVIDIA's runtime asks the driver for a private table when it starts. `id` is that table's UUID, or null.
Status refuseExportTable(const void* id);

}  // namespace vernier::core
