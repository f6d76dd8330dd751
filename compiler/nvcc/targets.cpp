#include "compiler/nvcc/targets.h"

#include <cstdlib>
#include <set>

#include "common/container.h"
#include "compiler/amdgpu/backend.h"

namespace vernier::compiler {

std::vector<std::string> targetsOf(const std::vector<PresentGpu>& gpus) {
  std::set<std::string> targets;
  for (const PresentGpu& gpu : gpus) {
    if (isAmdTarget(gpu.target)) targets.insert(gpu.target);
  }
  return {targets.begin(), targets.end()};
}

Result<std::vector<std::string>> chooseAmdTargets(std::vector<std::string> named) {
  const char* variable = named.empty() ? std::getenv("SCALE_TARGETS") : nullptr;
  if (variable != nullptr) named = splitList(variable);
  if (named.empty()) return targetsOf(presentGpus());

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
