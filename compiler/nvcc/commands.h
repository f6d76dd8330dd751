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
};

class Commands {
 public:
  Commands(const Options& options, const Toolkit& toolkit) : options_(options), toolkit_(toolkit) {}

  /// Also for dependencies. With no output it writes to stdout.
  Command preprocess(const Unit& unit, const std::string& output) const;
  Command irForPtx(const Unit& unit, const std::string& output) const;
  Command ptxFromIr(const std::string& ir, const std::string& output) const;
  Command deviceIr(const Unit& unit, const std::string& output) const;
  /// `object` is what a dependency file names.
  Command hostIr(const Unit& unit, const std::string& container, const std::string& object,
                 const std::string& output) const;
  Command objectFromIr(const std::string& ir, const std::string& object) const;
  /// For C and C++ files.
  Command hostObject(const Unit& unit, const std::string& object) const;
  Command link(const Command& linkables, const std::string& output) const;

 private:
  bool usesOpenMp() const;
  std::string toolkitDefinition() const;
  Command preprocessorFlags() const;
  Command frontEnd(const char* side, const Unit& unit) const;
  Command deviceSide(const Unit& unit) const;
  Command hostSide(const Unit& unit) const;

  const Options& options_;
  const Toolkit& toolkit_;
};

}  // namespace vernier::compiler
