// Everything between the front end's IR and the container.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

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
};

struct DeviceCode {
  std::string container;
  /// What --resource-usage prints.
  std::string report;
};

Result<DeviceCode> compileDeviceCode(const DeviceCodeJob& job);

}  // namespace vernier::compiler
