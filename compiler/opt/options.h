// vernier-opt's command line.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "common/result.h"

namespace vernier::compiler {

struct OptOptions {
  std::string input;
  /// The passes, pipelines and analyses to run, in order.
  std::vector<std::string> names;
  std::string target;
  std::string skip;
  bool list = false;
  bool help = false;
  bool unchecked = false;
  bool times = false;
};

Result<OptOptions> parseOptOptions(std::span<const std::string> words);

std::string optUsage();

}  // namespace vernier::compiler
