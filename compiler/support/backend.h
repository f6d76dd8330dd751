// What every back end is given and gives back.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "common/settings.h"
#include "compiler/support/toolkit.h"

namespace vernier::compiler {

struct BackendJob {
  Toolkit toolkit;
  std::string target;
  /// Intermediate files are this path with an ending.
  std::filesystem::path stem;
  bool keepIr = false;
  /// The CPU's code gets only the variants that this allows.
  HostPathChoice hostPath = HostPathChoice::Auto;
};

struct TargetCode {
  std::string bytes;
  /// By kernel name: the path it takes and why, and what it uses.
  std::map<std::string, std::string> reports;
};

}  // namespace vernier::compiler
