// The headers that come before every CUDA file take most of the time that nvcc needs for a small one. So the toolkit
// holds them precompiled, for each side and the usual options. dialect/prelude_record.h says when they may be used.
#pragma once

#include "compiler/support/process.h"
#include "compiler/support/toolkit.h"

namespace vernier::compiler {

class BuildPrelude {
 public:
  /// `frontEnd` is clang's command for one side of an empty file.
  BuildPrelude(Command frontEnd, const Toolkit& toolkit);

  Status write() const;

  /// Runs a command with the same options. Returns false, and has printed nothing, if the toolkit has no prelude that
  /// suits them or the command fails.
  bool run(Command command, const std::string& source) const;

 private:
  /// Has the plugin write the prelude's record, or check it.
  void addRecord(Command& command) const;

  Command frontEnd_;
  Toolkit toolkit_;
  std::filesystem::path file_;
};

}  // namespace vernier::compiler
