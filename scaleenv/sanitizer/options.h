// The command line of compute-sanitizer.
#pragma once

#include "common/sanitizer/session.h"

namespace vernier::sanitizer {

struct CommandLine {
  Options checks;
  /// Empty for standard output.
  std::string logFile;
  std::string prefix = "=========";
  /// 0 for all.
  uint64_t printLimit = 100;
  int errorStatus = 0;
  bool passesStatus = true;
  bool isQuiet = false;
  /// What --help or --version prints. Nothing is run then.
  std::string answer;
  std::vector<std::string> program;
};

Result<CommandLine> parseCommandLine(const std::vector<std::string>& words);

}  // namespace vernier::sanitizer
