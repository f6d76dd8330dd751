#include "compiler/nvcc/targets.h"

#include <cstdlib>
#include <fstream>
#include <set>

#include "common/container.h"
#include "compiler/amdgpu/backend.h"

namespace vernier::compiler {

std::vector<std::string> presentGpus(const std::filesystem::path& topology) {
  std::set<std::string> gpus;
  std::error_code absent;
  for (const auto& node : std::filesystem::directory_iterator(topology, absent)) {
    std::ifstream properties(node.path() / "properties");
    std::string key;
    for (uint64_t value = 0; properties >> key >> value;) {
      if (key != "gfx_target_version") continue;
      const std::string name = concat("gfx", value / 10000, std::hex, value / 100 % 100, value % 100);
      if (isAmdTarget(name)) gpus.insert(name);
    }
  }
  return {gpus.begin(), gpus.end()};
}

Result<std::vector<std::string>> chooseAmdTargets(std::vector<std::string> named) {
  const char* variable = named.empty() ? std::getenv("SCALE_TARGETS") : nullptr;
  if (variable != nullptr) named = splitList(variable);
  if (named.empty()) return presentGpus();

  std::vector<std::string> targets;
  for (const std::string& name : named) {
    if (name == kHostTarget || is_contained(targets, name)) continue;
    if (!isAmdTarget(name)) {
      return failure(variable != nullptr ? "SCALE_TARGETS: " : "", "unknown target '", name,
                     "'; name host, or an AMD GPU from gfx900 on, such as gfx1100");
    }
    targets.push_back(name);
  }
  return targets;
}

}  // namespace vernier::compiler
