// How compute-sanitizer and the programs under it talk: through a folder that SCALE_SANITIZER names. The tool leaves
// its options there, and each process appends its findings to one file, so nothing is lost when a process crashes.
#pragma once

#include <string>
#include <vector>

#include "common/abi/checks.h"
#include "common/result.h"

namespace vernier::sanitizer {

inline constexpr const char* kFolderVariable = "SCALE_SANITIZER";

struct Options {
  abi::CheckTool tool = abi::CheckTool::Memcheck;
  bool checksLeaks = false;
  bool reportsApiErrors = true;
  /// Of the launches that pass the filters: how many to leave unchecked, and how many to check then, or 0 for all.
  uint64_t skippedLaunches = 0;
  uint64_t checkedLaunches = 0;
  /// Each is a KEY=VALUE of kernel_filter.h.
  std::vector<std::string> includedKernels;
  std::vector<std::string> excludedKernels;
};

/// One with no key says only that a process is being checked.
struct Finding {
  /// The same for repeats of one error.
  std::string key;
  /// How often it has happened since the last finding with this key.
  uint64_t count = 0;
  /// As in "scale(float*) in heat.cu:12".
  std::string place{};
  /// A headline and its details, a line each. Empty for a repeat.
  std::string text{};
  uint64_t leakedBytes = 0;
};

struct Session {
  std::string folder;
  Options options;
};

/// Null unless this process runs under compute-sanitizer.
const Session* currentSession();
Status sendFinding(const Session& session, const Finding& finding);

// The tool's side.
Status createSession(const Session& session);
std::string findingsFileOf(const Session& session);
/// Takes the whole findings from the front of what has been read of that file.
std::vector<Finding> takeFindings(std::string& bytes);

}  // namespace vernier::sanitizer
