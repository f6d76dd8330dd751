#pragma once

#include "common/system/process.h"

namespace vernier::compiler {

/// Runs a function beside the caller. It does so in a forked process, since LLVM's options are global. It owns that
/// process, and stops it if the result is not taken. The caller must have no other threads.
class SideJob {
 public:
  explicit SideJob(std::function<Result<std::string>()> job);

  bool runsAside() const { return process_.ok(); }

  /// To be called once. Where no process could be started, this runs the job.
  Result<std::string> finish();

 private:
  std::function<Result<std::string>()> job_;
  Result<MemoryFile> output_ = MemoryFile::create();
  Result<Process> process_;
};

}  // namespace vernier::compiler
