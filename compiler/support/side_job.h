#pragma once

#include <sys/types.h>

#include <functional>

#include "common/files.h"

namespace vernier::compiler {

/// Runs a function beside the caller. It does so in a forked process, since LLVM's options are global.
class SideJob {
 public:
  explicit SideJob(std::function<Result<std::string>()> job);
  SideJob(const SideJob&) = delete;
  SideJob& operator=(const SideJob&) = delete;
  /// Stops the job if its result was not taken.
  ~SideJob();

  /// Where no process could be started, this runs the job.
  Result<std::string> finish();

 private:
  std::function<Result<std::string>()> job_;
  OwnedFd output_;
  pid_t child_ = -1;
};

}  // namespace vernier::compiler
