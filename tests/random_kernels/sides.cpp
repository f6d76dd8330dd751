#include "tests/random_kernels/sides.h"

#include <set>

#include "common/system/files.h"

namespace vernier::random_kernels {
namespace {

constexpr int kSimulatorSkips = 77;
constexpr const char* kSecondsToCompile = "600";

Command simulating(const std::string& gpu, const Tools& tools) {
  return {tools.toolkit / "tests/amdsim", "--gpu", gpu, "--"};
}

}  // namespace

Outcome writeNvidiaPtx(const Tools& tools, const std::filesystem::path& source, const std::filesystem::path& ptx) {
  return runCommand(
      {"timeout", "--foreground", kSecondsToCompile, tools.nvidiaNvcc, "-w", "-arch=sm_86", "-ptx", source, "-o", ptx});
}

std::filesystem::path findNvidiaNvcc() {
  // Ours gives the same version text, but has no ptxas of NVIDIA's beside it.
  for (const std::filesystem::path bin : {"/usr/local/cuda/bin", "/opt/cuda/bin", "/usr/bin"}) {
    if (runCommand({bin / "ptxas", "--version"}).output.find("NVIDIA") != std::string::npos && exists(bin / "nvcc"))
      return bin / "nvcc";
  }
  return {};
}

Result<Side> sideNamed(const std::string& name) {
  constexpr std::string_view kPtx = "ptx-";
  const Route route = name.starts_with(kPtx) ? Route::NvidiaPtx : Route::Direct;
  const std::string device = name.substr(route == Route::NvidiaPtx ? kPtx.size() : 0);
  if (device == "auto" || device == "avx2" || device == "general" || device == "scalar")
    return Side{name, route, "", device};
  if (device.starts_with("gfx")) return Side{name, route, device, ""};
  return failure("there is no side '{}'", name);
}

std::string reasonToSkip(const Side& side, const Tools& tools) {
  if (side.route == Route::NvidiaPtx && tools.nvidiaNvcc.empty()) return "NVIDIA's nvcc is not installed";
  if (side.gpu.empty()) return "";
  Command command = simulating(side.gpu, tools);
  command.emplace_back("true");
  const Outcome outcome = runCommand(command);
  return outcome.status == kSimulatorSkips ? join(splitList(outcome.output, "\n"), " ") : "";
}

Outcome compile(std::span<const Side> sides, const Tools& tools, const std::filesystem::path& source,
                const std::filesystem::path& module) {
  std::filesystem::path input = source;
  Outcome first;
  if (sides.front().route == Route::NvidiaPtx) {
    first = writeNvidiaPtx(tools, source, input.replace_extension("ptx"));
    if (first.status != 0) return first;
  }
  std::set<std::string> gpus;
  for (const Side& side : sides) {
    if (!side.gpu.empty()) gpus.insert(side.gpu);
  }
  Outcome outcome =
      runCommand({"timeout", "--foreground", kSecondsToCompile, tools.toolkit / "bin/nvcc", "-w", "-fatbin",
                  "--resource-usage", "-arch=" + (gpus.empty() ? "host" : join(gpus, ",")), input, "-o", module});
  outcome.cpuSeconds += first.cpuSeconds;
  return outcome;
}

Command prefixFor(const Side& side, const Tools& tools) {
  Command command{"env", formatted("LD_LIBRARY_PATH={}", (tools.toolkit / "lib64").native())};
  if (side.gpu.empty()) {
    command.insert(command.end(), {"SCALE_DEVICE=host", "SCALE_HOST_PATH=" + side.hostPath});
  } else {
    const Command simulator = simulating(side.gpu, tools);
    command.insert(command.begin() + 1, {"-u", "ROCR_VISIBLE_DEVICES"});
    command.emplace_back("SCALE_DEVICE=amd");
    command.insert(command.end(), simulator.begin(), simulator.end());
  }
  return command;
}

}  // namespace vernier::random_kernels
