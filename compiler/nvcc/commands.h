// The command lines of clang, and of the host's compiler.
#pragma once

#include <map>

#include "compiler/nvcc/options.h"
#include "compiler/support/process.h"
#include "compiler/support/toolkit.h"

namespace vernier::compiler {

/// A source file on its way through the compiler.
struct Unit {
  Input input;
  /// Intermediate files are this path with an ending.
  std::string stem;
  /// Tells its relocatable device code from that of every other file.
  std::string id;

  /// Where each side lists the files that it has read.
  std::string hostRule() const { return stem + ".host.d"; }
  std::string deviceRule() const { return stem + ".device.d"; }
};

enum class Side : uint8_t { Host, Device };

class Commands {
 public:
  Commands(const Options& options, const Toolkit& toolkit);

  Command forClangd(const Unit& unit) const;
  /// Also for dependencies. With no output it writes to stdout.
  Command preprocess(const Unit& unit, Side side, const std::string& output) const;
  /// One side of an empty file, with no action.
  Command forEmptyFile(Side side) const;
  Command irForPtx(const Unit& unit, const std::string& output) const;
  Command deviceIr(const Unit& unit, const std::string& output) const;
  Command hostIr(const Unit& unit, const std::string& container, const std::string& output) const;
  Command objectFromIr(const std::string& ir, const std::string& object) const;
  /// In the syntax of GNU's assembler.
  Command assemblyFromIr(const std::string& ir, const std::string& output) const;
  /// For C, C++ and assembly files.
  Command hostObject(const Unit& unit, const std::string& object) const;
  Command link(const Command& linkables, const std::string& output) const;

 private:
  Command dependencyFlags(const std::string& file) const;
  bool usesOpenMp() const;
  std::string toolkitDefinition() const;
  Command preprocessorFlags() const;
  Command frontEnd(const char* side, const Unit& unit) const;
  Command deviceSide(const Unit& unit) const;
  Command hostSide(const Unit& unit) const;

  const Options& options_;
  const Toolkit& toolkit_;
  /// The flags for host code, as clang gets them.
  Command clangFlags_;
};

}  // namespace vernier::compiler
