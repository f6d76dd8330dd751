// The headers that come before every program take most of the time that NVRTC needs for a small one. So the toolkit
// holds them precompiled, for the usual options. It has each with the declarations of cuda_fp16.h, which is tried
// first, and without them.
#pragma once

#include "compiler/support/process.h"
#include "compiler/support/toolkit.h"

namespace vernier::compiler {

class PrecompiledPrelude {
 public:
  /// A program that has clang in it says so with a global of this type. The function stands in for a command that
  /// writes IR, and ends its process with clang's status.
  struct LinkedClang {
    explicit LinkedClang(void (*runAndExit)(const Command&));
  };

  /// `frontEnd` is clang's command for an empty file. Commands that would read the prelude alike get the same file.
  PrecompiledPrelude(Command frontEnd, const Toolkit& toolkit);

  Status write() const;
  bool exists() const;

  /// Runs a command with the same options. Returns false, and has printed nothing, if the toolkit has no prelude for
  /// them or the command fails. It does if clang or a header has changed since the prelude was written.
  bool run(const Command& command) const;

 private:
  std::filesystem::path fileFor(bool hasHalves) const;

  Command frontEnd_;
  Toolkit toolkit_;
};

}  // namespace vernier::compiler
