// Which processors to compile for.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "common/result.h"

namespace vernier::compiler {

/// The GPUs that the kernel driver lists under `topology`, such as "gfx1100".
std::vector<std::string> presentGpus(const std::filesystem::path& topology = "/sys/class/kfd/kfd/topology/nodes");

/// The AMD targets: those named, else those in SCALE_TARGETS, else the GPUs present. The host is not among them, since
/// every program gets code for it.
Result<std::vector<std::string>> chooseAmdTargets(std::vector<std::string> named);

}  // namespace vernier::compiler
