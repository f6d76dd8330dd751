// Everything between the front end's IR and the container.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "common/abi/checks.h"
#include "common/settings.h"
#include "compiler/support/ir.h"
#include "compiler/support/toolkit.h"

namespace vernier::compiler {

struct DeviceCodeJob {
  Toolkit toolkit;
  std::filesystem::path frontEndIr;
  std::vector<std::string> targets;
  /// Intermediate files are this path with an ending.
  std::filesystem::path stem;
  bool keepIr = false;
  /// Whether the code for the CPU is for a debugger.
  bool debug = false;
  /// The CPU's code gets only the variants that this allows.
  HostPathChoice hostPath = HostPathChoice::Auto;
  /// How many of the AMD targets may be compiled at once. It is at least 1.
  unsigned gpuProcesses = 1;
  /// Whether the portable IR keeps the lines that compute-sanitizer reports.
  bool keepsLines = false;
  /// For a part's code for the CPU.
  std::optional<abi::CheckTool> checks{};
};

struct DeviceCode {
  std::string container;
  /// What --resource-usage prints.
  std::string report;
};

Result<DeviceCode> compileDeviceCode(const DeviceCodeJob& job);

/// The same for a caller that has `frontEndIr` in memory. Uses up the module.
Result<DeviceCode> compileDeviceCode(Module& module, const DeviceCodeJob& job);

}  // namespace vernier::compiler
